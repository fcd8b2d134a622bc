// The least that the shim must know of the settings while te does not answer. te itself reads them all.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve, sep } from 'node:path'
import { attemptNow } from './attempt.mjs'

/** @typedef {import('./variables.mjs').Variables} Variables */
/** @typedef {{ everywhere?: boolean, checkouts?: object, language?: string }} Listed */

/**
 * What te wrote down for this.
 * @param {Variables} variables
 * @returns {Listed}
 */
function listed(variables) {
  const folder = (/** @type {string | undefined} */ path) => path?.trim() && path.replace(/^~(?=$|[\\/])/, homedir())
  const home = folder(variables.DSH_HOME) || resolve(homedir(), '.dsh')
  const list = resolve(home, folder(variables.TE_HOME) || 'te', 'budgeted.json')
  return attemptNow(() => JSON.parse(readFileSync(list, 'utf8')).body) ?? {}
}

/** @param {Variables} variables */
export const isDisabled = ({ TE_DISABLE = '' }) => !/^\s*(|off|false|no|0)\s*$/i.test(TE_DISABLE)

/**
 * However it is spelled, a budget has that word in its name and a digit in its value.
 * @param {Variables} variables
 */
export function hasBudgetVariable(variables) {
  return Object.entries(variables).some(([name, value]) => /^TE_.*BUDGET/.test(name) && /\p{Nd}/u.test(value ?? ''))
}

/**
 * @param {Variables} variables
 * @param {string} cwd
 */
export function hasStoredBudget(variables, cwd) {
  const { everywhere, checkouts } = listed(variables)
  return everywhere === true || Object.keys(checkouts ?? {}).some((root) => (cwd + sep).startsWith(root + sep))
}

/** @param {Variables} variables */
export function languageOf(variables) {
  const { TE_LANGUAGE, TE_WINDOW_LANGUAGE, LANGUAGE, LC_ALL, LC_MESSAGES, LANG } = variables
  const set = (TE_LANGUAGE || listed(variables).language || '').replace(/^auto$/i, '')
  const system = LANGUAGE || LC_ALL || LC_MESSAGES || LANG || Intl.DateTimeFormat().resolvedOptions().locale
  return set || TE_WINDOW_LANGUAGE || system
}
