// The panel's server half: one route behind DSH's login, which runs `te panel`. It adds nothing to a session's log.
import { attempt, attemptNow } from './attempt.mjs'
import { say } from './words.mjs'

/** @typedef {{ request: string, session: string, values: string[], language: string }} Order */
/** @typedef {{ queue: unknown, isRunning: boolean, until: number, answer: Promise<object> }} Kept */

const VIEWS = ['title', 'status', 'tab']
const ACTIONS = ['forget', 'unforget', 'restore', 'hide', 'budget', 'wait']
const TIMEOUT_MS = 60_000
// The client asks often. te is asked again when the session has moved on, or after this long.
const KEPT_RUNNING_MS = 2000
const KEPT_TAB_MS = 5000
const KEPT_IDLE_MS = 30_000

/**
 * @param {any} body
 * @returns {Order | undefined}
 */
function orderIn({ request, session = '', values = [], language = '' }) {
  const isText = (/** @type {unknown} */ value) => typeof value === 'string' && value.length <= 1000
  const isValid = [...VIEWS, ...ACTIONS].includes(request) && [session, language, ...values].every(isText)
  return isValid ? { request, session, values, language } : undefined
}

export class Panel {
  /** @type {Map<string, Kept>} */
  #views = new Map()
  /** @type {string | undefined} That of the window that asked last. */
  language

  /** @param {import('./session.mjs').Host} host */
  serve(host) {
    const fetch = async (/** @type {Request} */ request) => {
      const order = await attempt(async () => orderIn(await request.json()))
      if (!order) return new Response(null, { status: 400 })
      const isView = VIEWS.includes(order.request)
      const answer = await attempt(() => (isView ? this.#view(host, order) : this.#act(host, order)))
      return Response.json(answer ?? {})
    }
    const route = { path: '/api/te.panel', methods: ['POST'], requestBody: 'buffered', fetch }
    const register = (/** @type {any} */ scope) => void attemptNow(() => scope.connection.fetch.register(route))
    host.ctx.inject(['connection'], register)
  }

  /** After a command, which may have changed anything. */
  forgetViews() {
    this.#views.clear()
  }

  /**
   * @param {import('./session.mjs').Host} host
   * @param {Order} order
   */
  #view(host, order) {
    const session = host.sessions.get(order.session)?.top
    const team = [...host.sessions.values()].filter(({ top }) => top === session)
    const isRunning = team.some(({ agent }) => agent.status !== 'idle')
    const queue = isRunning ? undefined : session?.queue
    for (const [key, { until }] of this.#views) if (until < performance.now()) this.#views.delete(key)
    const key = JSON.stringify(order)
    const kept = this.#views.get(key)
    if (kept && kept.queue === queue && kept.isRunning === isRunning) return kept.answer
    const read = async () => {
      await queue
      const readsLogs = order.request === 'tab' || !isRunning
      for (const { agent } of readsLogs ? team : []) await attempt(() => host.ctx.get('sessions').flush(agent.session))
      const { ending, stdout } = await this.#run(host, order, isRunning ? ['--running'] : [])
      return ending === 'answered' ? JSON.parse(stdout) : {}
    }
    /** @type {Kept} */
    const fresh = { queue, isRunning, until: Infinity, answer: read().catch(() => ({})) }
    void fresh.answer.then((view) => {
      const isLasting = !isRunning && 'format' in view
      const shortly = order.request === 'tab' ? KEPT_TAB_MS : KEPT_RUNNING_MS
      fresh.until = performance.now() + (isLasting ? KEPT_IDLE_MS : shortly)
    })
    this.#views.set(key, fresh)
    return fresh.answer
  }

  /**
   * @param {import('./session.mjs').Host} host
   * @param {Order} order
   */
  async #act(host, order) {
    const { ending, stdout, stderr } = await this.#run(host, order, [])
    this.forgetViews()
    host.sessions.get(order.session)?.top.stream.wake()
    const text = (stdout + stderr).trimEnd() || say(host.runner.variables(), 'noAnswer')
    return { isDone: ending === 'answered', text }
  }

  /**
   * @param {import('./session.mjs').Host} host
   * @param {Order} order
   * @param {string[]} flags
   */
  #run(host, { request, session, values, language }, flags) {
    this.language = language || this.language
    const cwd = host.sessions.get(session)?.header.cwd
    const place = [`--session=${session}`, ...(cwd ? [`--cwd=${cwd}`] : [])]
    return host.runner.run(['panel', ...place, ...flags, '--', request, ...values], '', TIMEOUT_MS)
  }
}
