// The DSH plugin: it reports events to te and applies the replies. It holds no policy.
// DSH does not isolate a plugin, so nothing here may throw, reject or hang.
import { isOwnCollection } from './assembly.mjs'
import { attempt, attemptNow } from './attempt.mjs'
import { findBinary } from './binary.mjs'
import { Calls } from './calls.mjs'
import { Headless } from './headless.mjs'
import { OWN_CALLS } from './model.mjs'
import { Panel } from './panel.mjs'
import { Person } from './person.mjs'
import { Runner } from './runner.mjs'
import { Session } from './session.mjs'
import { CUT } from './stream.mjs'
import { usersVariables } from './variables.mjs'

export const name = 'te'

// Installed both as a row and as a package, only one copy acts.
const CLAIM = Symbol.for('te.shim')

/**
 * @param {any} ctx
 * @param {{ bin?: string }} [config]
 */
export function apply(ctx, config) {
  if (Reflect.get(globalThis, CLAIM)) return
  const panel = new Panel()
  const runner = new Runner(
    () => findBinary(config),
    () => ({ ...usersVariables(ctx), TE_WINDOW_LANGUAGE: panel.language }),
  )
  const closing = new AbortController()
  /** @type {Set<Promise<unknown>>} */
  const background = new Set()
  /** @type {import('./session.mjs').Host} */
  const host = {
    ctx,
    runner,
    person: new Person(ctx, runner, (agent) => {
      panel.forgetViews()
      host.sessions.get(agent.session.header.id)?.stream.wake()
    }),
    headless: new Headless(ctx),
    sessions: new Map(),
    saidMissing: false,
    closing: closing.signal,
    inBackground(work) {
      /** @type {Promise<unknown>} */
      const done = attempt(work).then(() => background.delete(done))
      background.add(done)
    },
  }
  Reflect.set(globalThis, CLAIM, true)
  listen(host)
  attemptNow(() => panel.serve(host))
  ctx.effect(() => async () => {
    Reflect.set(globalThis, CLAIM, false)
    closing.abort()
    const sessions = [...host.sessions.values()]
    await Promise.all([...background, ...sessions.map((session) => attempt(() => session.finish('SessionEnd')))])
    // Last, since on a reload the next copy starts only now, and a step before that would get every tool.
    for (const session of sessions) void attempt(() => session.tools.dispose())
  })
}

/** @param {import('./session.mjs').Host} host */
function listen(host) {
  const { ctx, sessions } = host
  const calls = new Calls(host)
  let isTooOld = false

  /**
   * A session that was open before the shim loaded is taken up as a resumed one.
   * @param {any} agent
   * @returns {Session | undefined}
   */
  function sessionOf(agent, source = 'resume') {
    if (!agent || isTooOld) return undefined
    const known = sessions.get(agent.session.header.id)
    if (known?.agent === agent) return known
    const session = new Session(host, agent)
    sessions.set(session.header.id, session)
    session.start(source)
    return session
  }

  ctx.on('agent/created', async (/** @type {{ agent: any, source?: string }} */ { agent, source }) => {
    // Before 0.2, DSH gives no source and does not wait here.
    isTooOld ||= source === undefined
    await attempt(() => sessionOf(agent, source)?.queue)
  })

  ctx.on(
    'agent/inbox/claimed',
    (/** @type {any} */ event) => void attempt(() => sessionOf(event.agent)?.claim(event.message)),
  )

  ctx.on('session/event', (/** @type {any} */ session, /** @type {any} */ record) => {
    void attempt(() => sessions.get(session.header.id)?.observe(record))
  })

  ctx.on(
    'system-prompt/assemble',
    async (/** @type {any} */ collected, /** @type {any} */ context, /** @type {() => Promise<any>} */ next) => {
      if (isOwnCollection(collected, context)) return next()
      const session = attemptNow(() => sessionOf(context.agent))
      await session?.queue
      if (!session) return next()
      const assembly = await session.assembly.assemble(session.tools, collected, context, next)
      await attempt(() => session.router.nameModelIn(assembly))
      session.changes.assembly = assembly
      return assembly
    },
    { prepend: true },
  )

  ctx.on(
    'agent/pre-step',
    async (/** @type {any} */ step, /** @type {() => Promise<any>} */ next) => {
      const session = await attempt(() => sessionOf(step.agent))
      // DSH compacts in a later listener, and a spent budget must stop that request too.
      if ((await attempt(() => session?.beforeStep(step))) === false) return { kind: 'reject' }
      calls.noSession.refusal = undefined
      const decision = await next()
      const hasRequest = Array.isArray(decision?.messages) && (decision.messages.length > 0 || step.step > 1)
      const messages = hasRequest && (await attempt(() => session?.completeStep(decision.messages)))
      return messages && messages.length > decision.messages.length ? { ...decision, messages } : decision
    },
    { prepend: true },
  )

  ctx.on('agent/request', async (/** @type {any} */ event, /** @type {() => Promise<any>} */ next) => {
    const config = await next()
    const session = attemptNow(() => sessionOf(event.agent))
    if (session) session.stream.isDue = true
    return attemptNow(() => session?.router.redirect(config)) ?? config
  })

  ctx.on('llm/stream', (/** @type {any} */ options, /** @type {() => AsyncIterable<any>} */ next) => {
    const session = sessions.get(options?.sessionId)
    if (isTooOld || OWN_CALLS.has(options)) return next()
    const isSummary = options.purpose === 'compaction'
    if (!session || !(isSummary || (session.stream.isDue && !options.purpose))) return calls.around(options, next)
    const metered = () => session.meter.around(options, next, true)
    if (isSummary) return session.summaries.around(options, metered)
    attemptNow(() => session.changes.noteRequest(options))
    return session.stream.around(options, metered)
  })

  ctx.on(
    'agent/request-error',
    async (/** @type {any} */ event, /** @type {() => Promise<any>} */ next) =>
      event?.failure?.code === CUT ? { kind: 'retry' } : next(),
    { prepend: true },
  )

  ctx.on(
    'tools/post-execute',
    async (/** @type {any} */ exec, /** @type {any} */ result, /** @type {() => Promise<any>} */ next) => {
      const decision = await next()
      const added = await attempt(() => sessionOf(exec.agent)?.afterTool(exec, result))
      return added?.length
        ? { ...decision, additionalContexts: [...(decision?.additionalContexts ?? []), ...added] }
        : decision
    },
  )

  ctx.on('agent/status', (/** @type {{ agent: any, status: string }} */ { agent, status }) => {
    if (status !== 'idle') return
    host.inBackground(() => host.person.repeatAtIdle(agent))
    host.inBackground(() => sessions.get(agent.session.header.id)?.finish('Stop'))
  })

  ctx.on('agent/disposed', (/** @type {{ agent: any }} */ { agent }) => {
    host.inBackground(() => {
      const session = sessions.get(agent.session.header.id)
      if (session?.agent !== agent) return undefined
      sessions.delete(agent.session.header.id)
      return session?.finish('SessionEnd')
    })
  })
}
