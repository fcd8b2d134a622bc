// The environment that te is given: the user's own variables, and none from a checkout.
import { readFileSync } from 'node:fs'
import { parseEnv } from 'node:util'
import { attemptNow } from './attempt.mjs'

/** @typedef {Record<string, string | undefined>} Variables */

// An allow-list, because DSH's environment holds API keys.
const PASSED =
  /^(TE_\w+|DSH_HOME|HOME|USERPROFILE|PATH|PATHEXT|SYSTEMROOT|TZ|TMPDIR|TEMP|TMP|GIT_CEILING_DIRECTORIES|LANG|LANGUAGE|LC_ALL|LC_MESSAGES|CI)$/i
// DSH's launch environment, and the `.env` in its home.
const OWN_LAYERS = ['process', 'user-env']

/**
 * DSH copies the `.env` of the folder that it starts in into its own environment.
 * @param {any} ctx
 * @returns {Variables}
 */
export function usersVariables(ctx) {
  const layers = attemptNow(() => ctx.get('launchEnvironment'))
  const hasLayers = typeof layers?.getFrom === 'function'
  const checkout = hasLayers ? {} : (attemptNow(() => parseEnv(readFileSync('.env', 'utf8'))) ?? {})
  /** @type {Variables} */
  const variables = {}
  for (const [name, value] of Object.entries(process.env)) {
    if (!PASSED.test(name) || Reflect.get(checkout, name) === value) continue
    const isFromCheckout = hasLayers && layers.getFrom(name, ['project-env'])
    const own = isFromCheckout ? layers.getFrom(name, OWN_LAYERS)?.value : value
    // As in te, any letter case will do, and capitals win.
    const usual = /^TE_/i.test(name) ? name.toUpperCase() : name
    if (own !== undefined && (usual === name || !(usual in variables))) variables[usual] = own
  }
  return variables
}
