// What a session starts with: its tools, its first message and its route. te is asked again when they may be stale.
import { attempt, attemptNow } from './attempt.mjs'
import { profileOf } from './features.mjs'
import { hasLostFacts } from './history.mjs'
import { RECALL } from './recall.mjs'
import { asText, messagesIn } from './reply.mjs'
import { findKin } from './route.mjs'
import { Tools } from './tools.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */

export class Opening {
  /** @type {{ id: string }[]} SessionStart's message, until it is in the log: a step can be cancelled before that. */
  messages = []
  /** @type {Reply} SessionStart's, until a prompt shows that a person is there to hear its notices. */
  greeting = {}
  #hasHadPrompt = false

  /** @param {import('./session.mjs').Session} session */
  constructor(session) {
    this.session = session
  }

  /** @param {string} source */
  start(source) {
    this.session.enqueue(async () => {
      if (source === 'preset') this.#resetTools()
      const isAtStart = source !== 'preset' && this.#isBlank()
      const reply = await this.session.ask('SessionStart', this.#describe(isAtStart ? 'startup' : source))
      this.#open(reply)
      return this.#startRouter(reply)
    })
  }

  /** DSH keeps a blank session open for days, so te decides again at its first prompt. */
  notePrompt() {
    const { host, top, header } = this.session
    const mayBeOld = profileOf(host.ctx) !== 'headless' && top === this.session && !header.isSeeded
    if (mayBeOld && !this.#hasHadPrompt && this.#isBlank()) this.#startAgain()
    this.#hasHadPrompt = true
  }

  /** If te does not answer, its first word stands. */
  #startAgain() {
    const { session } = this
    const fields = () => this.#describe('first_prompt')
    const take = async (/** @type {Reply | undefined} */ reply) => {
      if (!reply?.acknowledged) return {}
      this.#resetTools()
      this.#open(reply)
      return this.#startRouter(reply)
    }
    if (session.tools.canChangeLate) {
      session.enqueue(async () => take(await session.ask('SessionStart', fields())))
      return
    }
    // Newer DSH fixes this step's tools as soon as the prompt is claimed.
    const taken = attempt(() =>
      take(session.host.runner.hookNow('SessionStart', session.complete('SessionStart', fields()))),
    )
    session.enqueue(async () => (await taken) ?? {})
  }

  /** It never got as far as a request. */
  #isBlank() {
    return attemptNow(() => !this.session.agent.session.requestHeader()) === true
  }

  #resetTools() {
    const { session } = this
    session.tools.dispose()
    session.tools = new Tools(session.agent)
    session.tools.hasChanged = true
  }

  /** @param {string} source */
  #describe(source) {
    const { agent, header, host, tools } = this.session
    return {
      ...tools.describe(),
      source,
      seeded: header.isSeeded === true,
      kin_session_id: attemptNow(() => findKin(agent.session, host.sessions.values())),
      facts_lost: attemptNow(() => hasLostFacts(agent.session)),
      features: this.session.features(),
    }
  }

  /** @param {Reply} reply SessionStart's. */
  #open(reply) {
    const { session } = this
    this.messages = messagesIn(reply)
    this.greeting = reply
    session.summaries.rules = reply.summaries
    attemptNow(() => session.tools.hide(reply, (group) => this.#wantTools(group)))
    session.offerRecall(session.tools.last?.description(RECALL))
  }

  /** @param {Reply} reply SessionStart's. */
  async #startRouter(reply) {
    const { session } = this
    await attempt(() => session.router.start(reply, (fields) => session.ask('Route', fields)))
    return reply
  }

  /** @param {string} group */
  async #wantTools(group) {
    const { session } = this
    const reply = await session.send('ToolsWanted', { group, hidden_tools: session.tools.hidden })
    const text = asText(reply.hookSpecificOutput?.additionalContext)
    if (!text) session.tools.show()
    return text ?? 'All tools can be called from your next step.'
  }
}
