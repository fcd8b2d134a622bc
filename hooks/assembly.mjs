// Older DSH collects a step's tools and sections early, but reads them late, so a change can still reach that step.
import { attempt, attemptNow } from './attempt.mjs'

/** @typedef {{ tools?: object[], sections: { name: string, text: string }[] }} Collected */

const ON_COLLECTED = Symbol('te.collected')

/**
 * @param {any} collected
 * @param {any} context
 * @returns {boolean} Whether this is the shim's own second collection, which it must leave alone.
 */
export function isOwnCollection(collected, context) {
  attemptNow(() => context[ON_COLLECTED](collected))
  return context?.[ON_COLLECTED] !== undefined
}

export class Assembly {
  /** @type {{ context: object, given: Collected } | undefined} */
  #latest

  /** @param {any} ctx */
  constructor(ctx) {
    this.ctx = ctx
  }

  /**
   * Answers `system-prompt/assemble`.
   * @param {import('./tools.mjs').Tools} tools
   * @param {Collected} collected
   * @param {object} context
   * @param {() => Promise<Collected>} next
   */
  async assemble(tools, collected, context, next) {
    attemptNow(() => tools.enforce())
    tools.canChangeLate &&= Array.isArray(collected.tools)
    // They are taken as they reach the shim, or what other plugins add afterwards would be added twice.
    const replace = (/** @type {Collected} */ { tools, sections }) =>
      Object.assign(collected, structuredClone({ tools, sections }))
    if (tools.hasChanged && tools.canChangeLate) await attempt(() => this.#collect(context, replace))
    const assembly = await next()
    const given = attemptNow(() => tools.withoutSections(assembly)) ?? assembly
    this.#latest = { context, given }
    return given
  }

  /**
   * Brings a tool that came with a compaction into the very next request, which misses the cache anyway.
   * @param {import('./tools.mjs').Tools} tools
   */
  async refresh(tools) {
    if (!this.#latest || !tools.hasChanged || !tools.canChangeLate) return
    const { context, given } = this.#latest
    const fresh = tools.withoutSections(await this.#collect(context, () => {}))
    given.tools?.splice(0, Infinity, ...Reflect.get(fresh, 'tools'))
    given.sections.splice(0, Infinity, ...fresh.sections)
  }

  /**
   * @param {object} context
   * @param {(collected: Collected) => unknown} onCollected
   * @returns {Promise<Collected>}
   */
  #collect(context, onCollected) {
    return this.ctx.get('systemPrompt').assemble({ ...context, [ON_COLLECTED]: onCollected })
  }
}
