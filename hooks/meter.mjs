// Sees each model call on the wire, and reports it once: as its record in the log, or else as a call that no log has.
import { attemptNow } from './attempt.mjs'

/** @typedef {{ options: any, usage?: object, answerBytes: number, isWhole: boolean }} Call */

const BILLING_RECORDS = ['assistant/message', 'assistant/attempt', 'compaction/summary']
const ENDING_RECORDS = ['step/end', 'compaction/end']

/** @type {WeakMap<object, Call>} A plugin may answer one call with another's chunks. The outer one then counts. */
const owners = new WeakMap()
let lastTime = 0

/** @param {any} options */
function purposeOf({ purpose, system }) {
  // DSH 0.2 gives its Auto review no purpose.
  return purpose ?? (String(system).startsWith('REVIEW_POLICY') ? 'auto-review' : undefined)
}

/** @param {any} options */
function bytesOf({ system, tools, messages }) {
  const contents = messages.map((/** @type {any} */ { content }) => content)
  return Buffer.byteLength(JSON.stringify([system, tools, contents]))
}

/** @param {any} usage */
const hasTokens = (usage) => Object.values(usage ?? {}).some((count) => count > 0)

/**
 * @param {Call} call
 * @param {() => AsyncIterable<any>} next
 */
async function* watch(call, next) {
  for await (const chunk of next()) {
    attemptNow(() => {
      if (chunk.type === 'finish') call.isWhole = !['error', 'aborted'].includes(chunk.reason?.kind)
      if (chunk.type.endsWith('-delta')) call.answerBytes += Buffer.byteLength(chunk.text ?? chunk.argumentsDelta ?? '')
      if (chunk.type !== 'usage') return
      call.usage = chunk.usage
      owners.set(chunk.usage, call)
    })
    yield chunk
  }
}

export class Meter {
  /** @type {Call[]} Those that the log should show next, in the order in which they ended. */
  #awaited = []
  /** @type {any} The options of the last request in the log. */
  #previous

  /**
   * @param {string} id The session's.
   * @param {import('./budget.mjs').Budget} budget
   * @param {() => void} afterUnlogged
   */
  constructor(id, budget, afterUnlogged) {
    this.id = id
    this.budget = budget
    this.afterUnlogged = afterUnlogged
  }

  /**
   * @param {any} options `llm/stream`'s.
   * @param {() => AsyncIterable<any>} next
   * @param {boolean} isForTheLog
   */
  async *around(options, next, isForTheLog) {
    const call = { options, answerBytes: 0, isWhole: false }
    try {
      yield* watch(call, next)
    } finally {
      if (isForTheLog) this.#awaited.push(call)
      else attemptNow(() => this.#reportUnlogged(call))
    }
  }

  /**
   * @param {any} session
   * @param {import('./history.mjs').LogRecord} record
   * @returns {object | undefined} The request that it bills.
   */
  observe(session, { type, seq, time, data }) {
    const place = { session_id: this.id, seq, time }
    if (type === 'web/deepseek-search-llm-request') {
      this.budget.report({ ...place, provider: 'deepseek-official', model: data.body.model, search: true })
    }
    const isBilling = BILLING_RECORDS.includes(type)
    if (!isBilling && !ENDING_RECORDS.includes(type)) return undefined
    const call = isBilling ? this.#awaited.pop() : undefined
    for (const unlogged of this.#awaited.splice(0)) this.#reportUnlogged(unlogged)
    if (!isBilling) return undefined
    const usage = data.usage ?? data.stream?.findLast((/** @type {any} */ { chunk }) => chunk?.usage)?.chunk.usage
    const sizes = hasTokens(usage) ? undefined : call && this.#sizesOf(call, this.#previous)
    this.#previous = call?.options
    if (!usage && !sizes) return undefined
    const { provider, model } = data.model ? data : (data.message?.source ?? session.requestHeader().config)
    const { purpose, reasoningEffort: effort } = call?.options ?? {}
    const request = { ...place, provider, model, purpose, effort, usage, sizes }
    this.budget.report(request)
    return request
  }

  /** @param {Call} call */
  #reportUnlogged(call) {
    const { options, usage } = call
    const sizes = hasTokens(usage) ? undefined : this.#sizesOf(call)
    if (usage ? owners.get(usage) !== call : !sizes) return
    // Its time is its number too, so that the numbers go on after a restart.
    lastTime = Math.max(Date.now(), lastTime + 1)
    const place = { session_id: this.id, seq: lastTime, time: lastTime, unlogged: true }
    const { provider, model, reasoningEffort: effort } = options
    this.budget.report({ ...place, provider, model, purpose: purposeOf(options), effort, usage, sizes })
    this.afterUnlogged()
  }

  /**
   * What te estimates from, where the provider gave no usage. A call that was refused has none.
   * @param {Call} call
   * @param {any} [previous] The options of a request that this one extends.
   */
  #sizesOf({ options, answerBytes, isWhole }, previous) {
    if (!isWhole && answerBytes === 0) return undefined
    const sent = bytesOf(options)
    const repeated = previous ? Math.min(bytesOf(previous), sent) : 0
    return { repeated, new: sent - repeated, answer: answerBytes, is_cut_off: !isWhole }
  }
}
