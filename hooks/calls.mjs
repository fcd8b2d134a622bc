// The model calls that are not an agent's own request: titles, reviews, and those of other plugins.
import { randomUUID } from 'node:crypto'
import { attempt, attemptNow } from './attempt.mjs'
import { Budget } from './budget.mjs'
import { Meter } from './meter.mjs'
import { stopIn } from './reply.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */
/** @typedef {import('./session.mjs').Session} Session */

/**
 * The stream of a call that a budget does not allow.
 * @param {string | undefined} message
 */
export async function* refusal(message) {
  yield { type: 'finish', reason: { kind: 'error', failure: { code: 'TE_BUDGET', message } } }
}

/** It stands in for a session, for the calls that have none. */
class NoSession {
  /** @type {string | undefined} */
  refusal
  #id = `no-session-${randomUUID()}`

  /** @param {import('./session.mjs').Host} host */
  constructor(host) {
    this.host = host
    this.budget = new Budget(host)
    this.meter = new Meter(this.#id, this.budget, () => host.inBackground(() => this.#send('Usage', true)))
  }

  checkCall() {
    return this.budget.check((isPatient) => this.#send('PreCall', isPatient), '')
  }

  /**
   * @param {string} event
   * @param {boolean} isPatient
   */
  async #send(event, isPatient) {
    const requests = this.budget.unreported
    const fields = { session_id: this.#id, cwd: '', no_session: true, requests }
    const reply = await this.host.runner.hook(event, fields, isPatient)
    if (reply.counted === true) this.budget.forget(requests)
    return reply
  }
}

export class Calls {
  /** A refused call may have been a tool's review, so none is refused unless tools can be held back too. */
  #canHoldTools = false

  /** @param {import('./session.mjs').Host} host */
  constructor(host) {
    this.host = host
    this.noSession = new NoSession(host)
    const guard = (/** @type {any} */ { agent }) =>
      host.sessions.get(agent?.session.header.id)?.refusal ?? this.noSession.refusal
    host.ctx.inject(['tools'], (/** @type {any} */ scope) => {
      this.#canHoldTools = attemptNow(() => scope.tools.guard(guard)) !== undefined
    })
  }

  /**
   * @param {any} options `llm/stream`'s.
   * @param {() => AsyncIterable<any>} next
   */
  async *around(options, next) {
    const { ctx, sessions } = this.host
    const id = options.sessionId ?? attemptNow(() => ctx.get('agents').currentInitiator().session.header.id)
    const owner = sessions.get(id) ?? this.noSession
    const isTitle = options.purpose === 'session-title'
    const message = isTitle || this.#canHoldTools ? stopIn(await attempt(() => owner.checkCall())) : undefined
    if (!message) return yield* owner.meter.around(options, next, false)
    if (!isTitle) owner.refusal = message
    yield* refusal(message)
  }
}
