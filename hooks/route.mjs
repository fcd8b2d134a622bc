// Tells te where a session's requests would go, and sends them where te says.
import { setTimeout as pause } from 'node:timers/promises'
import { attempt, attemptNow } from './attempt.mjs'
import { asNames, asText } from './reply.mjs'

/** @typedef {{ provider: string, model: string, effort?: string }} Route */

// A provider may ask its server which models it has.
const PATIENCE_MS = 3000

/**
 * @param {any} config DSH's.
 * @returns {Route | undefined}
 */
function routeOf(config) {
  const provider = asText(config?.provider)
  const model = asText(config?.model)
  return provider && model ? { provider, model, effort: asText(config.reasoningEffort) } : undefined
}

/**
 * @param {Route | undefined} one
 * @param {Route | undefined} other
 */
const hasSameModel = (one, other) => one?.provider === other?.provider && one?.model === other?.model

/** @param {Route} route */
const configOf = ({ provider, model, effort }) => ({ provider, model, ...(effort && { reasoningEffort: effort }) })

/**
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T | undefined>}
 */
const inTime = (work) => Promise.race([attempt(work), pause(PATIENCE_MS, undefined, { ref: false })])

/**
 * @param {any} llm
 * @param {Route} route
 * @param {string[]} others They must be listed, since an adapter describes any name that it is given.
 */
async function describeModels(llm, { provider, model }, others) {
  /** @type {{ id: string }[]} */
  const listed = (others.length > 0 && (await inTime(() => llm.listModels(provider)))) || []
  const names = [model, ...others.filter((name) => listed.some(({ id }) => id === name))]
  const describe = async (/** @type {string} */ name) => {
    const info = await inTime(() => llm.resolveModelInfo(provider, name))
    const efforts = info?.reasoning?.efforts.map((/** @type {{ id: string }} */ { id }) => id)
    return info ? [{ name, efforts }] : []
  }
  return (await Promise.all(names.map(describe))).flat()
}

/**
 * Newer DSH does not name a fork's parent, but they share their first message.
 * @param {any} session
 * @param {Iterable<import('./session.mjs').Session>} open
 * @returns {string | undefined} An open session that this one is a fork of, or has a parent in common with.
 */
export function findKin(session, open) {
  if (session.header.isSeeded !== true || session.header.parentSession) return undefined
  const firstOf = (/** @type {any} */ one) =>
    attemptNow(() => one.deriveMessages().find((/** @type {any} */ { role }) => role === 'user').id)
  const first = firstOf(session)
  const isKin = (/** @type {any} */ other) => other !== session && firstOf(other) === first
  return first && [...open].find(({ agent }) => isKin(agent.session))?.header.id
}

export class Router {
  /** @type {string[] | undefined} The models that te asked about, until it has been told. */
  #asked
  /** @type {{ from: Route, to: Route } | undefined} */
  #change
  #isRouted = false
  #isPicked = false
  #isSelecting = false
  /** Newer DSH fails a turn whose route is changed at its request. */
  #isFixedEarly = false
  /** @type {(() => void) | undefined} */
  #stopFiltering

  /** @param {import('./session.mjs').Session} session */
  constructor(session) {
    this.session = session
    this.agent = session.agent
    this.ctx = session.host.ctx
  }

  /** @typedef {(fields: object) => Promise<import('./reply.mjs').Reply>} Ask */

  /**
   * A subagent's route is known from its start, and newer DSH must be told before the first step.
   * @param {import('./reply.mjs').Reply} reply SessionStart's.
   * @param {Ask} ask
   */
  async start(reply, ask) {
    const { agent } = this
    this.#asked = asNames(reply.askRoute)
    this.#isRouted ||= this.#asked !== undefined
    const canSelect = typeof agent.model?.select === 'function'
    const isSubagent = this.session.header.origin === 'subagent'
    this.#isFixedEarly ||= canSelect
    // A pick can be older than this process.
    this.#isPicked ||= !canSelect && this.#hasUnusedPick()
    if (!this.#asked || !(canSelect || isSubagent)) return
    const usual = isSubagent ? routeOf(agent.options) : this.#savedDefault()
    await this.#settle(routeOf(attemptNow(() => agent.model.current())) ?? usual, ask)
    if (canSelect && this.#change) this.#select(this.#change.to)
  }

  #savedDefault() {
    return routeOf(attemptNow(() => this.ctx.get('agentDefaultModel').currentSelection()))
  }

  #hasUnusedPick() {
    const stateOf = () => this.ctx.get('sessionProjections').stateOf(this.agent.session, 'modelSelection')
    return Boolean(attemptNow(stateOf)?.pending)
  }

