// Sees each summary on its way: it goes at the session's effort, and an answer that is none is refused.
import { attempt, attemptNow } from './attempt.mjs'
import { refusal } from './calls.mjs'
import { asCount, stopIn } from './reply.mjs'

/** @typedef {'tool_call' | 'too_short'} Flaw */

const REFUSAL = { kind: 'error', failure: { code: 'TE_NO_SUMMARY', message: 'the answer was not a summary' } }

export class Summaries {
  /** @type {any} What te said last. With none, summaries are left alone. */
  rules
  /** te asked for the compaction under way. */
  isAsked = false
  /** @type {Flaw | undefined} What is wrong with the latest, whether or not it was refused. */
  flaw
  /** @type {AbortSignal | undefined} That of the latest. */
  signal
  /** @type {string | undefined} Why a budget kept the latest from being sent. */
  stop
  #refusedInARow = 0

  /** @param {import('./session.mjs').Session} session */
  constructor(session) {
    this.session = session
  }

  /**
   * @param {any} options `llm/stream`'s.
   * @param {() => AsyncIterable<any>} next
   */
  async *around(options, next) {
    this.flaw = undefined
    this.signal = options.signal
    this.stop = stopIn(this.session.hold.stop ?? (await attempt(() => this.#checkBudget())))
    if (this.stop) return yield* refusal(this.stop)
    if (this.rules) attemptNow(() => this.#setEffort(options))
    let bytes = 0
    let hasCall = false
    for await (const chunk of next()) {
      if (chunk.type === 'text-delta') bytes += Buffer.byteLength(chunk.text ?? '')
      hasCall ||= chunk.type === 'tool-call-delta' || chunk.reason?.kind === 'tool-calls'
      const isAnswered = chunk.type === 'finish' && ['stop', 'tool-calls'].includes(chunk.reason?.kind)
      yield isAnswered && this.#refuses(hasCall, bytes) ? { ...chunk, reason: REFUSAL } : chunk
    }
  }

  /** Within a turn its step has just been checked. `/compact` has no step. */
  #checkBudget() {
    return this.session.agent.status === 'idle' ? this.session.checkCall(true) : undefined
  }

  /**
   * Each effort has its own cache.
   * @param {any} options
   */
  #setEffort(options) {
    const { provider, model, reasoningEffort } = this.session.agent.session.requestHeader().config
    if (reasoningEffort && options.provider === provider && options.model === model) {
      options.reasoningEffort ??= reasoningEffort
    }
  }

  /**
   * @param {boolean} hasCall
   * @param {number} bytes
   */
  #refuses(hasCall, bytes) {
    const isShort = bytes < (asCount(this.rules?.leastBytes) ?? 0)
    const isFlawed = this.rules !== undefined && (hasCall || isShort)
    const { agent, stream } = this.session
    const isChosen = this.isAsked || agent.status === 'idle'
    // After a failed request, it is the history that does not fit.
    const canGoOn = isChosen || (!stream.hasFailed && this.#refusedInARow < (asCount(this.rules?.refusals) ?? 0))
    if (isFlawed) this.flaw = hasCall ? 'tool_call' : 'too_short'
    const isRefused = isFlawed && canGoOn
    if (!isChosen) this.#refusedInARow = isRefused ? this.#refusedInARow + 1 : 0
    return isRefused
  }
}
