// What the person sees: the /te command, and notices.
import { attempt, attemptNow } from './attempt.mjs'
import { profileOf } from './features.mjs'
import { say } from './words.mjs'

const COMMAND_TIMEOUT_MS = 180_000
const NOTICE = 'notice'
const PROFILES_WITH_A_CHAT = ['web', 'desktop']

export class Person {
  /**
   * Notices by session: those on their way through the command, and those to repeat when the turn ends.
   * @type {WeakMap<object, { due: string[], again: string[] }>}
   */
  #notices = new WeakMap()
  /** The menu's entry is in the language of the moment at which it is registered. */
  describeAgain = () => {}

  /**
   * @param {any} ctx
   * @param {import('./runner.mjs').Runner} runner
   * @param {(agent: any) => void} afterCommand
   */
  constructor(ctx, runner, afterCommand) {
    this.ctx = ctx
    this.runner = runner
    this.afterCommand = afterCommand
    const command = () => ({
      name: 'te',
      description: say(runner.variables(), 'description'),
      input: { hint: 'why | facts | tools | usage | status | wait | help' },
      handler: async (/** @type {{ agent: any, rawInput: string }} */ { agent, rawInput }) =>
        (await attempt(() => this.#answer(agent, rawInput.trim()))) ?? this.#noAnswer(),
    })
    ctx.inject(['commands'], (/** @type {any} */ scope) => {
      let remove = attemptNow(() => scope.commands.register(command()))
      this.describeAgain = () => {
        remove?.()
        remove = scope.commands.register(command())
      }
    })
  }

  #noAnswer() {
    return { kind: 'error', text: say(this.runner.variables(), 'noAnswer') }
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
    const { ending, stdout, stderr } = await this.runner.run(args, '', COMMAND_TIMEOUT_MS)
    this.afterCommand(agent)
    const text = (stdout + stderr).trimEnd()
    return text ? { kind: ending === 'answered' ? 'success' : 'error', text } : this.#noAnswer()
  }

  /**
   * @param {any} agent A top-level agent.
   * @param {string} text
   * @param {boolean} isPassing It stops being true when the turn ends, so it is not repeated then.
   */
  async tell(agent, text, isPassing) {
    const hasCommands = attemptNow(() => typeof this.ctx.get('commands').execute === 'function')
    const hasChat = hasCommands && PROFILES_WITH_A_CHAT.includes(profileOf(this.ctx) ?? '')
    if (!hasChat) return console.error(text)
    const notices = this.#notices.get(agent) ?? { due: [], again: [] }
    this.#notices.set(agent, notices)
    if (agent.status !== 'idle' && !isPassing) notices.again.push(text)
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