  /** Where te sends the requests, if not where DSH would. */
  get target() {
    return this.#isFixedEarly ? undefined : this.#change?.to
  }

  /** @param {Route} route */
  #select(route) {
    this.#isSelecting = true
    attemptNow(() => this.agent.model.select(configOf(route)))
    this.#isSelecting = false
    this.#change = undefined
  }

  /**
   * @param {Route | undefined} from
   * @param {Ask} ask
   */
  async #settle(from, ask) {
    const others = this.#asked ?? []
    this.#asked = undefined
    if (!from) return
    const { origin, parentSession } = this.session.header
    const parent = origin === 'subagent' ? this.session.host.sessions.get(parentSession) : undefined
    const reply = await ask({
      route: from,
      parent: routeOf(attemptNow(() => parent?.agent.session.requestHeader().config)),
      saved_default: origin === 'subagent' ? undefined : this.#savedDefault(),
      is_picked: this.#isPicked,
      models: await describeModels(this.ctx.get('llm'), from, others),
    })
    const { provider, model, effort } = Object(reply.route)
    const to = routeOf({ provider, model, reasoningEffort: effort })
    this.#change = to && !this.#isPicked ? { from, to } : undefined
  }

  /** The log has a `model/selection`. */
  notePick() {
    if (this.#isSelecting) return
    this.#isPicked = true
    this.#change = undefined
    this.#asked = undefined
    if (this.#isRouted) this.session.host.inBackground(() => this.session.send('Route', { is_picked: true }))
  }

  /** @param {object} step `agent/pre-step`'s. */
  noteStep(step) {
    this.#isFixedEarly ||= 'modelSelection' in step
  }

  /**
   * The system prompt names the model, so the route is settled here at the latest.
   * @param {any} assembly
   */
  async nameModelIn(assembly) {
    if (this.#isFixedEarly) return
    const { options } = this.agent
    const named = routeOf({ ...options, ...assembly.variables })
    if (this.#asked) {
      const saved = this.#savedDefault()
      const isDefault = hasSameModel(named, saved) && !options.reasoningEffort
      await this.#settle(isDefault ? saved : named, (fields) => this.session.send('Route', fields))
    }
    const { from, to } = this.#change ?? {}
    if (!to || !hasSameModel(named, from) || hasSameModel(from, to)) return
    assembly.variables = { ...assembly.variables, model: to.model }
    this.#stopFiltering ??= this.#filterSwitchNotices()
  }

  /**
   * A headless DSH would tell the model at every step that the session goes on with the default, which is false.
   * Its listener is prepended for each agent, so only a later one sees what it adds.
   */
  #filterSwitchNotices() {
    const filter = async (/** @type {any} */ { agent }, /** @type {() => Promise<any>} */ next) => {
      const decision = await next()
      if (agent !== this.agent || !this.#change || !Array.isArray(decision?.messages)) return decision
      const isTrue = (/** @type {any} */ message) => message?.source?.kind !== 'model-selection'
      return { ...decision, messages: decision.messages.filter(isTrue) }
    }
    return this.agent.ctx.on('agent/pre-step', filter, { prepend: true })
  }

  /**
   * Answers `agent/request`. A route other than the one that te was told of is somebody's choice.
   * @param {any} config
   */
  redirect(config) {
    const { target } = this
    const [route, from] = [routeOf(config), this.#change?.from]
    if (!target || !hasSameModel(route, from) || (route?.effort && route.effort !== from?.effort)) return config
    const { reasoningEffort: _, ...rest } = config
    return { ...rest, ...configOf(target) }
  }
}
