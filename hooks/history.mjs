// Reads a session's past from DSH's own record, so that it holds without te.
import { attemptNow } from './attempt.mjs'

/** @typedef {import('./features.mjs').Schema} Schema */
/** @typedef {{ type: string, text?: string }} Block */
/** @typedef {{ type: string, seq: number, time: number, data: any, surfaceOp?: unknown }} LogRecord */
/** @typedef {{ names: string[], system: string, description: (tool: string) => string | undefined }} LastRequest */

/** @param {Block[] | undefined} content */
export const textsOf = (content) => (content ?? []).filter(({ type }) => type === 'text').map(({ text }) => text ?? '')

/**
 * A message's images and files, each with where the model can read it.
 * @param {any} ctx
 * @param {any[] | undefined} content
 */
export function attachmentsOf(ctx, content = []) {
  const describe = (/** @type {any} */ { type, attachment }) => {
    const find = () => ctx.get('attachments')[type === 'image' ? 'imageHostPath' : 'fileHostPath'](attachment)
    const path = attemptNow(() => ctx.get('fs').processPathFromHostPath(find())) ?? attemptNow(find)
    return { is_image: type === 'image', name: attachment.name, path }
  }
  return content.filter(({ attachment }) => attachment).map(describe)
}

/**
 * Newer DSH writes changes to the prompt's sections, and older DSH the whole prompt each time.
 * @param {{ role: string, content: Block[], source?: any }[]} messages
 */
function systemPrompt(messages) {
  /** @type {Map<string, string>} */
  const sections = new Map()
  for (const { content, source } of messages.filter(({ role }) => role === 'system')) {
    const whole = source?.sections ? '' : textsOf(content).join('')
    if (whole || source?.reset) sections.clear()
    if (whole) sections.set('', whole)
    for (const { name, state, contentIndex } of source?.sections ?? []) {
      if (state === 'active') sections.set(name, content[contentIndex]?.text ?? '')
      else sections.delete(name)
    }
  }
  return [...sections.values()].join('\n\n')
}

/**
 * What the session's last request offered.
 * @param {any} session
 * @returns {LastRequest | undefined}
 */
export function lastRequest(session) {
  const header = session.requestHeader()
  if (!header) return undefined
  /** @type {Schema[]} */
  const sent = header.tools ?? []
  const system = systemPrompt(session.deriveMessages())
  // In code mode the tools are declared in the system prompt, as members of one interface.
  const members = /\ninterface ToolArgsMap \{\n(.*?)\n\}/s.exec(system)?.[1] ?? ''
  const declared = [...members.matchAll(/^ {2}"?([\w-]+)"?:/gm)].map((match) => match[1])
  return {
    names: [...sent.map(({ name }) => name), ...declared],
    system,
    description: (tool) =>
      sent.find(({ name }) => name === tool)?.description ??
      new RegExp(`/\\*\\* (.*) \\*/\\n {2}${tool}:`).exec(members)?.[1],
  }
}

/**
 * The records that the model sees now, in order.
 * @param {any} session
 * @returns {LogRecord[]}
 */
export const surfaceOf = (session) => session.surface.nodes.map((/** @type {number} */ seq) => session.eventAt(seq))

/**
 * @param {any} session
 * @returns {Generator<LogRecord>} Every record, oldest first.
 */
export function* recordsOf(session) {
  let seq = 0
  for (let record = session.eventAt(seq); record; record = session.eventAt(++seq)) yield record
}

/**
 * The records that the model saw once and sees no longer, oldest first, as they were first written.
 * @param {any} session
 * @returns {LogRecord[]}
 */
export function summarisedRecords(session) {
  /** @type {Set<number>} */
  const seen = new Set(session.surface.nodes)
  return [...recordsOf(session)].filter(({ seq, surfaceOp }) => surfaceOp === 'append' && !seen.has(seq))
}

/**
 * Whether the note of an earlier summary is still in the history.
 * @param {any} session
 */
export const hasNote = (session) =>
  surfaceOf(session).some(({ data }) => /^te: (compacted|summarised)$/.test(data.source?.summary ?? ''))

/**
 * @param {any} session
 * @returns {number} Where a fork's copied history ends, and 0 in any other session.
 */
export function firstOwnRecord(session) {
  if (!session.header.isSeeded) return 0
  for (let seq = session.surface.nodes.at(-1); seq >= 0; seq--) {
    const record = session.eventAt(seq)
    if (record?.type === 'session/end-seed' && record.data.inherited) return seq
  }
  return 0
}

/**
 * Whether neither a note nor a request has followed the latest summary.
 * @param {any} session
 */
export function wasJustCompacted(session) {
  const records = surfaceOf(session)
  const summary = records.findLast(({ data }) => data.source?.kind === 'compact-checkpoint')
  const isLater = (/** @type {LogRecord} */ { seq, type, data }) =>
    seq > (summary?.seq ?? 0) && (type === 'assistant/message' || data.source?.kind === 'te')
  return summary !== undefined && !records.some(isLater)
}

/**
 * Whether the history was compacted, and holds none of te's messages that carry facts.
 * @param {any} session
 */
export function hasLostFacts(session) {
  /** @type {{ kind?: string, summary?: string }[]} */
  const sources = session.deriveMessages().map((/** @type {any} */ { source }) => source ?? {})
  const isCompacted = sources.some(({ kind }) => kind === 'compact-checkpoint')
  return isCompacted && !sources.some(({ summary }) => /^te: (facts|compacted|summarised)$/.test(summary ?? ''))
}
