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
  /** @type {object[]} Requests of this session and its subagents that te has not heard of. */
  unreported = []
  /** @type {Promise<Reply>} A team asks one at a time, so that no check overtakes the usage that another carries. */
  lastCheck = Promise.resolve({})
  /** @type {Reply | undefined} SessionStart's reply, until a step delivers it. */
  #opening
  /** @type {Reply} The same, until a prompt shows that a person is there. */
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
    const sent = this.queue.then(async () => {
      const reply = await this.host.runner.hook(event, { session_id: this.header.id, cwd: this.cwd, ...fields })
      this.tools.show(asNames(reply.showTools) ?? [])
      if (event !== 'SessionStart') this.#tellPerson(reply)
      return reply
    })
    const settled = sent.catch(() => ({}))
    this.queue = settled
    return settled
  }

  /** @param {Reply} reply */
  #tellPerson(reply) {
    const text = asText(reply.systemMessage)
    if (text) this.host.inBackground(() => this.host.person.tell(this.top.agent, text))
  }

  /** @param {string} source */
  start(source) {
    // A session that never got as far as a request is still at its start.
    const fields = { ...this.#identity(), ...this.tools.describe(), source: this.tools.last ? source : 'startup' }
    /** @type {{ kind?: string, summary?: string }[]} */
    const sources = this.agent.session.deriveMessages?.().map((/** @type {any} */ { source }) => source ?? {}) ?? []
    // DSH may have been restarted between a compaction and the next step.
    this.#compacted =
      sources.some(({ kind }) => kind === 'compact-checkpoint') &&
      !sources.some(({ summary }) => summary === 'te: facts')
    const started = this.send('SessionStart', fields).then((reply) => {
      this.#opening = reply
      this.#greeting = reply
      this.tools.hide(reply, (group) => this.#wantTools(group))
    })
    this.queue = started.catch(() => {})
  }

  #identity() {
    const { parentSession, origin, isSeeded } = this.header
    return { parent_session_id: parentSession, subagent: origin === 'subagent', seeded: isSeeded === true }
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
    if (source?.kind !== 'user' && source?.kind !== 'goal') return
    const prompt = textsOf(content).join('\n').slice(0, LONGEST_TEXT)
    const fields = { prompt, goal_round: source.kind === 'goal', requests: this.top.unreported.splice(0) }
    this.host.inBackground(async () => {
      await this.send('UserPromptSubmit', fields)
      this.#tellPerson(this.#greeting)
      this.#greeting = {}
    })
  }

  /** @param {{ type: string, seq: number, data: any }} record */
  observe({ type, seq, data }) {
    if (type === 'working-directory/change') this.cwd = data.cwd
    if (type === 'compaction/summary') this.#compacted = true
    if ((type !== 'assistant/message' && type !== 'compaction/summary') || !data.usage) return
    const request = {
      session_id: this.header.id,
      seq,
      model: data.model ?? data.message?.source?.model,
      usage: data.usage,
    }
    this.top.unreported.push(request)
    this.#lastRequest = type === 'assistant/message' ? request : undefined
  }

  /**
   * @param {{ messages: any[], turn: number, step: number, signal: AbortSignal }} step
   * @returns {Promise<boolean>} Whether the request may be sent.
   */
  async beforeStep({ messages, turn, step, signal }) {
    this.#position = { turn, step }
    this.tools.hasChanged = false
    const { top } = this
    const ask = () => this.send('PreRequest', { requests: top.unreported.splice(0), last_request: this.#lastRequest })
    top.lastCheck = top.lastCheck.then(ask)
    const reply = await top.lastCheck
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
      this.#opening = await this.send('SessionStart', { ...this.#identity(), source: 'compact' })
    }
    const reply = this.#opening ?? {}
    this.#opening = undefined
    return messagesIn(reply)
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
    await this.send(event, { transcript_path: path, requests: this.top.unreported.splice(0) })
  }
}
