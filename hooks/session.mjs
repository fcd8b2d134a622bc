// One agent's events, sent to te in order, and each reply turned into its effects.
import { Assembly } from './assembly.mjs'
import { attempt, attemptNow } from './attempt.mjs'
import { Budget, requestIn } from './budget.mjs'
import { compact, describeSummarised } from './compaction.mjs'
import { featuresOf, profileOf } from './features.mjs'
import { hasLostFacts, textsOf, wasJustCompacted } from './history.mjs'
import { callModel } from './model.mjs'
import { RECALL, RECALL_PARAMETERS, recall } from './recall.mjs'
import { asCount, asNames, asText, messagesIn } from './reply.mjs'
import { findKin, Router } from './route.mjs'
import { Stream } from './stream.mjs'
import { Tools } from './tools.mjs'
import { say } from './words.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */
/** @typedef {{ messages: any[], turn: number, step: number, signal: AbortSignal }} Step */
/**
 * @typedef {object} Host
 * @property {any} ctx
 * @property {import('./runner.mjs').Runner} runner
 * @property {import('./person.mjs').Person} person
 * @property {import('./headless.mjs').Headless} headless
 * @property {Map<string, Session>} sessions
 * @property {AbortSignal} closing
 * @property {boolean} saidMissing The person knows that te cannot be started.
 * @property {(work: () => unknown) => void} inBackground
 */

// te reads the last 32 KiB of an output, and this keeps an event far below its limit.
const LONGEST_TEXT = 128 * 1024
const EVENTS_WITH_USAGE = ['UserPromptSubmit', 'PreRequest', 'Stop', 'SessionEnd']

export class Session {
  /** @type {Promise<unknown>} Settles when every event so far has had its effects. */
  queue = Promise.resolve()
  /** @type {{ id: string }[]} SessionStart's message, until it is in the log: a step can be cancelled before that. */
  #opening = []
  /** @type {string | undefined} SessionStart's notice, until a prompt shows that a person is there. */
  #greeting
  /** @type {object | undefined} */
  #lastRequest
  #position = {}
  #compactions = 0
  #isSummaryInPlace = true

  /**
   * @param {Host} host
   * @param {any} agent
   */
  constructor(host, agent) {
    this.host = host
    this.agent = agent
    this.header = agent.session.header
    this.cwd = this.header.cwd
    this.tools = new Tools(agent)
    this.assembly = new Assembly(host.ctx)
    this.stream = new Stream(this)
    this.router = new Router(this)
    const parent = this.header.origin === 'subagent' ? host.sessions.get(this.header.parentSession) : undefined
    /** @type {Session} */
    this.top = parent?.top ?? this
    /** @type {Budget} */
    this.budget = parent?.budget ?? new Budget(host)
  }

  /**
   * @param {string} event
   * @param {object} fields
   * @returns {Promise<Reply>}
   */
  send(event, fields, isPatient = false) {
    return this.#enqueue(() => this.#ask(event, fields, isPatient))
  }

