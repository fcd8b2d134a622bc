// How each of a session's requests differs from the one before, so that te can say who loses the cache.
import { textsOf } from './history.mjs'

/** @typedef {{ sections: string[], tools: string[], history: boolean, prompt_bytes: number }} Changed */
/** @typedef {Map<string, string>} Parts */

/**
 * @param {Parts} before
 * @param {Parts} now
 * @returns {string[]} The names of those that came, went or changed, or else of the first that moved.
 */
function differing(before, now) {
  const names = [...new Set([...now.keys(), ...before.keys()])].filter((name) => before.get(name) !== now.get(name))
  const order = [...before.keys()]
  return names.length > 0 ? names : [...now.keys()].filter((name, at) => name !== order[at]).slice(0, 1)
}

/**
 * @param {any} assembly
 * @returns {Parts}
 */
function sectionsOf({ sections, variables }) {
  const fill = (/** @type {string} */ _, /** @type {string} */ name) => variables?.[name.trim()] ?? ''
  return new Map(sections.map((/** @type {any} */ { name, text }) => [name, text.replace(/\{\{(.*?)\}\}/g, fill)]))
}

export class Changes {
  /** @type {any} That of the step at hand. */
  assembly
  /** @type {Changed | undefined} Of the latest request. */
  latest
  /** @type {{ sections: Parts, tools: Parts, system: string, route: string } | undefined} */
  #last
  #wasRewritten = false

  /** @param {import('./history.mjs').LogRecord} record */
  observe({ type, surfaceOp }) {
    this.#wasRewritten ||= typeof surfaceOp === 'object' && type !== 'system/message'
  }

  /** @param {any} options `llm/stream`'s. */
  noteRequest({ provider, model, reasoningEffort, messages, tools = [] }) {
    const prompts = messages.filter((/** @type {any} */ { role }) => role === 'system')
    const now = {
      sections: sectionsOf(this.assembly),
      tools: new Map(tools.map((/** @type {any} */ tool) => [tool.name, JSON.stringify(tool)])),
      system: prompts.map((/** @type {any} */ { content }) => textsOf(content).join('')).findLast(Boolean) ?? '',
      route: JSON.stringify([provider, model, reasoningEffort]),
    }
    const last = this.#last
    // A plugin that comes after the shim can change the prompt unseen.
    const sections = last && last.system !== now.system ? [...differing(last.sections, now.sections), ''] : []
    this.latest = {
      sections: sections.length > 1 ? sections.slice(0, -1) : sections,
      tools: last ? differing(last.tools, now.tools) : [],
      history: this.#wasRewritten || last?.route !== now.route,
      prompt_bytes: Buffer.byteLength(now.system),
    }
    this.#last = now
    this.#wasRewritten = false
  }
}
