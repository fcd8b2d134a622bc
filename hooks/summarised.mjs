// Describes a session's past to te, for the note after a summary.
import { attemptNow } from './attempt.mjs'
import { attachmentsOf, firstOwnRecord, hasNote, recordsOf, textsOf } from './history.mjs'

/** @typedef {import('./history.mjs').LogRecord} LogRecord */

// These keep an event far below te's limit, whatever the session holds.
const LONGEST_TEXT = 16 * 1024
const LONGEST_ARGUMENT = 4000
const LONGEST_QUESTION = 1500
const MOST_CHARACTERS = 1 << 20
const TOOLS_THAT_ASK = ['ask_user_question', 'exit_plan_mode']

/**
 * Keeps both ends, since an instruction often follows what was pasted.
 * @param {string} text
 */
const clipped = (text) =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT / 2)}\n${text.slice(-LONGEST_TEXT / 2)}` : text

/**
 * An answer to a question is JSON, and must stay so.
 * @param {string} text
 */
function clippedAnswer(text) {
  const clip = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === 'string' ? clipped(value) : value
  return attemptNow(() => JSON.stringify(JSON.parse(text, clip))) ?? clipped(text)
}

/**
 * The newest items that fit.
 * @template T
 * @param {T[]} items
 */
function fitting(items) {
  let room = MOST_CHARACTERS
  const fits = (/** @type {T} */ item) => {
    room -= JSON.stringify(item).length
    return room >= 0
  }
  return items.toReversed().filter(fits).reverse()
}

/**
 * Each kind has its own room, so that DSH's long notes crowd out no prompt, and edits no answer.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} kindOf
 */
function fittingByKind(items, kindOf) {
  const kinds = [...new Set(items.map(kindOf))]
  const kept = new Set(kinds.flatMap((kind) => fitting(items.filter((item) => kindOf(item) === kind))))
  return items.filter((item) => kept.has(item))
}

/**
 * @param {any} block
 * @returns {object} A call's arguments, with no whole files in them.
 */
function argumentsOf(block) {
  const clip = (/** @type {string} */ key, /** @type {unknown} */ value) => {
    if (typeof value !== 'string') return value
    if (block.name === 'apply_patch') return value.match(/^\*\*\* .*/gm)?.join('\n')
    return key === 'command' || key === 'plan' ? clipped(value) : value.slice(0, LONGEST_ARGUMENT)
  }
  const text = typeof block.arguments === 'string' ? block.arguments : JSON.stringify(block.arguments)
  return attemptNow(() => JSON.parse(text, clip)) ?? {}
}

/**
 * @param {any} ctx
 * @param {any} message
 */
function describeMessage(ctx, { source, content }) {
  const text = textsOf(content).join('\n')
  const { kind, senderSessionId: sender, name } = source ?? {}
  const attachments = attachmentsOf(ctx, content)
  const clip = kind === 'user-question-reply' ? clippedAnswer : clipped
  return { kind, sender, name, text: clip(text), is_cut: text.length > LONGEST_TEXT, attachments }
}

/**
 * @param {number} record
 * @param {any} call
 * @param {any} result
 * @param {any} meta
 */
function describeCall(record, call, result, meta) {
  const response = textsOf(result.content).join('\n')
  return {
    record,
    tool_name: call.name,
    tool_input: argumentsOf(call),
    tool_response: TOOLS_THAT_ASK.includes(call.name) ? clippedAnswer(response) : response.slice(-200),
    tool_cwd: typeof meta?.cwd === 'string' ? meta.cwd : undefined,
    is_error: result.isError === true,
  }
}

/**
 * The `summarised` field of SessionStart.
 * @param {any} ctx
 * @param {any} session
 * @param {any[]} incoming The messages that the step at hand is about to add.
 * @param {Set<string>} stopped The messages whose step was stopped before it began. The log has them in a later turn.
 */
export function describeSummarised(ctx, session, incoming, stopped) {
  /** @type {{ kind: string, ending: string }[]} */
  const messages = []
  const calls = []
  /** @type {Map<string, object>} */
  const made = new Map()
  const ownFrom = firstOwnRecord(session)
  let turnFrom = 0
  let said = ''
  let isAnswered = false
  let todos = []
  for (const { type, seq: id, data, surfaceOp } of recordsOf(session)) {
    // A prompt that a budget held was not taken back. It belongs to the turn that sends it.
    const wasHeld = !isAnswered && data?.reason?.reason?.kind === 'hook'
    if (type === 'turn/end' && !wasHeld) {
      for (const message of messages.slice(turnFrom)) {
        if (message.ending === 'open') message.ending = data.reason?.kind
      }
      turnFrom = messages.length
    }
    if (type === 'todo/write') todos = data.todos
    if (type === 'tool/ptc-dispatch') calls.push(describeCall(id, data, data, data.meta))
    if (surfaceOp !== 'append') continue
    if (type === 'user/message' && data.source?.kind !== 'te') {
      const place = {
        id,
        is_inherited: id < ownFrom,
        ending: stopped.has(data.id) ? 'aborted' : 'open',
        after: said.slice(-LONGEST_QUESTION) || undefined,
      }
      messages.push({ ...describeMessage(ctx, data), ...place })
      if (['user', 'im'].includes(data.source?.kind)) {
        said = ''
        isAnswered = false
      }
    } else if (type === 'assistant/message') {
      isAnswered = true
      said = textsOf(data.message.content).join('\n').trim()
      for (const block of data.message.content) made.set(block.id, block)
    } else if (type === 'tool/result' && made.has(data.message.toolCallId)) {
      calls.push(describeCall(id, made.get(data.message.toolCallId), data.message, data.meta))
    }
  }
  return {
    messages: fittingByKind(messages, ({ kind }) => kind),
    calls: fittingByKind(calls, ({ tool_name }) => [...TOOLS_THAT_ASK, 'skill', 'edit', 'write'].indexOf(tool_name)),
    todos: fitting(todos),
    incoming: incoming.map(({ source }) => ({ kind: source?.kind, sender: source?.senderSessionId })),
    has_note: hasNote(session),
  }
}
