// Times, inside DSH, the two places where each step waits for the shim.
import { writeFileSync } from 'node:fs'

export function apply(ctx, { file }) {
  const times = { afterTool: [], beforeRequest: [] }
  let stepEnded

  ctx.on(
    'tools/post-execute',
    async (_exec, _result, next) => {
      const started = performance.now()
      const decision = await next()
      times.afterTool.push(performance.now() - started)
      return decision
    },
    { prepend: true },
  )
  ctx.on('session/event', (_session, { type }) => {
    if (type === 'step/end') stepEnded = performance.now()
    if (type === 'step/start' && stepEnded) times.beforeRequest.push(performance.now() - stepEnded)
  })
  ctx.effect(() => () => writeFileSync(file, JSON.stringify(times)))
}
