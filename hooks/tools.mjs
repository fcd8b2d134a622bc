// Hides tools from one agent, and shows them again.
import { asNames, asText } from './runner.mjs'

/** @typedef {{ name: string, description: string, parameters: object }} Schema */

const WAY_BACK = 'te_tools'
const WAY_BACK_PARAMETERS = { type: 'object', properties: { group: { type: 'string' } }, required: ['group'] }

/**
 * What the session's last request offered, read from DSH's own log, so that it holds without `te`.
 * @param {any} session
 * @returns {{ names: string[], wayBack?: Schema, system: string } | undefined}
 */
function lastRequest(session) {
  const header = session.requestHeader?.()
  if (!header) return undefined
  /** @type {Schema[]} */
  const sent = header.tools ?? []
  /** @type {{ role: string, content: { text?: string }[] }[]} */
  const messages = session.deriveMessages?.() ?? []
  const prompts = messages
    .filter(({ role }) => role === 'system')
    .map(({ content }) => content.map(({ text }) => text).join(''))
  const system = prompts.findLast(Boolean) ?? ''
  // In code mode the tools are declared in the system prompt, as members of one interface.
  const members = /\ninterface ToolArgsMap \{\n(.*?)\n\}/s.exec(system)?.[1] ?? ''
  const declared = [...members.matchAll(/^ {2}"?([\w-]+)"?:/gm)].map((match) => match[1])
  const description = new RegExp(`/\\*\\* (.*) \\*/\\n {2}${WAY_BACK}:`).exec(members)?.[1]
  const declaredWayBack = description ? { name: WAY_BACK, description, parameters: WAY_BACK_PARAMETERS } : undefined
  const wayBack = sent.find(({ name }) => name === WAY_BACK) ?? declaredWayBack
  return { names: [...sent.map(({ name }) => name), ...declared], wayBack, system }
}

export class Tools {
  /** @type {Map<string, (() => void) | undefined>} What shows each hidden tool again, once DSH knows it. */
  #lifts = new Map()
  /** @type {(section: { name: string, text: string }) => boolean} */
  #isBlank = () => false
  #unregister = () => {}
  /** They changed since the last step, so DSH may have collected the next step's too early. */
  hasChanged = false

  /** @param {any} agent */
  constructor(agent) {
    this.registry = agent.ctx?.tools
    /** @type {Schema[]} */
    this.catalog = this.registry?.schemas?.(agent) ?? []
    this.last = lastRequest(agent.session)
  }

  /** The fields of SessionStart that are about tools. */
  describe() {
    const tools = this.catalog.map((schema) => ({
      name: schema.name,
      bytes: Buffer.byteLength(JSON.stringify(schema)),
    }))
    return { tools, offered_tools: this.last?.names }
  }

  /**
   * @param {import('./runner.mjs').Reply} reply
   * @param {(group: string) => Promise<string>} onWanted
   */
  hide(reply, onWanted) {
    const { last } = this
    const description = asText(reply.wayBack)
    const schema = last ? last.wayBack : description && { name: WAY_BACK, description, parameters: WAY_BACK_PARAMETERS }
    if (!schema) return
    // If this throws, nothing is hidden: no session is ever left without a way back.
    this.#unregister = this.registry.register({
      name: schema.name,
      description: schema.description,
      parameters: schema.parameters,
      output: {
        schema: { type: 'string' },
        render: (/** @type {unknown} */ _, /** @type {string} */ text) => [{ type: 'text', text }],
      },
      execute: (/** @type {{ group?: unknown }} */ args) => onWanted(String(args?.group ?? '')),
    })
    this.hasChanged = true
    const absent = this.catalog.map(({ name }) => name).filter((name) => last && !last.names.includes(name))
    this.#lifts = new Map((asNames(reply.hideTools) ?? absent).map((name) => [name, undefined]))
    this.enforce()
    const sections = asNames(reply.hideSections)
    const system = last?.system
    if (sections) this.#isBlank = ({ name }) => sections.includes(name)
    else if (system)
      this.#isBlank = ({ name, text }) => /^(tool:|mcp)/.test(name) && !system.includes(text.trim().slice(0, 40))
  }

  /** A server that was down at the start brings its tools later, and only then can they be hidden. */
  enforce() {
    for (const [name, lift] of this.#lifts) {
      if (lift) continue
      try {
        // One at a time, because one unknown name would void a whole list.
        this.#lifts.set(name, this.registry.restrict({ deny: [name] }))
        this.hasChanged = true
      } catch {}
    }
  }

  get hidden() {
    return [...this.#lifts.keys()]
  }

  /** @param {string[]} names */
  show(names = this.hidden) {
    for (const name of names) {
      this.#lifts.get(name)?.()
      if (this.#lifts.delete(name)) this.hasChanged = true
    }
  }

  /**
   * A section stays out when its tool comes back, since a changed system prompt is sent again whole.
   * @param {{ sections: { name: string, text: string }[] }} assembly
   */
  withoutSections(assembly) {
    return { ...assembly, sections: assembly.sections.filter((section) => !this.#isBlank(section)) }
  }

  dispose() {
    this.show()
    this.#unregister()
  }
}
