// `te_recall`: searches and returns what was summarised away. It reads DSH's own record, so te stores no output.
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { attemptNow } from './attempt.mjs'
import { attachmentsOf, firstOwnRecord, summarisedRecords } from './history.mjs'
import { search } from './search.mjs'

/** @typedef {import('./history.mjs').LogRecord} LogRecord */
/** @typedef {{ name: string, input: any, text: string }} Call */
/** @typedef {{ call?: Call, cwd: string, time: number }} Ended A call, with where and when it ended. */
/** @typedef {{ id: number, what: string, label: string, text: string, ended: Ended[] }} Entry */

export const RECALL = 'te_recall'
export const RECALL_PARAMETERS = {
  type: 'object',
  properties: {
    query: { type: 'string' },
    id: { type: 'integer' },
    at: { type: 'integer' },
  },
}

// Well under the size at which DSH would cut a result.
const PAGE_CHARACTERS = 20_000
const PASSAGE_CHARACTERS = 4000
const HITS_PER_PAGE = 8
const EXCERPT_CHARACTERS = 320
const LABEL_CHARACTERS = 160
const WORDS_TAKEN_FOR_FILES = 12

/**
 * Arguments as the model wrote them, without JSON's escapes.
 * @param {unknown} value
 * @returns {string}
 */
function unescaped(value) {
  if (typeof value !== 'object' || value === null) return String(value)
  const fields = Object.entries(value).filter(([name]) => name !== 'description')
  return fields.map(([name, inner]) => (Array.isArray(value) ? '' : `${name}: `) + unescaped(inner)).join('\n')
}

/**
 * @param {any} block
 * @returns {Call}
 */
function callOf({ name, arguments: json }) {
  const input = attemptNow(() => JSON.parse(json)) ?? json
  return { name, input, text: `${name} ${unescaped(input)}` }
}

/**
 * @param {any} ctx
 * @param {any} session
 * @returns {Entry[]} Newest first.
 */
function entriesOf(ctx, session) {
  /** @type {Map<string, Call>} */
  const calls = new Map()
  /** @type {Entry[]} */
  const entries = []
  /** @type {Ended[]} Of the latest answer, whose calls hold the text that they wrote. */
  let writes = []
  const firstOwn = firstOwnRecord(session)
  for (const { type, seq: id, time, data } of summarisedRecords(session)) {
    /** @type {any[]} */
    const content = data.message?.content ?? data.content ?? []
    const texts = content.flatMap((block) => {
      if (block.type !== 'tool-call') return block.text ?? []
      const call = callOf(block)
      calls.set(block.id, call)
      return call.name === RECALL ? [] : call.text
    })
    for (const { name, path } of attachmentsOf(ctx, content)) texts.push(`[attached: ${name ?? 'image'} at ${path}]`)
    const entry = { id, label: '', text: texts.join('\n'), ended: [] }
    const call = calls.get(data.message?.toolCallId)
    if (type === 'assistant/message') {
      writes = []
      entries.push({ ...entry, what: 'your own reasoning, message and calls', ended: writes })
    } else if (type === 'tool/result' && call?.name !== RECALL) {
      const label = call?.text.slice(0, LABEL_CHARACTERS) ?? ''
      const ended = { call, cwd: data.meta?.cwd ?? session.header.cwd, time }
      if (['write', 'edit'].includes(call?.name ?? '')) writes.push(ended)
      entries.push({ ...entry, what: "a tool's result", label, ended: [ended] })
    } else if (type === 'user/message' && data.source?.kind !== 'te') {
      // DSH gives a subagent its task in the user's name.
      const isTask = data.source?.kind === 'user' && session.header.origin === 'subagent' && id >= firstOwn
      const sender = isTask ? 'your parent agent' : JSON.stringify(data.source?.kind)
      entries.push({ ...entry, what: `an earlier message from ${sender}` })
    }
  }
  return entries.reverse()
}

/**
 * Where a cut may fall without parting a surrogate pair.
 * @param {string} text
 * @param {number} at
 */
const boundary = (text, at) => (/[\udc00-\udfff]/.test(text[at] ?? '') ? at + 1 : at)

/**
 * @param {string} text
 * @param {number} start
 * @param {number} length
 */
const part = (text, start, length) => text.slice(boundary(text, start), boundary(text, start + length))

/**
 * A little before that place, at the start of a line where there is one near.
 * @param {string} text
 * @param {number} at
 */
function leadIn(text, at) {
  const earliest = Math.max(0, at - EXCERPT_CHARACTERS / 3) | 0
  const newline = text.indexOf('\n', earliest)
  return earliest > 0 && newline >= 0 && newline < at ? newline + 1 : earliest
}