  /** @param {() => Promise<Reply>} work */
  #enqueue(work) {
    const settled = this.queue.then(work).catch(() => ({}))
    this.queue = settled
    return settled
  }

  /**
   * @param {string} event
   * @param {object} fields
   */
  async #ask(event, fields, isPatient = false) {
    const sent = this.#complete(event, fields)
    return this.#take(event, sent, await this.host.runner.hook(event, sent, isPatient))
  }

  /**
   * Any event may be the first that te hears, so each says whose it is.
   * @param {string} event
   * @param {object} fields
   */
  #complete(event, fields) {
    const { id, parentSession, origin } = this.header
    const requests = EVENTS_WITH_USAGE.includes(event) ? this.budget.unreported : undefined
    const identity = { session_id: id, parent_session_id: parentSession, subagent: origin === 'subagent' }
    return { ...identity, cwd: this.cwd, profile: profileOf(this.host.ctx), requests, ...fields }
  }

  /**
   * Applies what any reply may hold.
   * @param {string} event
   * @param {{ requests?: object[] }} sent
   * @param {Reply} reply
   */
  #take(event, sent, reply) {
    if (reply.counted === true) this.budget.forget(sent.requests ?? [])
    attemptNow(() => this.tools.show(asNames(reply.showTools) ?? []))
    this.#offerRecall(asText(reply.recall))
    const isToldLater = event === 'SessionStart' || (event === 'PreRequest' && asCount(reply.waitUntil))
    if (!isToldLater) this.#tellPerson(asText(reply.systemMessage))
    return reply
  }

  /**
   * The person hears of a wait once its prompt is on disk, so that cancelling it loses nothing.
   * @param {Reply} reply
   */
  async announceWait(reply) {
    await this.#flushLog()
    this.#tellPerson(asText(reply.systemMessage))
  }

  #flushLog() {
    return attempt(() => this.host.ctx.get('sessions').flush(this.agent.session))
  }

  /** @param {string | undefined} text */
  #tellPerson(text) {
    if (text) this.host.inBackground(() => this.host.person.tell(this.top.agent, text))
  }

  /** @param {string | undefined} description */
  #offerRecall(description) {
    if (!description) return
    const schema = { name: RECALL, description, parameters: RECALL_PARAMETERS }
    attemptNow(() => this.tools.add(schema, async (args) => recall(this.agent.session, args)))
  }

  #features() {
    return featuresOf(this.host.ctx, this.agent, this.tools)
  }

  /** @param {string} source */
  start(source) {
    const { session } = this.agent
    this.#enqueue(async () => {
      if (source === 'preset') {
        this.tools.dispose()
        this.tools = new Tools(this.agent)
        this.tools.hasChanged = true
      }
      // A session that never got as far as a request is still at its start.
      const isUnstarted = source !== 'preset' && attemptNow(() => !session.requestHeader())
      const reply = await this.#ask('SessionStart', {
        ...this.tools.describe(),
        source: isUnstarted ? 'startup' : source,
        seeded: this.header.isSeeded === true,
        kin_session_id: attemptNow(() => findKin(session, this.host.sessions.values())),
        facts_lost: attemptNow(() => hasLostFacts(session)),
        features: this.#features(),
      })
      this.#opening = messagesIn(reply)
      this.#greeting = asText(reply.systemMessage)
      attemptNow(() => this.tools.hide(reply, (group) => this.#wantTools(group)))
      this.#offerRecall(this.tools.last?.description(RECALL))
      await attempt(() => this.router.start(reply, (fields) => this.#ask('Route', fields)))
      return reply
    })
    if (attemptNow(() => wasJustCompacted(session))) this.#reportCompaction()
  }

  #reportCompaction() {
    this.#compactions++
    this.#enqueue(async () => {
      const summarised = attemptNow(() => describeSummarised(this.agent.session))
      const reply = await this.#ask('SessionStart', { source: 'compact', summarised, features: this.#features() })
      this.#opening = messagesIn(reply)
      return reply
    })
  }

  /** @param {string} group */
  async #wantTools(group) {
    const reply = await this.send('ToolsWanted', { group, hidden_tools: this.tools.hidden })
    const text = asText(reply.hookSpecificOutput?.additionalContext)
    if (!text) this.tools.show()
    return text ?? 'All tools can be called from your next step.'
  }

  /** @param {{ source?: { kind?: string, senderSessionId?: string }, content?: any[] }} message */
  claim({ source, content }) {
    if (source?.kind === 'te') return
    const event = 'UserPromptSubmit'
    const prompt = textsOf(content).join('\n').slice(0, LONGEST_TEXT)
    const fields = { prompt, source_kind: source?.kind ?? '', sender_session_id: source?.senderSessionId }
    // Newer DSH fixes this step's tools as soon as this returns, and the prompt may name a hidden one.
    const cannotWait = !this.tools.canChangeLate && this.tools.hidden.length > 0
    const sent = this.#complete(event, fields)
    const reply = cannotWait ? attemptNow(() => this.host.runner.hookNow(event, sent)) : undefined
    if (reply) this.#take(event, sent, reply)
    this.host.inBackground(async () => {
      if (!reply) await this.send(event, fields)
      this.#tellPerson(this.#greeting)
      this.#greeting = undefined
    })
  }

  /** @param {import('./history.mjs').LogRecord} record */
  observe(record) {
    const { type, data } = record
    if (type === 'working-directory/change' || type === 'workspace-root/change') this.cwd = data.cwd ?? this.cwd
    if (type === 'agent-preset/selected') this.start('preset')
    if (type === 'model/selection') this.router.notePick()
    if (type === 'user/message') this.#opening = this.#opening.filter(({ id }) => id !== data.id)
    if (type === 'compaction/summary') this.#isSummaryInPlace = false
    if (type === 'compaction/end' && !this.#isSummaryInPlace) {
      this.#isSummaryInPlace = true
      this.#lastRequest = undefined
      this.#reportCompaction()
    }
    const request = requestIn(this.agent.session, record)
    if (request) this.budget.report(request)
    if (request && type === 'assistant/message') this.#lastRequest = request
  }

  /**
   * @param {Step} step
   * @returns {Promise<boolean>} Whether the request may be sent.
   */
  async beforeStep(step) {
    this.#position = { turn: step.turn, step: step.step }
    this.router.noteStep(step)
    this.tools.hasChanged = false
    const reply = await this.#check(step)
    if (!reply) return false
    const compactions = this.#compactions
    if (reply.compact !== true) return true
    await attempt(() => compact(this.host.ctx, this.agent, reply, step.signal))
    if (step.signal.aborted) this.#putBack(step.messages)
    // The summary may have spent what was left of a budget.
    const mustCheckAgain = this.#compactions > compactions && reply.budgeted === true
    return !mustCheckAgain || (await this.#check(step)) !== undefined
  }

  /**
   * @param {Step} step
   * @returns {Promise<Reply | undefined>} Undefined if the step was stopped.
   */
  async #check(step) {
    const { host } = this
    const fields = () => ({
      ...this.#position,
      ...attemptNow(() => this.#route()),
      last_request: this.#lastRequest,
      features: this.#features(),
      has_recall: this.tools.hasAdded(RECALL),
    })
    const reply = await this.budget.check((isPatient) => this.send('PreRequest', fields(), isPatient), this.header.cwd)
    if (reply.budgeted === undefined) this.#tellPerson(asText(reply.systemMessage))
    if (host.runner.ending === 'unstarted' && !host.saidMissing && reply.continue !== false) {
      host.saidMissing = true
      this.#tellPerson(say(host.runner.variables(), 'missing'))
    }
    if (this.#stopIfTold(reply, step.messages)) return undefined
    this.stream.prepare(reply)
    for (const call of Array.isArray(reply.modelCalls) ? reply.modelCalls : []) {
      host.inBackground(async () =>
        this.send('ModelAnswer', await callModel(host.ctx.get('llm'), this.agent, call, host.closing)),
      )
    }
    return reply
  }

  /** Where the next request will go, as far as DSH has decided. */
  #route() {
    const { provider, model } = this.agent.session.requestHeader?.()?.config ?? this.agent.options
    return { provider, model }
  }

  /**
   * @param {Reply} reply
   * @param {any[]} messages
   */
  #stopIfTold(reply, messages) {
    const reason = asText(reply.stopReason)
    if (reply.continue !== false || !reason) return false
    this.host.headless.wasStopped = true
    this.#putBack(messages)
    // Each other agent stops at its own next step. Cut off in a request, its cost would be in no record.
    attemptNow(() => this.agent.cancel({ kind: 'hook', reason }, { keepInbox: true }))
    return true
  }

  /**
   * A stopped step drops its messages, such as a prompt or a subagent's report.
   * @param {any[]} messages
   */
  #putBack(messages) {
    for (const message of messages.filter(({ source }) => source?.kind !== 'goal')) {
      attemptNow(() => this.agent.inject(message))
    }
  }

  /** The messages to add to the step that is about to run, now that any compaction is done. */
  async opening() {
    await this.queue
    await attempt(() => this.assembly.refresh(this.tools))
    return this.#opening
  }

  /** @param {import('./repetition.mjs').Repetition} found */
  async reportRepetition(found) {
    const reply = await this.send('Repetition', { ...found, ...attemptNow(() => this.#route()) })
    this.host.headless.wasStopped ||= asText(reply.stopReason) !== undefined
    return reply
  }

  /**
   * @param {any} exec
   * @param {any} result
   * @returns {Promise<object[]>} The messages to add to the result.
   */
  async afterTool(exec, result) {
    const exitCode = result.value?.exitCode
    const reply = await this.send('PostToolUse', {
      ...this.#position,
      nested: exec.parent !== undefined,
      tool_name: exec.name,
      tool_input: exec.arguments,
      tool_response: textsOf(result.content)[0]?.slice(-LONGEST_TEXT),
      images: imagesOf(result.content),
      tool_cwd: asText(result.meta?.cwd),
      exit_code: Number.isInteger(exitCode) ? exitCode : undefined,
      is_error: result.isError === true,
      error_code: asText(result.error?.info?.code),
    })
    return messagesIn(reply)
  }

  /** @param {'Stop' | 'SessionEnd'} event */
  async finish(event) {
    const { ctx, headless } = this.host
    // The log lags behind the events. Without either of these, the fold finds it by itself and reads the rest later.
    await this.#flushLog()
    const path = attemptNow(() => ctx.get('sessionPersistence').locate(this.header).path)
    const reply = await this.send(event, { transcript_path: path, last_request: this.#lastRequest })
    headless.closingLine = asText(reply.closingLine) ?? headless.closingLine
  }
}

/**
 * @param {any} content
 * @returns {string[]} The ids of its images, which DSH makes from their bytes.
 */
function imagesOf(content) {
  const blocks = Array.isArray(content) ? content : []
  return blocks.flatMap((block) => asText(block?.attachment?.attachmentId) ?? [])
}
