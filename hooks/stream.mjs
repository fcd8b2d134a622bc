// What happens around one agent's request: a wait for off-peak before it, and a cut if its reasoning loops.
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from './attempt.mjs'
import { Reasoning } from './repetition.mjs'
import { asCount, asText, stopIn } from './reply.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */

export const CUT = 'TE_REPETITION'
// Asked again this often, so that a changed setting or a machine that slept ends the wait.
const LONGEST_SLEEP_MS = 60_000

/**
 * @param {'error' | 'aborted'} kind
 * @param {string} code
 * @param {string} message
 */
const finish = (kind, code, message) => ({ type: 'finish', reason: { kind, failure: { code, message } } })

export class Stream {
  /** @type {Reply} What te said of the step at hand. */
  #step = {}
  #wake = new AbortController()
  /** @type {string | undefined} Why the latest request was cut. */
  #cut
  /** The agent is about to send its request, or has no answer in the log yet. */
  isDue = false
  /** The step's latest request ended in an error. */
  hasFailed = false

  /** @param {import('./session.mjs').Session} session */
  constructor(session) {
    this.session = session
  }

  /** @param {Reply} reply */
  prepare(reply) {
    this.#step = { ...reply }
    this.#cut = undefined
    this.hasFailed = false
  }

  /** Has a wait ask te again at once. */
  wake() {
    this.#wake.abort()
  }

  /**
   * @param {any} options `llm/stream`'s.
   * @param {() => AsyncIterable<any>} next
   * @returns {AsyncGenerator<any>}
   */
  async *around(options, next) {
    // Here and not before the step, since the prompt is in the log by now, and a cancelled wait cannot lose it.
    const stop = await attempt(() => this.#clear(options.signal))
    if (stop) return yield finish('aborted', 'ABORTED', stop)
    const judge = this.#watchReasoning(options)
    for await (const chunk of next()) {
      if (chunk.type === 'finish') this.hasFailed = chunk.reason?.kind === 'error'
      yield chunk
      this.#cut = chunk.type === 'reasoning-delta' ? await attempt(() => judge(chunk.text)) : undefined
      // Leaving the loop closes the connection.
      if (this.#cut) break
    }
    if (this.#cut) yield finish('error', CUT, this.#cut)
  }

  /**
   * Money has been spent since the step was checked, if it waited, or an earlier try was cut or failed.
   * @param {AbortSignal | undefined} signal
   * @returns {Promise<string | undefined>} Why the turn was stopped.
   */
  async #clear(signal) {
    if (this.session.hold.stop) return this.session.endHeldTurn(this.session.hold.stop)
    const hasWait = asCount(this.#step.waitUntil) !== undefined
    const isStale = hasWait || this.hasFailed || this.#cut !== undefined
    this.#cut = undefined
    await this.#wait(signal)
    if (!isStale || signal?.aborted) return undefined
    // A budget may have been set during the wait.
    const reply = await this.session.checkCall(hasWait)
    this.session.stopIfTold(reply, [])
    return stopIn(reply)
  }

  /**
   * @param {any} options
   * @returns {(delta: string) => Promise<string | undefined>} What takes each piece, and gives a reason to cut there.
   */
  #watchReasoning({ maxTokens, signal }) {
    const reasoning = new Reasoning()
    const least = asCount(this.#step.repetition)
    let asked = { start: -1, againAt: 0 }
    return async (delta) => {
      const found = least && reasoning.add(delta)
      if (!found) return undefined
      const start = found.reasoning_bytes - found.bytes
      if (found.bytes < (start === asked.start ? asked.againAt : least)) return undefined
      asked = { start, againAt: Infinity }
      if (!(await this.#wouldRetry(signal))) return undefined
      const verdict = await this.session.send('Repetition', { ...found, max_tokens: maxTokens })
      asked.againAt = asCount(verdict.repetition) ?? Infinity
      return asText(verdict.cut)
    }
  }

  /**
   * Rehearses what DSH does after a cut, since a cut with no retry would fail the turn.
   * @param {AbortSignal | undefined} signal
   */
  async #wouldRetry(signal) {
    const { agent, position } = this.session
    const event = { ...position, failure: { code: CUT, message: '' }, signal }
    return (await agent.dispatch.waterfall('agent/request-error', event, async () => undefined))?.kind === 'retry'
  }

  /** @param {AbortSignal | undefined} signal */
  async #wait(signal) {
    const ends = [this.session.host.closing, ...(signal ? [signal] : [])]
    let until = asCount(this.#step.waitUntil)
    this.#step.waitUntil = undefined
    if (until) await this.session.announceWait(this.#step)
    while (until) {
      this.#wake = new AbortController()
      const delay = Math.min(Math.max(until - Date.now(), 0) + 1, LONGEST_SLEEP_MS)
      await attempt(() => sleep(delay, undefined, { signal: AbortSignal.any([...ends, this.#wake.signal]) }))
      if (ends.some(({ aborted }) => aborted)) return
      const reply = await this.session.send('Waiting', {}, true)
      // With no answer, it lasts as long as te said last.
      if (reply.acknowledged || until <= Date.now()) until = asCount(reply.waitUntil)
    }
  }
}
