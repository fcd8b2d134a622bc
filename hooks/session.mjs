// One agent's events, sent to te in order, and each reply turned into its effects.
import { randomUUID } from 'node:crypto'
import { callModel } from './model.mjs'
import { asNames, asText } from './runner.mjs'
import { Tools } from './tools.mjs'

/** @typedef {import('./runner.mjs').Reply} Reply */
/**
 * @typedef {object} Host
 * @property {any} ctx
 * @property {import('./runner.mjs').Runner} runner
 * @property {import('./person.mjs').Person} person
 * @property {Map<string, Session>} sessions
 * @property {AbortSignal} closing
 * @property {(work: () => unknown) => void} inBackground
 */

// te reads the last 32 KiB of an output, and this keeps an event far below its limit.
const LONGEST_TEXT = 128 * 1024
// While te does not answer, older ones are left to the fold.
const MOST_UNREPORTED = 500
const EVENTS_WITH_USAGE = ['UserPromptSubmit', 'PreRequest', 'Stop', 'SessionEnd']
const PROMPT_KINDS = ['user', 'goal', 'schedule']

/** @param {{ type: string, text?: string }[] | undefined} content */
const textsOf = (content) => (content ?? []).filter(({ type }) => type === 'text').map(({ text }) => text ?? '')

/** @param {Reply} reply */
function messagesIn({ hookSpecificOutput: output }) {
  const text = asText(output?.additionalContext)
  const source = { kind: 'te', form: 'notice', summary: `te: ${asText(output?.topic) ?? 'note'}` }
  return text ? [{ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }] : []
}

