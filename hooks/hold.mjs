// Keeps the person's prompts when a budget stops their step. DSH empties its inbox at shutdown, so the step is let
// into the log and its request is stopped there. The model then gets them with the next request.
import { attemptNow } from './attempt.mjs'
import { profileOf } from './features.mjs'

/** @param {any} message */
const isPrompt = (message) => ['user', 'im'].includes(message?.source?.kind)

export class Hold {
  /** @type {import('./reply.mjs').Reply | undefined} The stop that the turn at hand is to end with. */
  stop

  /** @param {import('./session.mjs').Session} session */
  constructor(session) {
    this.agent = session.agent
    // A headless run's prompt is its command line, and a subagent's is its parent's to give again.
    this.isPossible = profileOf(session.host.ctx) !== 'headless' && session.header.origin !== 'subagent'
  }

  /** @returns {any[]} Those that wait for turns of their own, which a stop would leave in the inbox. */
  get #queued() {
    return attemptNow(() => this.agent.inbox.nextTurn.filter(isPrompt)) ?? []
  }

  /** @param {any[]} messages The step's. */
  hasPrompt(messages) {
    return this.isPossible && (messages.some(isPrompt) || this.#queued.length > 0)
  }

  /** @returns {any[]} The queued prompts that are to enter the log with the stopped step. */
  takeQueued() {
    return this.stop ? this.#queued.filter(({ id }) => attemptNow(() => this.agent.inbox.remove(id))) : []
  }
}
