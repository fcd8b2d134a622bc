// What the person sees: the /te command, and notices.

const COMMAND_TIMEOUT_MS = 180_000
const NOTICE = 'notice'
const PROFILES_WITH_A_CHAT = ['web', 'desktop']

export class Person {
  /**
   * Notices by session: those on their way through the command, and those to repeat when the turn ends.
   * @type {WeakMap<object, { due: string[], again: string[] }>}
   */
  #notices = new WeakMap()

  /**
   * @param {any} ctx
   * @param {import('./runner.mjs').Runner} runner
   */
  constructor(ctx, runner) {
    this.ctx = ctx
    this.runner = runner
    ctx.inject(['commands'], (/** @type {any} */ scope) => {
      scope.commands.register({
        name: 'te',
        description: "This session's cost, and what te changed in it",
        input: { hint: 'why | facts | tools | usage | status | help' },
        handler: (/** @type {{ agent: any, rawInput: string }} */ { agent, rawInput }) =>
          this.#answer(agent, rawInput.trim()).catch(() => ({ kind: 'error', text: 'te could not be run.' })),
      })
    })
  }

  /**
   * @param {any} agent
   * @param {string} line
   */
  async #answer(agent, line) {
    const notice = line === NOTICE && this.#notices.get(agent)?.due.shift()
    if (notice) return { kind: 'success', text: notice }
    const { id, cwd } = agent.session.header
    const args = ['slash', `--session=${id}`, `--cwd=${cwd}`, '--', line]
    const { ok, stdout, stderr } = await this.runner.run(args, '', COMMAND_TIMEOUT_MS)
    const text = (stdout + stderr).trimEnd() || 'te did not answer. Run `te doctor` in a terminal.'
    return { kind: ok ? 'success' : 'error', text }
  }

  /**
   * @param {any} agent A top-level agent.
   * @param {string} text
   */
  async tell(agent, text) {
    const hasChat = PROFILES_WITH_A_CHAT.includes(this.ctx.get('profileContext')?.name) && this.ctx.get('commands')
    if (!hasChat) return console.error(text)
    const notices = this.#notices.get(agent) ?? { due: [], again: [] }
    this.#notices.set(agent, notices)
    if (agent.status !== 'idle') notices.again.push(text)
    await this.#post(agent, text)
  }

  /**
   * The chat folds away the rows of a finished turn, notices included.
   * @param {any} agent
   */
  async repeatAtIdle(agent) {
    for (const text of this.#notices.get(agent)?.again.splice(0) ?? []) await this.#post(agent, text)
  }

  /**
   * @param {any} agent
   * @param {string} text
   */
  async #post(agent, text) {
    this.#notices.get(agent)?.due.push(text)
    await this.ctx.get('commands').execute(agent, `/te ${NOTICE}`, [], new AbortController().signal)
  }
}
