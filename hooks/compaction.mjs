// Has DSH compact a session, and describes what a summary took away. te never writes the history itself.
import { attemptNow } from './attempt.mjs'
import { compactionOf } from './features.mjs'
import { summarisedRecords, surfaceOf, textsOf } from './history.mjs'
import { asCount } from './reply.mjs'

/** @typedef {import('./history.mjs').LogRecord} LogRecord */

// These keep an event far below te's limit, whatever the session holds.
const LONGEST_TEXT = 32 * 1024
const MOST_CHARACTERS = 1 << 20

/**
 * @param {any} ctx
 * @param {any} agent
 * @param {import('./reply.mjs').Reply} reply
 * @param {AbortSignal} signal
 */
export async function compact(ctx, agent, reply, signal) {
  const engine = compactionOf(ctx, agent)
  const keepSteps = asCount(reply.keepSteps)
  // The only trigger that compacts in the middle of a turn, whatever the size.
  if (!keepSteps) return engine.compactIfNeeded(agent, 'context-overflow', signal)
  const records = surfaceOf(agent.session)
  const answers = records.flatMap(({ type }, at) => (type === 'assistant/message' ? [at] : []))
  const first = records[0].type === 'system/message' ? 1 : 0
  // Ending just before an answer parts no call from its result.
  const last = (answers.at(-keepSteps) ?? 0) - 1
  if (last >= first) await engine.compactRegion(records[first].seq, records[last].seq, agent, signal)
}

/**
 * Keeps both ends, since an instruction often follows what was pasted.
 * @param {string} text
 */
const clipped = (text) =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT / 2)}\n${text.slice(-LONGEST_TEXT / 2)}` : text

/**
 * The newest items that fit, and the first.
 * @template T
 * @param {T[]} items
 */
function fitting(items) {
  let room = MOST_CHARACTERS
  const fits = (/** @type {T} */ item, /** @type {number} */ age) => {
    room -= JSON.stringify(item).length
    return room >= 0 || age === items.length - 1
  }
  return items.toReversed().filter(fits).reverse()
}

/**
 * @param {any} block
 * @returns {object} A call's arguments, with no whole files in them.
 */
function argumentsOf(block) {
  const clip = (/** @type {string} */ key, /** @type {unknown} */ value) =>
    typeof value === 'string' && !['input', 'code'].includes(key) ? value.slice(0, 2000) : value
  const text = typeof block.arguments === 'string' ? block.arguments : JSON.stringify(block.arguments)
  return attemptNow(() => JSON.parse(text, clip)) ?? {}
}

/**
 * The calls that a program made in code mode lie between its own call and its result.
 * @param {any} session
 * @param {number} from
 * @param {number} to
 */
function nestedCalls(session, from, to) {
  const calls = []
  for (let seq = from; seq < to; seq++) {
    const { type, data } = session.eventAt(seq)
    if (type === 'tool/ptc-dispatch') calls.push({ block: data, result: data })
  }
  return calls
}

/**
 * The `summarised` field of SessionStart.
 * @param {any} session
 */
export function describeSummarised(session) {
  /** @type {{ id: number, kind: string, sender?: string, name?: string, text: string, is_cut: boolean }[]} */
  const messages = []
  const calls = []
  /** @type {Map<string, { block: any, seq: number }>} */
  const open = new Map()
  for (const { type, seq: id, data } of summarisedRecords(session)) {
    if (type === 'user/message') {
      const text = textsOf(data.content).join('\n')
      const { kind, senderSessionId: sender, name } = data.source ?? {}
      messages.push({ id, kind, sender, name, text: clipped(text), is_cut: text.length > LONGEST_TEXT })
    } else if (type === 'assistant/message') {
      for (const block of data.message.content) open.set(block.id, { block, seq: id })
    } else if (type === 'tool/result') {
      const call = open.get(data.message.toolCallId)
      if (!call) continue
      const isProgram = call.block.name === 'run_code'
      const made = isProgram ? nestedCalls(session, call.seq, id) : [{ block: call.block, result: data.message }]
      for (const { block, result } of made) {
        const response = textsOf(result.content).join('\n')
        calls.push({
          record: id,
          tool_name: block.name,
          tool_input: argumentsOf(block),
          tool_response: block.name === 'ask_user_question' ? clipped(response) : response.slice(-200),
          is_error: result.isError === true,
        })
      }
    }
  }
  // Each kind of message has its own room, so that DSH's long notes crowd out no prompt.
  const kinds = [...new Set(messages.map(({ kind }) => kind))]
  const kept = kinds.flatMap((kind) => fitting(messages.filter((message) => message.kind === kind)))
  return { messages: kept.sort((a, b) => a.id - b.id), calls: fitting(calls) }
}
