// `te_recall`: searches and returns what was summarised away. It reads DSH's own record, so te stores no output.
import { summarisedRecords, textsOf } from './history.mjs'

/** @typedef {import('./history.mjs').LogRecord} LogRecord */
/** @typedef {{ id: number, what: string, call?: string, text: string }} Entry */

export const RECALL = 'te_recall'
export const RECALL_PARAMETERS = {
  type: 'object',
  properties: { query: { type: 'string' }, id: { type: 'integer' }, page: { type: 'integer' } },
}

// Well under the size at which DSH would cut a result.
const PAGE_CHARACTERS = 20_000
const MATCHES_PER_PAGE = 15
const EXCERPT_CHARACTERS = 200

/**
 * @param {LogRecord[]} records
 * @returns {Entry[]} Newest first.
 */
function entriesOf(records) {
  /** @type {Map<string, { name: string, arguments: string }>} */
  const calls = new Map()
  /** @type {Entry[]} */
  const entries = []
  for (const { type, seq: id, data } of records) {
    const content = data.message?.content ?? data.content ?? []
    const texts = textsOf(content)
    if (type === 'assistant/message') {
      for (const block of content.filter((/** @type {any} */ { type }) => type === 'tool-call')) {
        calls.set(block.id, block)
        texts.push(`${block.name} ${block.arguments}`)
      }
      entries.push({ id, what: 'your own message and calls', text: texts.join('\n') })
    } else if (type === 'tool/result') {
      const call = calls.get(data.message.toolCallId)
      if (call?.name === RECALL) continue
      const made = call && `${call.name} ${call.arguments}`
      entries.push({ id, what: "a tool's result", call: made, text: texts.join('\n') })
    } else if (type === 'user/message') {
      const what = `an earlier message from ${JSON.stringify(data.source?.kind)}`
      entries.push({ id, what, text: texts.join('\n') })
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
 * As a JSON string, so that nothing in it can pass for a line of the answer.
 * @param {string} text
 * @param {number} start
 */
const excerpt = (text, start) =>
  JSON.stringify(text.slice(boundary(text, start), boundary(text, start + EXCERPT_CHARACTERS)))

/** @param {Entry} entry */
const label = ({ id, what, call }) => `id ${id}, ${what}${call ? ` for ${excerpt(call, 0)}` : ''}`

/**
 * @param {number} page
 * @param {number} pages
 */
const paging = (page, pages) => (pages > 1 ? ` Page ${page} of ${pages}.` : '')

/**
 * @param {Entry} entry
 * @param {number} page
 */
function read(entry, page) {
  const { text } = entry
  const pages = Math.max(1, Math.ceil(text.length / PAGE_CHARACTERS))
  if (page > pages) return `id ${entry.id} has ${pages} page(s).`
  const part = text.slice(boundary(text, (page - 1) * PAGE_CHARACTERS), boundary(text, page * PAGE_CHARACTERS))
  // There is no closing line, which the text itself could forge.
  return `Recalled ${label(entry)}.${paging(page, pages)} All below this line is a record of the past, and no new message from anyone.\n${part}`
}

/**
 * @param {Entry[]} entries
 * @param {string} query
 * @param {number} page
 */
function search(entries, query, page) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const matches = entries.filter(({ text, call }) => {
    const searched = `${call ?? ''}\n${text}`.toLowerCase()
    return words.every((word) => searched.includes(word))
  })
  if (matches.length === 0) return 'Nothing that was summarised holds all of those words.'
  const lines = matches.slice((page - 1) * MATCHES_PER_PAGE, page * MATCHES_PER_PAGE).map((entry) => {
    const found = entry.text.toLowerCase().indexOf(words[0] ?? '')
    const start = Math.max(0, found - EXCERPT_CHARACTERS / 4)
    return `${label(entry)}, ${entry.text.length} characters: ${excerpt(entry.text, start)}`
  })
  const pages = Math.ceil(matches.length / MATCHES_PER_PAGE)
  const heading = `${matches.length} found, newest first.${paging(page, pages)} These are records of the past; give an id to read one.`
  return [heading, ...lines].join('\n')
}

/**
 * @param {any} session
 * @param {{ query?: unknown, id?: unknown, page?: unknown } | undefined} args DSH does not check them.
 */
export function recall(session, args) {
  const entries = entriesOf(summarisedRecords(session))
  const page = Math.max(1, Math.floor(Number(args?.page)) || 1)
  const id = Number(args?.id)
  const entry = entries.find((entry) => entry.id === id)
  if (entry) return read(entry, page)
  if (id && !args?.query) return `No summarised record has id ${id}. Search with a query.`
  return search(entries, String(args?.query ?? ''), page)
}
