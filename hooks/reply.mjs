// What `te hook` answers. Nothing in it is trusted to have its type.
import { randomUUID } from 'node:crypto'

/**
 * @typedef {object} Reply
 * @property {{ additionalContext?: unknown, topic?: unknown }} [hookSpecificOutput]
 * @property {unknown} [systemMessage]
 * @property {unknown} [notices]
 * @property {unknown} [hideTools]
 * @property {unknown} [hideSections]
 * @property {unknown} [wayBack]
 * @property {unknown} [showTools]
 * @property {unknown} [recall]
 * @property {unknown} [compact]
 * @property {unknown} [keepSteps]
 * @property {unknown} [summaries]
 * @property {unknown} [askRoute]
 * @property {unknown} [route]
 * @property {unknown} [waitUntil]
 * @property {unknown} [repetition]
 * @property {unknown} [cut]
 * @property {unknown} [budgeted]
 * @property {unknown} [continue]
 * @property {unknown} [stopReason]
 * @property {unknown} [retry]
 * @property {unknown} [counted]
 * @property {unknown} [modelCalls]
 * @property {unknown} [closingLine]
 * @property {unknown} [acknowledged]
 * @property {import('./runner.mjs').Ending} [ending] How the hook ended, which the shim adds.
 */

/** @param {unknown} value */
export const asText = (value) => (typeof value === 'string' && value !== '' ? value : undefined)

/** @param {unknown} value */
export const asCount = (value) => (Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : undefined)

/**
 * @param {unknown} value
 * @returns {string[] | undefined}
 */
export const asNames = (value) => (Array.isArray(value) ? value.filter(asText) : undefined)

/**
 * @param {Reply | undefined} reply
 * @returns {string | undefined} Why the request may not be sent.
 */
export const stopIn = (reply) => (reply?.continue === false ? asText(reply.stopReason) : undefined)

/**
 * @param {Reply} reply
 * @returns {{ text: string, isPassing: boolean }[]} What the person is to be told.
 */
export function noticesIn({ notices, systemMessage }) {
  const rows = Array.isArray(notices) ? notices : [{ text: systemMessage }]
  return rows.filter((row) => asText(row?.text)).map(({ text, isPassing }) => ({ text, isPassing: isPassing === true }))
}

/**
 * The reply's text for the model, as DSH's messages.
 * @param {Reply} reply
 */
export function messagesIn({ hookSpecificOutput: output }) {
  const text = asText(output?.additionalContext)
  const source = { kind: 'te', form: 'notice', summary: `te: ${asText(output?.topic) ?? 'note'}` }
  return text ? [{ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }] : []
}
