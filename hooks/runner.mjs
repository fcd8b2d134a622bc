// Runs the commands that hooks.json registers. Every failure is a reply that holds only how it ended.
import { spawn, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { attemptNow } from './attempt.mjs'

/** @typedef {import('./reply.mjs').Reply} Reply */
/** @typedef {'answered' | 'failed' | 'timedOut' | 'unstarted'} Ending */
/** @typedef {{ ending: Ending, stdout: string, stderr: string }} Outcome */

const NEWLINE = 10
const MAX_OUTPUT_BYTES = 4 << 20
const TICK_MS = 100
// A binary that hangs would cost every event its whole timeout, so it is left alone for a while.
const TIMEOUTS_BEFORE_PAUSE = 2
const PAUSE_MS = 60_000
const PATIENT_MS = 10_000

/**
 * @param {string} stdout
 * @returns {Reply}
 */
const parse = (stdout) => attemptNow(() => JSON.parse(stdout)) || {}

export class Runner {
  // te keys its hashes of commands and outputs with this, so that nobody who has its files can test a guess.
  #hashKey = randomUUID()
  #timeouts = 0
  #pausedUntil = 0

  /**
   * @param {() => string} bin Stands for `te` in hooks.json.
   * @param {() => import('./variables.mjs').Variables} variables
   */
  constructor(bin, variables) {
    this.bin = bin
    this.variables = variables
    /** @type {Record<string, { hooks: { command: string, timeout: number }[] }[]>} */
    this.hooks = JSON.parse(readFileSync(new URL('hooks.json', import.meta.url), 'utf8')).hooks
  }

  /**
   * @param {string} event
   * @param {object} fields
   * @param {boolean} [isPatient] It waits longer, and does not keep a pause.
   * @returns {Promise<Reply>}
   */
  async hook(event, fields, isPatient = false) {
    if (this.#isPaused && !isPatient) return { ending: 'timedOut' }
    try {
      const { args, input, timeoutMs } = this.#command(event, fields)
      const { ending, stdout } = await this.run(args, input, isPatient ? PATIENT_MS : timeoutMs)
      this.#note(ending)
      return { ...(ending === 'answered' && parse(stdout)), ending }
    } catch {
      this.#note('unstarted')
      return { ending: 'unstarted' }
    }
  }

  /**
   * For the one answer that DSH cannot wait for. It blocks DSH for as long as te takes.
   * @param {string} event
   * @param {object} fields
   * @returns {Reply | undefined} Undefined if te did not answer.
   */
  hookNow(event, fields) {
    if (this.#isPaused) return undefined
    const { args, input, timeoutMs: timeout } = this.#command(event, fields)
    const limits = { timeout, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true }
    const child = spawnSync(this.bin(), args, { ...limits, env: this.variables(), input, killSignal: 'SIGKILL' })
    if (child.signal) this.#note('timedOut')
    return child.status === 0 ? parse(child.stdout.toString()) : undefined
  }

  get #isPaused() {
    return performance.now() < this.#pausedUntil
  }

  /**
   * @param {string} event
   * @param {object} fields
   */
  #command(event, fields) {
    const { command, timeout } = this.hooks[event][0].hooks[0]
    const input = JSON.stringify({ hook_event_name: event, acknowledge: true, hash_key: this.#hashKey, ...fields })
    return { args: command.split(' ').slice(1), input, timeoutMs: timeout * 1000 }
  }

  /** @param {Ending} ending */
  #note(ending) {
    this.#timeouts = ending === 'timedOut' ? this.#timeouts + 1 : 0
    this.#pausedUntil = this.#timeouts >= TIMEOUTS_BEFORE_PAUSE ? performance.now() + PAUSE_MS : 0
  }

  /**
   * @param {string[]} args
   * @param {string} input
   * @param {number} timeoutMs
   * @returns {Promise<Outcome>}
   */
  run(args, input, timeoutMs) {
    return new Promise((resolve) => {
      const child = spawn(this.bin(), args, { env: this.variables(), windowsHide: true })
      /** @type {Record<'stdout' | 'stderr', Buffer[]>} */
      const chunks = { stdout: [], stderr: [] }
      let bytes = 0
      // Nothing waits for 'close' once time is up: a grandchild that holds the pipes would delay it.
      const finish = (/** @type {Ending} */ ending) => {
        clearInterval(timer)
        child.kill('SIGKILL')
        for (const stream of child.stdio ?? []) stream?.destroy()
        const [stdout, stderr] = [chunks.stdout, chunks.stderr].map((parts) => Buffer.concat(parts).toString())
        resolve({ ending, stdout, stderr })
      }
      // Counted in ticks, so that a freeze of DSH's own, when no reply can be read, is not held against te.
      let ticks = 0
      const timer = setInterval(() => ++ticks * TICK_MS >= timeoutMs && finish('timedOut'), TICK_MS)
      child.on('error', () => finish('unstarted'))
      child.on('close', (status) => finish(status === 0 ? 'answered' : 'failed'))
      // On Windows the fold that a hook starts inherits its pipes, so a whole reply must not wait for them to close.
      const finishIfAnswered = () => {
        if (input !== '' && child.exitCode === 0 && chunks.stdout.at(-1)?.at(-1) === NEWLINE) finish('answered')
      }
      child.on('exit', finishIfAnswered)
      // A stream with no 'error' listener ends the whole of DSH.
      for (const stream of child.stdio ?? []) stream?.on('error', () => {})
      for (const name of /** @type {const} */ (['stdout', 'stderr'])) {
        child[name]?.on('data', (/** @type {Buffer} */ chunk) => {
          bytes += chunk.length
          if (bytes > MAX_OUTPUT_BYTES) finish('failed')
          else chunks[name].push(chunk)
          finishIfAnswered()
        })
      }
      child.stdin?.end(input)
    })
  }
}
