// Holds what te has not counted yet, and sees to it that no request goes out unchecked while a budget is set.
import { profileOf } from './features.mjs'
import { hasBudgetVariable, hasStoredBudget, isDisabled } from './settings.mjs'
import { say } from './words.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */

// It keeps an event far below te's limit, however long te does not answer.
const MOST_UNREPORTED = 10_000
const MORE_TRIES = 3

/** What a top-level session and its subagents share. */
export class Budget {
  /** @type {object[]} The requests that te has not counted yet. */
  unreported = []
  /** @type {boolean | undefined} What te said last. */
  isSet

  /** @param {import('./session.mjs').Host} host */
  constructor(host) {
    this.host = host
  }

  /** @param {object} request */
  report(request) {
    this.unreported = [...this.unreported, request].slice(-MOST_UNREPORTED)
  }

  /** @param {object[]} counted */
  forget(counted) {
    const gone = new Set(counted)
    this.unreported = this.unreported.filter((request) => !gone.has(request))
  }

  /**
   * Asks until te has checked the request. If it cannot, and a budget is set, the answer is a stop.
   * @param {(isPatient: boolean) => Promise<Reply>} ask
   * @param {string} cwd
   * @returns {Promise<Reply>} With `retry` if te could not check it, and then the person has not been told yet.
   */
  async check(ask, cwd) {
    let reply = await ask(false)
    for (let tries = 0; ; tries++) {
      const isAnswer = typeof reply.budgeted === 'boolean'
      if (isAnswer) this.isSet = reply.budgeted === true
      const isLast = tries === MORE_TRIES || (tries > 0 && reply.ending === 'timedOut')
      if (isAnswer && (reply.retry !== true || isLast)) return reply
      const isUnstarted = reply.ending === 'unstarted'
      const mayBeSet = this.#mayBeSet(cwd, isUnstarted)
      if (mayBeSet && isLast) return this.#stop(isUnstarted)
      // Even with no budget, one slow answer must not send a turn that should wait.
      const wasSlowOnce = tries === 0 && reply.ending === 'timedOut'
      if (!mayBeSet && !wasSlowOnce) return { ending: reply.ending }
      reply = await ask(mayBeSet)
    }
  }

  /**
   * @param {string} cwd
   * @param {boolean} isUnstarted
   */
  #mayBeSet(cwd, isUnstarted) {
    const { ctx, runner } = this.host
    const variables = runner.variables()
    if (this.isSet !== undefined) return this.isSet
    if (isDisabled(variables)) return false
    // A te that was deleted cannot take its budgets away, and must not lock the person out.
    if (isUnstarted) return hasBudgetVariable(variables) && profileOf(ctx) === 'headless'
    return hasBudgetVariable(variables) || hasStoredBudget(variables, cwd)
  }

  /**
   * @param {boolean} isUnstarted
   * @returns {Reply}
   */
  #stop(isUnstarted) {
    const { runner } = this.host
    const neverStarted = isUnstarted && this.isSet === undefined
    const reason = say(runner.variables(), neverStarted ? 'missingWithBudget' : 'silentWithBudget')
    this.host.saidMissing ||= neverStarted
    return { continue: false, retry: true, stopReason: reason, systemMessage: reason }
  }
}
