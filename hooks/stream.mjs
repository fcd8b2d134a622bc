// What happens around one agent's request: a wait for off-peak before it, and a cut if its reasoning loops.
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt, attemptNow } from './attempt.mjs'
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
    const reasoning = new Reasoning()
    let askAt = asCount(this.#step.repetition)
    /** @type {Reply} */
    let verdict = {}
    for await (const chunk of next()) {
      yield chunk
      if (!askAt || chunk.type !== 'reasoning-delta') continue
      const found = attemptNow(() => reasoning.add(chunk.text))
      if (!found) askAt = asCount(this.#step.repetition)
      else if (found.bytes >= askAt) {
        verdict = await this.session.reportRepetition(found)
        // Leaving the loop closes the connection.
        if (asText(verdict.cut)) break
        askAt = asCount(verdict.repetition) ?? Infinity
      }
    }
    const message = asText(verdict.cut)
    if (!message) return
    this.mayRetry = verdict.continue !== false
    yield { type: 'finish', reason: { kind: 'error', failure: { code: CUT, message } } }
  }

  /** @param {AbortSignal | undefined} signal */
  async #wait(signal) {
    const ends = [this.session.host.closing, ...(signal ? [signal] : [])]
    let until = asCount(this.#step.waitUntil)
    this.#step.waitUntil = undefined
    while (until) {
      this.#wake = new AbortController()
      const delay = Math.min(Math.max(until - Date.now(), 0) + 1, LONGEST_SLEEP_MS)
      await attempt(() => sleep(delay, undefined, { signal: AbortSignal.any([...ends, this.#wake.signal]) }))
      if (ends.some(({ aborted }) => aborted)) return
      until = asCount((await this.session.send('Waiting', {})).waitUntil)
    }
  }
}
