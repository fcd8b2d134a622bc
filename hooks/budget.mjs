// Reports spending, and sees to it that no request goes out unchecked while a budget is set.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve, sep } from 'node:path'
import { attemptNow } from './attempt.mjs'
import { profileOf } from './features.mjs'
import { isSet } from './variables.mjs'
import { say } from './words.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */
/** @typedef {import('./variables.mjs').Variables} Variables */

// While te does not answer, older ones are left to the fold.
const MOST_UNREPORTED = 500
const MORE_TRIES = 3
const BUDGET_VARIABLE = /^TE_BUDGET_/i

/**
 * The request that a record bills, if any.
 * @param {any} session
 * @param {import('./history.mjs').LogRecord} record
 */
export function requestIn(session, { type, seq, time, data }) {
  const place = { session_id: session.header.id, seq, time }
  if (type === 'web/deepseek-search-llm-request') {
    return { ...place, provider: 'deepseek-official', model: data.body.model, search: true }
  }
  if (!['assistant/message', 'assistant/attempt', 'compaction/summary'].includes(type)) return undefined
  const usage = data.usage ?? data.stream?.findLast((/** @type {any} */ { chunk }) => chunk?.usage)?.chunk.usage
  if (!usage) return undefined
  const { provider, model } = data.model ? data : (data.message?.source ?? session.requestHeader().config)
  return { ...place, provider, model, usage }
}

/**
 * te keeps a list of where budgets are set, for the times when it cannot be asked.
 * @param {Variables} variables
 * @param {string} cwd
 */
function isListed(variables, cwd) {
  const folder = (/** @type {string | undefined} */ path) => path?.trim().replace(/^~(?=$|[\\/])/, homedir())
  const home = folder(variables.DSH_HOME) || resolve(homedir(), '.dsh')
  const list = resolve(home, folder(variables.TE_HOME) || 'te', 'budgeted.json')
  const { everywhere, checkouts } = JSON.parse(readFileSync(list, 'utf8')).body
  return everywhere === true || Object.keys(checkouts).some((root) => (cwd + sep).startsWith(root + sep))
}

/** What a top-level session and its subagents share. */
export class Budget {
  /** @type {object[]} The requests that te has not counted yet. */
  unreported = []
  /** @type {boolean | undefined} What te said last. */
  #isSet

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
    this.unreported = this.unreported.filter((request) => !counted.includes(request))
  }

  /**
   * Asks until te has checked the request. If it cannot, and a budget is set, the answer is a stop.
   * @param {(isPatient: boolean) => Promise<Reply>} ask
   * @param {string} cwd
   * @returns {Promise<Reply>}
   */
  async check(ask, cwd) {
    const { runner } = this.host
    let reply = await ask(false)
    for (let tries = 0; ; tries++) {
      const isAnswer = typeof reply.budgeted === 'boolean'
      if (isAnswer) this.#isSet = reply.budgeted === true
      const isLast = tries === MORE_TRIES || (tries > 0 && runner.ending === 'timedOut')
      if (isAnswer && (reply.retry !== true || isLast)) return reply
      if (!this.#mayBeSet(cwd)) return {}
      if (isLast) return this.#stop()
      reply = await ask(true)
    }
  }

  /** @param {string} cwd */
  #mayBeSet(cwd) {
    const { ctx, runner } = this.host
    const variables = runner.variables()
    if (this.#isSet !== undefined) return this.#isSet
    if (isSet(variables, /^TE_DISABLE$/i)) return false
    // A te that was deleted cannot take its budgets away, and must not lock the person out.
    if (runner.ending === 'unstarted') return isSet(variables, BUDGET_VARIABLE) && profileOf(ctx) === 'headless'
    return isSet(variables, BUDGET_VARIABLE) || attemptNow(() => isListed(variables, cwd)) === true
  }

  /** @returns {Reply} */
  #stop() {
    const { runner } = this.host
    const neverStarted = runner.ending === 'unstarted' && this.#isSet === undefined
    const reason = say(runner.variables(), neverStarted ? 'missingWithBudget' : 'silentWithBudget')
    this.host.saidMissing ||= neverStarted
    return { continue: false, stopReason: reason, systemMessage: reason }
  }
}