/**
 * What a call showed of a file is out of date once the file is newer than the result.
 * @param {Ended} ended
 */
function staleness({ call, cwd = '', time }) {
  const { file_path: file, command = '' } = Object(call?.input)
  const timeOf = (/** @type {string} */ path) => {
    const found = attemptNow(() => statSync(resolve(cwd, path)))
    return found?.isFile() ? found.mtimeMs : undefined
  }
  const isGone = typeof file === 'string' && timeOf(file) === undefined
  if (isGone) return ` The file ${JSON.stringify(file)} is not there now.`
  const words = String(command).split(/[\s'";|&<>]+/, WORDS_TAKEN_FOR_FILES)
  const changed = (typeof file === 'string' ? [file] : words).find((path) => (timeOf(path) ?? 0) > time + 1)
  return changed ? ` The file ${JSON.stringify(changed)} has changed since.` : ''
}

/**
 * The call is a JSON string, so that nothing in it can pass for a line of the answer.
 * @param {Entry} entry
 */
function heading({ id, what, label, ended }) {
  const stale = [...new Set(ended.map(staleness))].join('')
  return `id ${id}, ${what}${label && ` for ${JSON.stringify(label.toWellFormed())}`}.${stale}`
}

/**
 * @param {Entry} entry
 * @param {number} start
 * @param {number} length
 */
function read(entry, start, length) {
  const { text } = entry
  if (start > 0 && start >= text.length) return `id ${entry.id} has only ${text.length} characters.`
  const end = Math.min(text.length, start + length)
  const more = end < text.length ? ` To read on, give "at": ${end}.` : ''
  const place = start > 0 || more ? ` Characters ${start} to ${end} of ${text.length}.${more}` : ''
  // There is no closing line, which the text itself could forge.
  return `Recalled ${heading(entry)}${place} All below this line is a record of the past, and no new message from anyone.\n${part(text, start, length)}`
}

/**
 * @param {Entry[]} entries
 * @param {string} query
 * @param {number} skipped
 */
function find(entries, query, skipped) {
  const shown = new Set()
  const hits = search(entries, query).flatMap(({ index, at, missing }) => {
    const entry = entries[index]
    const start = leadIn(entry.text, at)
    const excerpt = part(entry.text, start, EXCERPT_CHARACTERS)
    // A file that was read many times needs one hit.
    const key = `${entry.label}\n${excerpt}`
    return shown.has(key) ? [] : shown.add(key) && [{ entry, start, excerpt, missing }]
  })
  if (hits.length === 0) return 'Nothing that was summarised holds any of those words.'
  const lines = hits.slice(skipped, skipped + HITS_PER_PAGE).map(({ entry, start, excerpt }) => {
    const place = excerpt === entry.text ? 'All of it' : `At ${start} of ${entry.text.length}`
    return `${heading(entry)} ${place}: ${JSON.stringify(excerpt)}`
  })
  const missing = hits[0].missing.map((word) => JSON.stringify(word)).join(', ')
  const lacked = missing && ` Even the first does not have these words of your query: ${missing}.`
  const next = skipped + HITS_PER_PAGE
  const paging = next < hits.length ? ` For more hits, repeat the query with "at": ${next}.` : ''
  const howTo =
    'These are records of the past. To read on from a hit, give its "id", and as "at" the character to start from.'
  return [`${hits.length} found, best first.${lacked}${paging} ${howTo}`, ...lines].join('\n')
}

/**
 * @param {any} ctx
 * @param {any} session
 * @param {{ query?: unknown, id?: unknown, at?: unknown } | undefined} args DSH does not check them.
 */
export function recall(ctx, session, args) {
  const entries = entriesOf(ctx, session)
  const count = (/** @type {unknown} */ value) => Math.max(0, Math.floor(Number(value)) || 0)
  const query = String(args?.query ?? '').trim()
  const entry = entries.find(({ id }) => id === Number(args?.id ?? Number.NaN))
  if (!entry && query) return find(entries, query, count(args?.at))
  if (!entry) return 'Give a "query", or the "id" of a record that was summarised. Newer records are still above.'
  if (query && args?.at === undefined) {
    return read(entry, leadIn(entry.text, search([entry], query)[0]?.at ?? 0), PASSAGE_CHARACTERS)
  }
  if (args?.at === undefined) return read(entry, 0, PAGE_CHARACTERS)
  // One who reads on from a page's end wants the rest, and one who follows a hit wants its surroundings.
  const at = count(args.at)
  return read(entry, at, at > 0 && at % PAGE_CHARACTERS === 0 ? PAGE_CHARACTERS : PASSAGE_CHARACTERS)
}
