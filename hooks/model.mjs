// Makes one of te's own model calls over the session's route: no tools, no reasoning, and nothing in DSH's log.

/** @typedef {{ id: number, system: string, prompt: string, maxTokens: number, timeoutMs: number, model?: string }} ModelCall */

const LONGEST_ANSWER = 64 * 1024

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
    const route = agent.session.requestHeader()?.config ?? agent.options
    const model = call.model ?? route.model
    const chunks = llm.stream({
      provider: route.provider,
      model,
      system: call.system,
      messages: [
        { id: `te-${call.id}`, role: 'user', content: [{ type: 'text', text: call.prompt }], source: { kind: 'te' } },
      ],
      reasoningEffort: 'off',
      maxTokens: call.maxTokens,
      signal: AbortSignal.any([closing, AbortSignal.timeout(call.timeoutMs)]),
    })
    for await (const chunk of chunks) {
      if (chunk.type === 'text-delta' && text.length < LONGEST_ANSWER) text += chunk.text
      if (chunk.type === 'usage') billed = { model, usage: chunk.usage }
      if (chunk.type === 'finish') finished = chunk.reason?.kind === 'stop'
    }
  } catch {
    finished = false
  }
  return { call_id: call.id, answer: finished ? text : undefined, last_request: billed }
}
