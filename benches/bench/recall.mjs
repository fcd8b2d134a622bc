// How well `te_recall` finds what later steps used, and how its time grows.
//
//     node benches/bench/recall.mjs [FOLDER]    FOLDER holds uncompressed DSH logs; by default sessions are made up
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { recall } from '../../hooks/recall.mjs'

const QUERIES_PER_KIND = 4
const KINDS = {
  name: /\b[A-Za-z]+(?:_[A-Za-z0-9]+|[A-Z][a-z0-9]+)+\b/g,
  path: /\b[\w.-]+(?:\/[\w.-]+)+\.[a-z]{1,4}\b/g,
  error: /\b\w*(?:Error|error|Exception):(?: [^\s"\\]+){3,5}/g,
}
const WORDS = 'cart total order price line item user value index count table query field state event queue'.split(' ')

let seed = 1
function random(below) {
  seed = (seed * 48271) % 2147483647
  return seed % below
}
const pick = (items) => items[random(items.length)]

function madeUp(steps) {
  const name = () => `${pick(WORDS)}_${pick(WORDS)}_${random(steps)}`
  const line = () => `${name()} = ${pick(WORDS)}(${pick(WORDS)}, ${pick(WORDS)})`
  const records = []
  const add = (type, message) => records.push({ type, seq: records.length, surfaceOp: 'append', data: { message } })
  const seen = []
  for (let step = 0; step < steps; step++) {
    const used = seen.length > 0 ? pick(seen) : ''
    const news = [name(), `src/${pick(WORDS)}/${name()}.py`, `ValueError: ${pick(WORDS)} has no ${name()}`]
    const lines = [...Array.from({ length: 60 }, line), ...news].sort(() => random(3) - 1)
    const call = {
      type: 'tool-call',
      id: `c${step}`,
      name: 'bash',
      arguments: JSON.stringify({ command: `rg '${used} '` }),
    }
    add('assistant/message', { content: [call] })
    add('tool/result', { toolCallId: call.id, content: [{ type: 'text', text: lines.join('\n') }] })
    seen.push(...news)
  }
  return records
}

function* logsIn(folder) {
  for (const path of readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.jsonl'))) {
    const lines = readFileSync(join(folder, path), 'utf8').trimEnd().split('\n')
    yield lines.slice(1).map((line) => JSON.parse(line))
  }
}

const summarised = (records) => ({ header: { cwd: '/' }, surface: { nodes: [] }, eventAt: (seq) => records[seq] })
const blocksOf = ({ data }) => data.message?.content ?? []
const argumentsOf = (block) => Object.values(JSON.parse(block.arguments)).join('\n')
const textOf = (record) =>
  blocksOf(record)
    .map((block) => block.text ?? argumentsOf(block))
    .join('\n')

/** The first half is summarised. A query is something from its results that the second half uses or meets again. */
function* queriesOf(records) {
  const half = records.length >> 1
  const results = records.slice(0, half).filter(({ type }) => type === 'tool/result')
  const past = results.map(textOf).join('\n')
  const words = past.match(/\b[a-z]{4,10}\b/g) ?? WORDS
  const later = (type) => records.slice(half).filter((record) => record.type === type)
  for (const [kind, pattern] of Object.entries(KINDS)) {
    const sources = [...later('assistant/message'), ...(kind === 'error' ? later('tool/result') : [])]
    const used = [...new Set(sources.flatMap((record) => textOf(record).match(pattern) ?? []))]
    const known = used.filter((text) => past.includes(text))
    for (let count = 0; count < Math.min(QUERIES_PER_KIND, known.length); count++) {
      const wanted = pick(known)
      const parts = wanted.split(' ')
      const off = parts.toSpliced(random(parts.length), parts.length > 1 ? 1 : 0, pick(words)).join(' ')
      yield { kind, wanted, query: wanted, session: summarised(records.slice(0, half)) }
      yield { kind: `${kind}, one word wrong`, wanted, query: off, session: summarised(records.slice(0, half)) }
    }
  }
}

/** Whether one of the first three hits shows it, or else one further call does. */
function reaches({ wanted, query, session }) {
  const hits = recall({}, session, { query }).split('\n').slice(1, 4)
  const readOn = (hit) => recall({}, session, { id: /^id (\d+)/.exec(hit)[1], at: / At (\d+) of/.exec(hit)[1] })
  const holder = hits.find((hit) => textOf(session.eventAt(Number(/^id (\d+)/.exec(hit)[1]))).includes(wanted))
  const isShown = hits.some((hit) => hit.includes(wanted))
  return [holder !== undefined, isShown || (holder !== undefined && readOn(holder).includes(wanted))]
}

const tally = new Map()
const sessions = process.argv[2] ? logsIn(process.argv[2]) : Array.from({ length: 30 }, () => madeUp(400))
for (const records of sessions) {
  for (const query of queriesOf(records)) {
    const [all, held, reached] = tally.get(query.kind) ?? [0, 0, 0]
    const [isHeld, isReached] = reaches(query)
    tally.set(query.kind, [all + 1, held + isHeld, reached + isReached])
  }
}
for (const [kind, [all, held, reached]] of [...tally].sort()) {
  const share = (count) => `${((100 * count) / all).toFixed(1)}%`
  console.log(
    `${kind}: ${all} queries, ${share(held)} in the first three hits, ${share(reached)} reached with one more call`,
  )
}

const [short, long] = [2000, 20_000].map((steps) => {
  const session = summarised(madeUp(steps))
  const times = [1, 2, 3].map(() => {
    const started = performance.now()
    recall({}, session, { query: 'ValueError: cart has no price_total_17' })
    return performance.now() - started
  })
  return times.sort((a, b) => a - b)[1]
})
console.log(`A search of 20,000 steps, to one of 2,000: ${(long / short).toFixed(1)} (${long.toFixed(0)} ms)`)
