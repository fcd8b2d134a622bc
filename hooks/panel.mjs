// The panel's server half: one route behind DSH's login, which runs `te panel`. It adds nothing to a session's log.
import { attempt, attemptNow } from './attempt.mjs'
import { say } from './words.mjs'

/** @typedef {{ request: string, session: string, values: string[], language: string }} Order */
/** @typedef {{ queue: unknown, isRunning: boolean, until: number, answer: Promise<object> }} Kept */

const VIEWS = ['title', 'status', 'start', 'tab', 'plan']
const ACTIONS = ['forget', 'unforget', 'restore', 'unrestore', 'budget', 'currency', 'wait', 'step']
const TIMEOUT_MS = 60_000
// The client asks often. te is asked again when the session has moved on, or after this long.
const KEPT_RUNNING_MS = 2000
const KEPT_IDLE_MS = 30_000
/** @type {Record<string, number>} For those that read the logs even while a turn runs. */
const KEPT_COSTLY_MS = { tab: 5000, plan: KEPT_IDLE_MS }

/**
 * @param {any} body
 * @returns {Order | undefined}
 */
function orderIn({ request, session = '', values = [], language = '' }) {
  const isText = (/** @type {unknown} */ value) => typeof value === 'string' && value.length <= 1000
  const isValid = [...VIEWS, ...ACTIONS].includes(request) && [session, language, ...values].every(isText)
  return isValid ? { request, session, values, language } : undefined
}

/** @param {import('./session.mjs').Host} host */
const noAnswer = (host) => say(host.runner.variables(), 'noAnswer')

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
      return Response.json(answer ?? { text: noAnswer(host) })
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
      const { ending, stdout, stderr } = await this.#run(host, order, isRunning ? ['--running'] : [])
      return ending === 'answered' ? JSON.parse(stdout) : { text: stderr.trimEnd() || noAnswer(host) }
    }
    /** @type {Kept} */
    const fresh = { queue, isRunning, until: Infinity, answer: read().catch(() => ({ text: noAnswer(host) })) }
    void fresh.answer.then((view) => {
      const usually = isRunning ? (KEPT_COSTLY_MS[order.request] ?? KEPT_RUNNING_MS) : KEPT_IDLE_MS
      fresh.until = performance.now() + ('format' in view ? usually : KEPT_RUNNING_MS)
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
    const text = (stdout + stderr).trimEnd() || noAnswer(host)
    return { isDone: ending === 'answered', text }
  }

  /**
   * @param {import('./session.mjs').Host} host
   * @param {Order} order
   * @param {string[]} flags
   */
  #run(host, { request, session, values, language }, flags) {
    if (language && language !== this.language) {
      this.language = language
      attemptNow(() => host.person.describeAgain())
    }
    const cwd = host.sessions.get(session)?.header.cwd
    const place = [`--session=${session}`, ...(cwd ? [`--cwd=${cwd}`] : [])]
    return host.runner.run(['panel', ...place, ...flags, '--', request, ...values], '', TIMEOUT_MS)
  }
}