export class Session {
  /** @type {Promise<unknown>} Settles when every event so far has had its effects. */
  queue = Promise.resolve()
  /** @type {object[]} Requests of this session and its subagents that te has not counted yet. */
  unreported = []
  /** @type {{ id: string }[]} SessionStart's message, until it is in the log: a step can be cancelled before that. */
  #opening = []
  /** @type {Reply} SessionStart's reply, until a prompt shows that a person is there. */
  #greeting = {}
  /** @type {object | undefined} */
  #lastRequest
  #position = {}
  #compacted = false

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
    const parent = this.header.origin === 'subagent' ? host.sessions.get(this.header.parentSession) : undefined
    /** @type {Session} */
    this.top = parent?.top ?? this
  }

  /**
   * @param {string} event
   * @param {object} fields
   * @returns {Promise<Reply>}
   */
  send(event, fields) {
    return this.#enqueue(() => this.#ask(event, fields))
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
  async #ask(event, fields) {
    const { top, cwd } = this
    const { id, parentSession, origin } = this.header
    const requests = EVENTS_WITH_USAGE.includes(event) ? [...top.unreported] : undefined
    // Any event may be the first that te hears.
    const identity = { session_id: id, parent_session_id: parentSession, subagent: origin === 'subagent' }
    const reply = await this.host.runner.hook(event, { ...identity, cwd, requests, ...fields })
    if (reply.counted === true) top.unreported = top.unreported.filter((request) => !requests?.includes(request))
    this.tools.show(asNames(reply.showTools) ?? [])
    if (event !== 'SessionStart') this.#tellPerson(reply)
    return reply
  }

  /** @param {Reply} reply */
  #tellPerson(reply) {
    const text = asText(reply.systemMessage)
    if (text) this.host.inBackground(() => this.host.person.tell(this.top.agent, text))
  }

  /** @param {string} source */
  start(source) {
    this.#enqueue(async () => {
      if (source === 'preset') {
        this.tools.dispose()
        this.tools = new Tools(this.agent)
        this.tools.hasChanged = true
      }
      const reply = await this.#ask('SessionStart', {
        ...this.tools.describe(),
        // A session that never got as far as a request is still at its start.
        source: this.tools.last || source === 'preset' ? source : 'startup',
        seeded: this.header.isSeeded === true,
        facts_lost: this.#hasLostFacts(),
      })
      this.#opening = messagesIn(reply)
      this.#greeting = reply
      this.tools.hide(reply, (group) => this.#wantTools(group))
      return reply
    })
  }

  /** DSH may have been restarted between a compaction and the next step. */
  #hasLostFacts() {
    /** @type {{ kind?: string, summary?: string }[]} */
    const sources = this.agent.session.deriveMessages?.().map((/** @type {any} */ { source }) => source ?? {}) ?? []
    const isCompacted = sources.some(({ kind }) => kind === 'compact-checkpoint')
    return isCompacted && !sources.some(({ summary }) => summary === 'te: facts')
  }

  /** @param {string} group */
  async #wantTools(group) {
    const reply = await this.send('ToolsWanted', { group, hidden_tools: this.tools.hidden })
    const text = asText(reply.hookSpecificOutput?.additionalContext)
    if (!text) this.tools.show()
    return text ?? 'All tools can be called from your next step.'
  }

  /** @param {{ source?: { kind?: string }, content?: { type: string, text?: string }[] }} message */
  claim({ source, content }) {
    if (!PROMPT_KINDS.includes(source?.kind ?? '')) return
    const prompt = textsOf(content).join('\n').slice(0, LONGEST_TEXT)
    this.host.inBackground(async () => {
      await this.send('UserPromptSubmit', { prompt, goal_round: source?.kind === 'goal' })
      this.#tellPerson(this.#greeting)
      this.#greeting = {}
    })
  }

  /** @param {{ type: string, seq: number, time: number, data: any }} record */
  observe({ type, seq, time, data }) {
    if (type === 'working-directory/change') this.cwd = data.cwd
    if (type === 'agent-preset/selected') this.start('preset')
    if (type === 'user/message') this.#opening = this.#opening.filter(({ id }) => id !== data.id)
    if (type === 'compaction/summary') this.#compacted = true
    if ((type !== 'assistant/message' && type !== 'compaction/summary') || !data.usage) return
    const request = {
      session_id: this.header.id,
      seq,
      time,
      model: data.model ?? data.message?.source?.model,
      usage: data.usage,
    }
    this.top.unreported = [...this.top.unreported, request].slice(-MOST_UNREPORTED)
    this.#lastRequest = type === 'assistant/message' ? request : undefined
  }

  /**
   * @param {{ messages: any[], turn: number, step: number, signal: AbortSignal }} step
   * @returns {Promise<boolean>} Whether the request may be sent.
   */
  async beforeStep({ messages, turn, step, signal }) {
    this.#position = { turn, step }
    this.tools.hasChanged = false
    const reply = await this.send('PreRequest', { last_request: this.#lastRequest })
    const reason = asText(reply.stopReason)
    if (reply.continue === false && reason) {
      this.#stop(reason, messages)
      return false
    }
    const { ctx, closing } = this.host
    for (const call of Array.isArray(reply.modelCalls) ? reply.modelCalls : []) {
      this.host.inBackground(async () =>
        this.send('ModelAnswer', await callModel(ctx.get('llm'), this.agent, call, closing)),
      )
    }
    if (reply.compact === true) {
      const engine = ctx.get('agentPresets')?.serviceFor(this.agent, 'compaction') ?? ctx.get('compaction')
      // The only trigger that compacts in the middle of a turn, whatever the size.
      await engine?.compactIfNeeded(this.agent, 'context-overflow', signal)
    }
    return true
  }

  /**
   * @param {string} reason
   * @param {any[]} messages
   */
  #stop(reason, messages) {
    // A stopped step drops its messages, such as a prompt or a subagent's report, unless they are put back.
    for (const message of messages) if (message.source?.kind !== 'goal') this.agent.inject(message)
    // Each other agent stops at its own next step. Cut off in a request, its cost would be in no record.
    this.agent.cancel({ kind: 'hook', reason }, { keepInbox: true })
  }

  /** The messages to add to the step that is about to run. */
  async opening() {
    if (this.#compacted) {
      this.#compacted = false
      this.#opening = messagesIn(await this.send('SessionStart', { source: 'compact' }))
    }
    return this.#opening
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
      tool_cwd: asText(result.meta?.cwd),
      exit_code: Number.isInteger(exitCode) ? exitCode : undefined,
      is_error: result.isError === true,
      error_code: asText(result.error?.info?.code),
    })
    return messagesIn(reply)
  }

  /** @param {'Stop' | 'SessionEnd'} event */
  async finish(event) {
    const { ctx } = this.host
    let path
    try {
      path = ctx.get('sessionPersistence').locate(this.header).path
      // The log lags behind the events.
      await ctx.get('sessions').flush(this.agent.session)
    } catch {
      // The fold finds the log by itself, and reads the rest next time.
    }
    await this.send(event, { transcript_path: path })
  }
}
