// One agent's events, sent to te in order, and each reply turned into its effects.
import { Assembly } from './assembly.mjs'
import { attempt, attemptNow } from './attempt.mjs'
import { Budget } from './budget.mjs'
import { Changes } from './changes.mjs'
import { Compaction } from './compaction.mjs'
import { featuresOf, profileOf } from './features.mjs'
import { textsOf } from './history.mjs'
import { Hold } from './hold.mjs'
import { Meter } from './meter.mjs'
import { callModel } from './model.mjs'
import { Opening } from './opening.mjs'
import { RECALL, RECALL_PARAMETERS, recall } from './recall.mjs'
import { asCount, asNames, asText, messagesIn, noticesIn, stopIn } from './reply.mjs'
import { Router } from './route.mjs'
import { Stream } from './stream.mjs'
import { Summaries } from './summaries.mjs'
import { Tools } from './tools.mjs'
import { say } from './words.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */
/** @typedef {{ messages: any[], turn: number, step: number, signal: AbortSignal, modelSelection?: any }} Step */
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
const EVENTS_WITH_USAGE = ['UserPromptSubmit', 'PreRequest', 'PreCall', 'Usage', 'Stop', 'SessionEnd']

export class Session {
  /** @type {Promise<unknown>} Settles when every event so far has had its effects. */
  queue = Promise.resolve()
  #opening = new Opening(this)
  /** @type {object | undefined} The agent's own, until a summary makes its size out of date. */
  lastRequest
  position = {}
  /** @type {object | undefined} The latest prompt, until te has heard of it. */
  #unheard
  /** @type {string | undefined} Why a call was refused in this step. It may have been a review, so no tool runs. */
  refusal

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
    this.summaries = new Summaries(this)
    this.compaction = new Compaction(this)
    this.changes = new Changes()
    this.router = new Router(this)
    this.hold = new Hold(this)
    const parent = this.header.origin === 'subagent' ? host.sessions.get(this.header.parentSession) : undefined
    /** @type {Session} */
    this.top = parent?.top ?? this
    /** @type {Budget} */
    this.budget = parent?.budget ?? new Budget(host)
    this.meter = new Meter(this.header.id, this.budget, () => host.inBackground(() => this.send('Usage', {})))
  }

  /**
   * @param {string} event
   * @param {object} fields
   * @returns {Promise<Reply>}
   */
  send(event, fields, isPatient = false) {
    return this.enqueue(() => this.ask(event, fields, isPatient))
  }

  /** @param {() => Promise<Reply>} work */
  enqueue(work) {
    const settled = this.queue.then(work).catch(() => ({}))
    this.queue = settled
    return settled
  }

  /**
   * @param {string} event
   * @param {object} fields
   */
  async ask(event, fields, isPatient = false) {
    const sent = this.complete(event, fields)
    return this.#take(event, sent, await this.host.runner.hook(event, sent, isPatient))
  }

  /**
   * Any event may be the first that te hears, so each says whose it is.
   * @param {string} event
   * @param {object} fields
   */
  complete(event, fields) {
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
    this.offerRecall(asText(reply.recall))
    const isToldLater = event === 'SessionStart' || (event === 'PreRequest' && asCount(reply.waitUntil))
    if (!isToldLater && reply.retry !== true) this.#tellPerson(reply)
    return reply
  }

  /**
   * The person hears of a wait once its prompt is on disk, so that cancelling it loses nothing.
   * @param {Reply} reply
   */
  async announceWait(reply) {
    await this.#flushLog()
    this.#tellPerson(reply)
  }

  /**
   * The held prompts are in the log by now.
   * @param {Reply} stop
   */
  async endHeldTurn(stop) {
    this.stopIfTold(stop, [])
    this.#say('held')
    await this.#flushLog()
    return stopIn(stop)
  }

  #flushLog() {
    return attempt(() => this.host.ctx.get('sessions').flush(this.agent.session))
  }

  /** @param {Reply} reply */
  #tellPerson(reply) {
    for (const { text, isPassing } of noticesIn(reply)) {
      this.host.inBackground(() => this.host.person.tell(this.top.agent, text, isPassing))
    }
  }

  /** @param {import('./words.mjs').Message} message */
  #say(message) {
    this.#tellPerson({ systemMessage: say(this.host.runner.variables(), message) })
  }

  /** @param {string | undefined} description */
  offerRecall(description) {
    if (!description) return
    const schema = { name: RECALL, description, parameters: RECALL_PARAMETERS }
    attemptNow(() => this.tools.add(schema, async (args) => recall(this.host.ctx, this.agent.session, args)))
  }

  features() {
    return featuresOf(this.host.ctx, this.agent, this.tools)
  }

  /** @param {string} source */
  start(source) {
    this.#opening.start(source)
    this.compaction.start()
  }

  /** @param {{ source?: { kind?: string, senderSessionId?: string }, content?: any[] }} message */
  claim({ source, content }) {
    if (source?.kind === 'te') return
    this.#opening.notePrompt()
    const event = 'UserPromptSubmit'
    const prompt = textsOf(content).join('\n').slice(0, LONGEST_TEXT)
    const fields = { prompt, source_kind: source?.kind ?? '', sender_session_id: source?.senderSessionId }
    // Newer DSH fixes this step's tools as soon as this returns, and the prompt may name a hidden one.
    const cannotWait = !this.tools.canChangeLate && this.tools.hidden.length > 0
    const sent = this.complete(event, fields)
    const reply = cannotWait ? attemptNow(() => this.host.runner.hookNow(event, sent)) : undefined
    if (reply) this.#take(event, sent, reply)
    this.host.inBackground(async () => {
      if (!reply?.acknowledged) await this.enqueue(() => this.#tellOfPrompt(fields, false))
      this.#tellPerson(this.#opening.greeting)
      this.#opening.greeting = {}
    })
  }

  /**
   * @param {object} fields
   * @param {boolean} isPatient
   */
  async #tellOfPrompt(fields, isPatient) {
    const reply = await this.ask('UserPromptSubmit', fields, isPatient)
    if (!reply.acknowledged) this.#unheard = fields
    else if (this.#unheard === fields) this.#unheard = undefined
    return reply
  }

  /** @param {import('./history.mjs').LogRecord} record */
  observe(record) {
    const { type, data } = record
    if (type === 'working-directory/change' || type === 'workspace-root/change') this.cwd = data.cwd ?? this.cwd
    if (type === 'agent-preset/selected') this.start('preset')
    if (type === 'turn/end') this.hold.stop = undefined
    if (type === 'model/selection') this.router.notePick()
    if (type === 'user/message' && data.source?.kind === 'te') this.#opening.messages = []
    this.changes.observe(record)
    if (type === 'assistant/message' || type === 'step/end') this.stream.isDue = false
    const request = attemptNow(() => this.meter.observe(this.agent.session, record))
    this.compaction.observe(record, request)
    if (request && type === 'assistant/message') this.lastRequest = { ...request, changed: this.changes.latest }
  }

  /**
   * @param {Step} step
   * @returns {Promise<boolean>} Whether the step may enter the log. Its request is sent unless it is held.
   */
  async beforeStep(step) {
    this.position = { turn: step.turn, step: step.step }
    this.refusal = undefined
    this.router.noteStep(step)
    this.tools.hasChanged = false
    const reply = await this.#check(step)
    if (!reply) return this.hold.stop !== undefined
    if (reply.compact !== true) return true
    const wasPaidFor = await this.compaction.run(reply, step)
    if (step.signal.aborted) this.#putBack(step.messages)
    // The summary may have spent what was left of a budget.
    const mustCheckAgain = wasPaidFor && reply.budgeted === true
    return !mustCheckAgain || (await this.#check(step)) !== undefined || this.hold.stop !== undefined
  }

  /**
   * @param {Step} step
   * @returns {Promise<Reply | undefined>} Undefined if the step was stopped.
   */
  async #check(step) {
    const { host } = this
    const fields = () => ({
      ...this.position,
      ...attemptNow(() => this.#route(step)),
      last_request: this.lastRequest,
      features: this.features(),
      has_recall: this.tools.hasAdded(RECALL),
      has_prompt: this.hold.hasPrompt(step.messages),
    })
    const ask = async (/** @type {boolean} */ isPatient) => {
      // Otherwise the step would count toward the turn before.
      const heard = this.#unheard && (await this.#tellOfPrompt(this.#unheard, isPatient))
      return heard?.ending === 'timedOut' ? heard : this.ask('PreRequest', fields(), isPatient)
    }
    const reply = await this.#checkBudget((isPatient) => this.enqueue(() => ask(isPatient)))
    if (reply.acknowledged) this.#unheard = undefined
    if (reply.ending === 'unstarted' && !host.saidMissing) {
      host.saidMissing = true
      this.#say('missing')
    }
    this.hold.stop = stopIn(reply) && this.hold.hasPrompt(step.messages) ? reply : undefined
    if (this.hold.stop || this.stopIfTold(reply, step.messages)) return undefined
    this.stream.prepare(reply)
    if (reply.acknowledged) this.summaries.rules = reply.summaries
    for (const call of Array.isArray(reply.modelCalls) ? reply.modelCalls : []) {
      host.inBackground(async () =>
        this.send('ModelAnswer', await callModel(host.ctx.get('llm'), this.agent, call, host.closing)),
      )
    }
    return reply
  }

  /** @param {(isPatient: boolean) => Promise<Reply>} ask */
  async #checkBudget(ask) {
    const reply = await this.budget.check(ask, this.header.cwd)
    if (reply.retry === true) this.#tellPerson(reply)
    return reply
  }

  /**
   * For a call that is no new step.
   * @returns {Promise<Reply>}
   */
  async checkCall(mayBeNew = false) {
    if (this.budget.isSet === false && !mayBeNew) return {}
    return this.#checkBudget((isPatient) => this.send('PreCall', {}, isPatient))
  }

  /**
   * Where the next request will go, as far as DSH has decided.
   * @param {Step} step
   */
  #route({ modelSelection }) {
    const { router, agent } = this
    const { provider, model } =
      modelSelection ?? router.target ?? agent.session.requestHeader?.()?.config ?? agent.options
    return { provider, model }
  }

  /**
   * @param {Reply} reply
   * @param {any[]} messages
   */
  stopIfTold(reply, messages) {
    const reason = stopIn(reply)
    if (!reason) return false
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

  /**
   * Adds te's messages, and any held prompts, to those of the step that is about to run. Any compaction is done by now.
   * @param {any[]} messages
   */
  async completeStep(messages) {
    await this.queue
    const note = await this.compaction.note(messages)
    await attempt(() => this.assembly.refresh(this.tools))
    // A note holds the facts too.
    const completed = note.length > 0 ? [...note, ...messages] : [...messages, ...this.#opening.messages]
    return [...completed, ...this.hold.takeQueued()]
  }

  /**
   * @param {any} exec
   * @param {any} result
   * @returns {Promise<object[]>} The messages to add to the result.
   */
  async afterTool(exec, result) {
    const exitCode = result.value?.exitCode
    const reply = await this.send('PostToolUse', {
      ...this.position,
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
    const reply = await this.send(event, { transcript_path: path, last_request: this.lastRequest })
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
