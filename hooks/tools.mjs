// Hides tools from one agent and shows them again, and adds te's own.
import { attemptNow } from './attempt.mjs'
import { catalogOf, takesLateTools } from './features.mjs'
import { lastRequest } from './history.mjs'
import { asNames, asText } from './reply.mjs'

/** @typedef {{ name: string, text: string }} Section */

const WAY_BACK = 'te_tools'
const WAY_BACK_PARAMETERS = { type: 'object', properties: { group: { type: 'string' } }, required: ['group'] }

export class Tools {
  /** @type {Map<string, (() => void) | undefined>} What shows each hidden tool again, once DSH knows it. */
  #lifts = new Map()
  /** @type {Map<string, () => void>} What takes each of te's own tools away again. */
  #added = new Map()
  /** @type {(section: Section) => boolean} */
  #isBlank = () => false
  /** They changed since DSH last collected them. */
  hasChanged = false

  /** @param {any} agent */
  constructor(agent) {
    this.registry = attemptNow(() => agent.ctx.tools)
    this.catalog = catalogOf(agent)
    this.canChangeLate = takesLateTools(agent)
    this.last = attemptNow(() => lastRequest(agent.session))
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
   * @param {import('./features.mjs').Schema} schema
   * @param {(args: any) => Promise<string>} execute
   */
  add(schema, execute) {
    if (this.#added.has(schema.name)) return
    const render = (/** @type {unknown} */ _, /** @type {string} */ text) => [{ type: 'text', text }]
    const output = { schema: { type: 'string' }, render }
    this.#added.set(schema.name, this.registry.register({ ...schema, output, execute }))
    this.hasChanged = true
  }

  /** @param {string} name */
  hasAdded(name) {
    return this.#added.has(name)
  }

  /**
   * @param {import('./reply.mjs').Reply} reply
   * @param {(group: string) => Promise<string>} onWanted
   */
  hide(reply, onWanted) {
    const { last } = this
    const description = last ? last.description(WAY_BACK) : asText(reply.wayBack)
    if (!description) return
    // If this throws, nothing is hidden: no session is ever left without a way back.
    this.add({ name: WAY_BACK, description, parameters: WAY_BACK_PARAMETERS }, (args) =>
      onWanted(String(args?.group ?? '')),
    )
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
    for (const [name, known] of this.#lifts) {
      // One at a time, because one unknown name would void a whole list.
      const lift = known ?? attemptNow(() => this.registry.restrict({ deny: [name] }))
      this.#lifts.set(name, lift)
      this.hasChanged ||= lift !== known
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
   * @param {{ sections: Section[] }} assembly
   */
  withoutSections(assembly) {
    return { ...assembly, sections: assembly.sections.filter((section) => !this.#isBlank(section)) }
  }

  dispose() {
    this.show()
    for (const remove of this.#added.values()) remove()
  }
}
