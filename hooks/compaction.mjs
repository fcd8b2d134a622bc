// Has DSH compact a session, and tells te of each summary until te has heard. te never writes the history itself.
import { attempt, attemptNow } from './attempt.mjs'
import { compactionOf } from './features.mjs'
import { surfaceOf, wasJustCompacted } from './history.mjs'
import { asCount, messagesIn } from './reply.mjs'
import { describeSummarised } from './summarised.mjs'

/**
 * @param {any} engine
 * @param {any} agent
 * @param {number | undefined} keepSteps
 * @param {AbortSignal} signal
 */
async function compact(engine, agent, keepSteps, signal) {
  // The only trigger that compacts in the middle of a turn, whatever the size.
  if (!keepSteps) return engine.compactIfNeeded(agent, 'context-overflow', signal)
  const records = surfaceOf(agent.session)
  const answers = records.flatMap(({ type }, at) => (type === 'assistant/message' ? [at] : []))
  const first = records[0].type === 'system/message' ? 1 : 0
  // Ending just before an answer parts no call from its result.
  const last = (answers.at(-keepSteps) ?? 0) - 1
  if (last >= first) await engine.compactRegion(records[first].seq, records[last].seq, agent, signal)
}

export class Compaction {
  /** @type {{ request?: object } | undefined} A summary that has been written, until it is in place. */
  #written
  /** @type {{ fields: object, tries: number, note?: string } | undefined} The latest summary, until its note is in the log. */
  #unnoted
  /** @type {Set<string>} The messages that were waiting for a summary when the person stopped it. */
  #stopped = new Set()

  /** @param {import('./session.mjs').Session} session */
  constructor(session) {
    this.session = session
    this.agent = session.agent
  }

  /** DSH may have been restarted between a summary and its note. */
  start() {
    if (attemptNow(() => wasJustCompacted(this.agent.session))) this.#report({})
  }

  /**
   * @param {import('./reply.mjs').Reply} reply
   * @param {import('./session.mjs').Step} step
   * @returns {Promise<boolean>} Whether a summary was asked for, and so paid for.
   */
  async run(reply, { signal, messages }) {
    const { summaries, host } = this.session
    summaries.isAsked = true
    summaries.signal = undefined
    await attempt(() => compact(compactionOf(host.ctx, this.agent), this.agent, asCount(reply.keepSteps), signal))
    summaries.isAsked = false
    for (const { id } of signal.aborted ? messages : []) this.#stopped.add(id)
    return summaries.signal !== undefined
  }

  /**
   * @param {import('./history.mjs').LogRecord} record
   * @param {object | undefined} request The one that it bills.
   */
  observe({ type, data }, request) {
    if (type === 'user/message' && data.id === this.#unnoted?.note) this.#unnoted = undefined
    if (type === 'compaction/summary') this.#written = { request }
    if (type !== 'compaction/end') return
    const { isAsked, flaw, signal, stop } = this.session.summaries
    if (this.#written) this.#report({ unasked: !isAsked, last_request: this.#written.request })
    else if (!signal?.aborted && !stop) void this.session.send('SummaryFailed', { unasked: !isAsked, flaw })
    if (this.#written && flaw) void this.session.send('SummaryFailed', { flaw, kept: true })
    this.#written = undefined
  }

  /**
   * At once, since the recall tool must be there before newer DSH fixes the next step's tools.
   * @param {object} fields
   */
  #report(fields) {
    this.#unnoted = { fields, tries: 0 }
    this.session.lastRequest = undefined
    void this.#send(fields, false)
  }

  /**
   * @param {object} fields
   * @param {boolean} isPatient
   */
  #send(fields, isPatient) {
    const { session } = this
    return session.send('SessionStart', { ...fields, source: 'compact', features: session.features() }, isPatient)
  }

  /**
   * The note is worded only now, since it says which prompt is the current one.
   * @param {any[]} incoming The messages that the step at hand is about to add.
   * @returns {Promise<object[]>} None, too, where te did not answer. It is then asked again at the next step.
   */
  async note(incoming) {
    const unnoted = this.#unnoted
    if (!unnoted) return []
    const { ctx } = this.session.host
    const summarised = attemptNow(() => describeSummarised(ctx, this.agent.session, incoming, this.#stopped))
    const isFirst = unnoted.tries++ === 0
    const ask = () => this.#send({ ...unnoted.fields, summarised }, isFirst)
    let reply = await ask()
    // The very next request needs it most, so it is worth a wait and a second try.
    if (isFirst && !reply.acknowledged && reply.ending !== 'timedOut') reply = await ask()
    const messages = messagesIn(reply)
    unnoted.note = messages[0]?.id
    if (reply.acknowledged && messages.length === 0) this.#unnoted = undefined
    return messages
  }
}
