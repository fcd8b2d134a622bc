// DSH's single-file build keeps its directory picker where only one other package can import it,
// and its window does not start without it. This has every import of it made from that package.
import { registerHooks } from 'node:module'

const PICKER = '@deepseek-ai/dsh-host-directory-picker'
const parentURL = `file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/${PICKER}-browse/lib/index.js`

registerHooks({
  resolve(name, context, next) {
    if (name !== PICKER) return next(name, context)
    return next(name, { ...context, parentURL })
  },
})

export function apply() {}
