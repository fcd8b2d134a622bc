// What this DSH offers, found by looking and never by its version. `te doctor` lists the answers.
import { attemptNow } from './attempt.mjs'

/** @typedef {{ name: string, description: string, parameters: object }} Schema */

/** @param {unknown} value */
const isFunction = (value) => typeof value === 'function'

/**
 * In the web profile each preset has its own.
 * @param {any} ctx
 * @param {any} agent
 */
export function compactionOf(ctx, agent) {
  return attemptNow(() => ctx.get('agentPresets')?.serviceFor(agent, 'compaction')) ?? ctx.get('compaction')
}

/**
 * @param {any} agent
 * @returns {Schema[]} Empty if DSH does not say.
 */
export function catalogOf(agent) {
  const list = (/** @type {string} */ method) => attemptNow(() => [...agent.ctx.tools[method](agent)])
  const tools = list('getAll') ?? list('schemas') ?? []
  return tools.map(({ name, description, parameters }) => ({ name, description, parameters }))
}

/**
 * Newer DSH fixes a step's tools before any plugin is awaited. Either sign of it is enough.
 * @param {any} agent
 */
export function takesLateTools(agent) {
  return attemptNow(() => !isFunction(agent.ctx.tools.getAll) && !isFunction(agent.model?.select)) ?? false
}

/** @param {any} engine */
function isStockCompaction(engine) {
  const { auto, summarizationModel } = engine.config
  return engine.constructor.name === 'BasicCompactionEngine' && auto !== false && !summarizationModel
}

/**
 * @param {any} ctx
 * @param {any} agent
 * @param {import('./tools.mjs').Tools} tools
 * @returns {string[]}
 */
export function featuresOf(ctx, agent, tools) {
  const { session } = agent
  const checks = {
    // Under newer code mode the list has `run_code` alone.
    tool_list: () => tools.catalog.some(({ name }) => name !== 'run_code'),
    tool_hiding: () => isFunction(agent.ctx.tools.restrict),
    tool_adding: () => isFunction(agent.ctx.tools.register),
    late_tools: () => tools.canChangeLate && isFunction(ctx.get('systemPrompt').assemble),
    last_request: () => isFunction(session.requestHeader) && isFunction(session.deriveMessages),
    records: () => isFunction(session.eventAt) && Array.isArray(session.surface.nodes),
    compact_region: () => isFunction(compactionOf(ctx, agent).compactRegion),
    compact_all: () => isFunction(compactionOf(ctx, agent).compactIfNeeded),
    stock_compaction: () => isStockCompaction(compactionOf(ctx, agent)),
    commands: () => isFunction(ctx.get('commands').register) && isFunction(ctx.get('commands').execute),
    model_calls: () => isFunction(ctx.get('llm').stream),
    model_info: () => isFunction(ctx.get('llm').resolveModelInfo),
    log_flush: () => isFunction(ctx.get('sessions').flush),
    log_path: () => isFunction(ctx.get('sessionPersistence').locate),
    stopping: () => isFunction(agent.cancel) && isFunction(agent.inject),
    retrying: () => String(Object.getPrototypeOf(agent).constructor).includes('agent/request-error'),
    tool_guard: () => isFunction(agent.ctx.tools.guard),
    profile: () => typeof ctx.get('profileContext').name === 'string',
    launch_environment: () => isFunction(ctx.get('launchEnvironment').getFrom),
  }
  return Object.entries(checks).flatMap(([name, check]) => (attemptNow(check) ? [name] : []))
}

/** @type {string | undefined} Kept, since DSH takes its services away before the last event is sent. */
let profile

/** @param {any} ctx */
export function profileOf(ctx) {
  profile ??= attemptNow(() => ctx.get('profileContext').name)
  return profile
}
