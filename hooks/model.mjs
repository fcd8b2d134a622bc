// Makes one of te's own model calls over the session's route: no tools, and nothing in DSH's log.
import { attempt } from './attempt.mjs'

/**
 * @typedef {object} ModelCall
 * @property {number} id
 * @property {string} system
 * @property {string} prompt
 * @property {number} maxTokens
 * @property {number} timeoutMs
 * @property {string} [model]
 * @property {{ name: string, extraTokens: number }[]} efforts In order of preference.
 */

const LONGEST_ANSWER = 64 * 1024

/** @type {WeakSet<object>} Their options. Each is counted with its answer, and not on the wire. */
export const OWN_CALLS = new WeakSet()

/**
 * Many models refuse to be told not to reason.
 * @param {any} llm
 * @param {string} provider
 * @param {string} model
 * @param {ModelCall} call
 */
async function limitsFor(llm, provider, model, { efforts, maxTokens }) {
  const info = await attempt(() => llm.resolveModelInfo(provider, model))
  if (info && !info.reasoning) return { maxTokens }
  const isTaken = (/** @type {{ name: string }} */ { name }) =>
    !info || info.reasoning.efforts.some((/** @type {{ id: string }} */ { id }) => id === name)
  const effort = efforts.find(isTaken)
  const room = (effort ?? efforts[efforts.length - 1]).extraTokens
  return { ...(effort && { reasoningEffort: effort.name }), maxTokens: maxTokens + room }
}

/**
 * @param {any} llm DSH's model service.
 * @param {any} agent
 * @param {ModelCall} call
 * @param {AbortSignal} closing
 * @returns {Promise<object>} The fields of ModelAnswer.
 */
export async function callModel(llm, agent, call, closing) {
  let text = ''
  let finished = false
  let billed
  try {
    const route = agent.session.requestHeader?.()?.config ?? agent.options
    const model = call.model ?? route.model
    const options = {
      provider: route.provider,
      model,
      system: call.system,
      messages: [
        { id: `te-${call.id}`, role: 'user', content: [{ type: 'text', text: call.prompt }], source: { kind: 'te' } },
      ],
      ...(await limitsFor(llm, route.provider, model, call)),
      signal: AbortSignal.any([closing, AbortSignal.timeout(call.timeoutMs)]),
    }
    OWN_CALLS.add(options)
    for await (const chunk of llm.stream(options)) {
      if (chunk.type === 'text-delta' && text.length < LONGEST_ANSWER) text += chunk.text
      if (chunk.type === 'usage') billed = { provider: route.provider, model, usage: chunk.usage }
      if (chunk.type === 'finish') finished = chunk.reason?.kind === 'stop'
    }
  } catch {
    finished = false
  }
  return { call_id: call.id, answer: finished ? text : undefined, last_request: billed }
}
