// Works DSH's web profile without a browser: one JSON order per line on stdin, one answer each on stdout.
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'
import { setTimeout as pause } from 'node:timers/promises'

export const inject = ['sessionController', 'agents', 'commands']

export function apply(ctx) {
  const { signal } = new AbortController()
  const controller = ctx.sessionController
  const printed = []
  ctx.on('session/event', (_session, { type, data }) => {
    if (type === 'command/done') printed.push(data.text)
  })

  // A subagent that ends wakes its parent, so quiet has to last a moment.
  async function quiet() {
    for (let calm = 0; calm < 6; calm = ctx.agents.list().every(({ status }) => status === 'idle') ? calm + 1 : 0)
      await pause(60)
  }

  const orders = {
    open: async ({ preset, session }) =>
      (await controller.create({ sessionId: session, cwd: process.cwd(), agentPreset: preset ?? undefined })).sessionId,
    workspace: () =>
      ctx
        .get('workspaceRegistry')
        .create(process.cwd())
        .then(() => null),
    agents: () => ctx.agents.list().map(({ session }) => session.header.id),
    fork: async ({ session }) => (await controller.fork({ sessionId: session })).sessionId,
    type: ({ session, text }) =>
      controller.prompt(
        { sessionId: session, requestId: randomUUID(), mode: 'queue', content: [{ type: 'text', text }] },
        signal,
      ),
    async prompt(order) {
      await orders.type(order)
      await quiet()
    },
    async until({ text }) {
      const deadline = AbortSignal.timeout(60_000)
      while (!printed.some((row) => row?.includes(text))) await pause(60, undefined, { signal: deadline })
    },
    select: ({ session, preset }) => ctx.get('agentPresets').select(ctx.agents.get(session), preset),
    pick: ({ session, model, effort }) =>
      controller.selectModel({ sessionId: session, provider: 'deepseek-official', model, reasoningEffort: effort }),
    picker({ session }) {
      const { pending, lastUsed } = ctx
        .get('sessionProjections')
        .stateOf(ctx.agents.get(session).session, 'modelSelection')
      return { shown: pending ?? lastUsed, saved: ctx.get('agentDefaultModel').currentSelection() }
    },
    // As DSH's scheduler delivers one, without the wait for its time.
    async remind({ session, text }) {
      const content = [{ type: 'text', text }]
      ctx.agents.get(session).followup({ id: randomUUID(), role: 'user', content, source: { kind: 'schedule' } })
      await quiet()
    },
    async command({ session, text }) {
      const { result } = await ctx.commands.execute(ctx.agents.get(session), text, [], signal)
      await quiet()
      return result
    },
    printed: () => printed.splice(0),
  }

  async function obey() {
    await ctx.get('loader').await()
    for await (const line of createInterface({ input: process.stdin })) {
      const order = JSON.parse(line)
      console.log(`answer ${JSON.stringify((await orders[order.name](order)) ?? null)}`)
    }
  }

  obey()
    .catch(console.error)
    .then(() => ctx.get('appExit')(0))
}
