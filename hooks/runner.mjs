// Runs the commands that hooks.json registers. Every failure is an empty reply.
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'

/**
 * @typedef {object} Reply What `te hook` answered. Nothing in it is trusted to have its type.
 * @property {{ additionalContext?: unknown, topic?: unknown }} [hookSpecificOutput]
 * @property {unknown} [hideTools]
 * @property {unknown} [hideSections]
 * @property {unknown} [wayBack]
 * @property {unknown} [showTools]
 * @property {unknown} [systemMessage]
 * @property {unknown} [continue]
 * @property {unknown} [stopReason]
 * @property {unknown} [compact]
 * @property {unknown} [counted]
 * @property {unknown} [modelCalls]
 */
/** @typedef {{ ok: boolean, timedOut: boolean, stdout: string, stderr: string }} Outcome */

const NEWLINE = 10
const MAX_OUTPUT_BYTES = 4 << 20
const TICK_MS = 100
// A binary that hangs would cost every event its whole timeout, so it is left alone for a while.
const TIMEOUTS_BEFORE_PAUSE = 2
const PAUSE_MS = 60_000
// An allow-list, because DSH's environment holds API keys.
const PASSED_VARIABLES =
  /^(TE_\w+|DSH_HOME|HOME|USERPROFILE|PATH|PATHEXT|SYSTEMROOT|TZ|TMPDIR|TEMP|TMP|GIT_CEILING_DIRECTORIES)$/i

/** @param {unknown} value */
export const asText = (value) => (typeof value === 'string' && value !== '' ? value : undefined)

/**
 * @param {unknown} value
 * @returns {string[] | undefined}
 */
export const asNames = (value) => (Array.isArray(value) ? value.filter(asText) : undefined)

export class Runner {
  #timeouts = 0
  #pausedUntil = 0

  /** @param {string} bin Stands for `te` in hooks.json. */
  constructor(bin) {
    this.bin = bin
    /** @type {Record<string, { hooks: { command: string, timeout: number }[] }[]>} */
    this.hooks = JSON.parse(readFileSync(new URL('hooks.json', import.meta.url), 'utf8')).hooks
  }

  /**
   * @param {string} event
   * @param {object} fields
   * @returns {Promise<Reply>}
   */
  async hook(event, fields) {
    try {
      if (performance.now() < this.#pausedUntil) return {}
      const { command, timeout } = this.hooks[event][0].hooks[0]
      const input = JSON.stringify({ hook_event_name: event, ...fields })
      const { ok, timedOut, stdout } = await this.run(command.split(' ').slice(1), input, timeout * 1000)
      this.#timeouts = timedOut ? this.#timeouts + 1 : 0
      if (this.#timeouts >= TIMEOUTS_BEFORE_PAUSE) this.#pausedUntil = performance.now() + PAUSE_MS
      return (ok && JSON.parse(stdout)) || {}
    } catch {
      return {}
    }
  }

  /**
   * @param {string[]} args
   * @param {string} input
   * @param {number} timeoutMs
   * @returns {Promise<Outcome>}
   */
  run(args, input, timeoutMs) {
    return new Promise((resolve) => {
      const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_VARIABLES.test(name)))
      const child = spawn(this.bin, args, { env, windowsHide: true })
      /** @type {Record<'stdout' | 'stderr', Buffer[]>} */
      const chunks = { stdout: [], stderr: [] }
      let bytes = 0
      // Nothing waits for 'close' once time is up: a grandchild that holds the pipes would delay it.
      const finish = (/** @type {boolean} */ ok, timedOut = false) => {
        clearInterval(timer)
        child.kill('SIGKILL')
        for (const stream of child.stdio ?? []) stream?.destroy()
        const [stdout, stderr] = [chunks.stdout, chunks.stderr].map((parts) => Buffer.concat(parts).toString())
        resolve({ ok, timedOut, stdout, stderr })
      }
      // Counted in ticks, so that a freeze of DSH's own, when no reply can be read, is not held against te.
      let ticks = 0
      const timer = setInterval(() => ++ticks * TICK_MS >= timeoutMs && finish(false, true), TICK_MS)
      child.on('error', () => finish(false)).on('close', (status) => finish(status === 0))
      // On Windows the fold that a hook starts inherits its pipes, so a whole reply must not wait for them to close.
      const finishIfAnswered = () => {
        if (input !== '' && child.exitCode === 0 && chunks.stdout.at(-1)?.at(-1) === NEWLINE) finish(true)
      }
      child.on('exit', finishIfAnswered)
      // A stream with no 'error' listener ends the whole of DSH.
      for (const stream of child.stdio ?? []) stream?.on('error', () => {})
      for (const name of /** @type {const} */ (['stdout', 'stderr'])) {
        child[name]?.on('data', (/** @type {Buffer} */ chunk) => {
          bytes += chunk.length
          if (bytes > MAX_OUTPUT_BYTES) finish(false)
          else chunks[name].push(chunk)
          finishIfAnswered()
        })
      }
      child.stdin?.end(input)
    })
  }
}
