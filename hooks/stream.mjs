// What happens around one agent's request: a wait for off-peak before it, and a cut if its reasoning loops.
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from './attempt.mjs'
import { Reasoning } from './repetition.mjs'
import { asCount, asText } from './reply.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */

export const CUT = 'TE_REPETITION'
// Asked again this often, so that a changed setting or a machine that slept ends the wait.
const LONGEST_SLEEP_MS = 60_000

export class Stream {
  /** @type {Reply} What te said of the step at hand. */
  #step = {}
  #wake = new AbortController()
  /** Whether the request that was cut last may be sent again. */
  mayRetry = false

  /** @param {import('./session.mjs').Session} session */
  constructor(session) {
    this.session = session
  }

  /** @param {Reply} reply */
  prepare(reply) {
    this.#step = { ...reply }
  }

  /** Has a wait ask te again at once. */
  wake() {
    this.#wake.abort()
  }

  /**
   * @param {AbortSignal | undefined} signal
   * @param {() => AsyncIterable<any>} next
   */
  async *around(signal, next) {
    // Here and not before the step, since the prompt is in the log by now, and a cancelled wait cannot lose it.
    await attempt(() => this.#wait(signal))
    const judge = this.#watchReasoning()
    /** @type {Reply} */
    let verdict = {}
    for await (const chunk of next()) {
      yield chunk
      if (chunk.type !== 'reasoning-delta') continue
      verdict = (await attempt(() => judge(chunk.text))) ?? {}
      // Leaving the loop closes the connection.
      if (asText(verdict.cut)) break
    }
    const message = asText(verdict.cut)
    if (!message) return
    this.mayRetry = verdict.continue !== false
    yield { type: 'finish', reason: { kind: 'error', failure: { code: CUT, message } } }
  }

  /** @returns {(delta: string) => Promise<Reply | undefined>} What takes each piece, and asks te when it is worth it. */
  #watchReasoning() {
    const reasoning = new Reasoning()
    const least = asCount(this.#step.repetition)
    let asked = { start: -1, againAt: 0 }
    return async (delta) => {
      const found = least && reasoning.add(delta)
      if (!found) return undefined
      const start = found.reasoning_bytes - found.bytes
      if (found.bytes < (start === asked.start ? asked.againAt : least)) return undefined
      const verdict = await this.session.reportRepetition(found)
      asked = { start, againAt: asCount(verdict.repetition) ?? Infinity }
      return verdict
    }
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
      until = asCount((await this.session.send('Waiting', {})).waitUntil)
    }
  }
}
