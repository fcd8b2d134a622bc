// Changes what te's shim finds in the real DSH. DSH's own code still needs the old interfaces, and still gets them.

// Only the nearest caller counts, since DSH also runs its own code on the shim's behalf.
function isAskedByShim() {
  const limit = Error.stackTraceLimit
  Error.stackTraceLimit = 30
  const frames = new Error().stack.split('\n').slice(1)
  Error.stackTraceLimit = limit
  const caller = frames.find((frame) => /[\\/]/.test(frame) && !/reshape\.mjs|[\\/]cordis[\\/]/.test(frame))
  return /[\\/]te[\\/]hooks[\\/]/.test(caller ?? '')
}

const replaced = new WeakMap()

function replace(object, name, forShim) {
  let owner = object[Symbol.for('cordis.original')] ?? object
  const instance = owner
  while (owner && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner)
  owner ??= Object.getPrototypeOf(instance)
  const names = replaced.get(owner) ?? new Set()
  if (names.has(name)) return
  replaced.set(owner, names.add(name))
  const original = owner[name]
  Object.defineProperty(owner, name, {
    configurable: true,
    get: () => (isAskedByShim() ? forShim(original) : original),
  })
}

function inSections(message) {
  if (message.role !== 'system') return [message]
  const texts = message.content.flatMap(({ text }) => text.split('\n\n'))
  const active = (order) => ({ name: `part-${order}`, state: 'active', order, contentIndex: order })
  const content = [...texts, 'A section that does not last.'].map((text) => ({ type: 'text', text }))
  const retired = { name: `part-${texts.length}`, state: 'retired', noticeIndex: [0] }
  return [
    { ...message, content, source: { sections: [...content.keys()].map(active), reset: true } },
    { ...message, content: [{ type: 'text', text: 'One section is gone.' }], source: { sections: [retired] } },
  ]
}

function makeNewer(agent) {
  const { tools } = agent.ctx
  const { schemas } = tools
  replace(
    tools,
    'getAll',
    () => (agent) => schemas.call(agent.ctx.tools, agent).map((tool) => ({ ...tool, execute() {} })),
  )
  replace(tools, 'schemas', () => undefined)
  replace(agent.session, 'deriveMessages', (original) => {
    return function (...args) {
      return original.apply(this, args).flatMap(inSections)
    }
  })
}

// A step's tools are fixed before any plugin sees its prompt.
async function freezeTools(collected, _context, next) {
  const { tools } = collected
  delete collected.tools
  const assembly = await next()
  return { ...assembly, sections: [...assembly.sections], tools }
}

function remove(ctx, agent, name) {
  const [service, method] = name.split('.')
  const objects = { agent, session: agent.session, tools: agent.ctx.tools }
  if (method) return replace(objects[service] ?? ctx.get(service), method, () => undefined)
  replace(ctx.reflect, 'get', (original) => {
    return function (wanted, ...args) {
      return wanted === service ? undefined : original.call(this, wanted, ...args)
    }
  })
}

export function apply(ctx, { newer, without }) {
  let isFrozen = false
  const reshape = ({ agent }) => {
    if (without) return remove(ctx, agent, without)
    makeNewer(agent)
    if (newer && !isFrozen) ctx.on('system-prompt/assemble', freezeTools, { prepend: true })
    isFrozen = true
  }
  ctx.on('agent/created', (event) => void reshape(event), { prepend: true })
}
