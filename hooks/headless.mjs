// How a headless run ends: te's closing line, and an exit status that tells a budget's stop from an error.
import { writeSync } from 'node:fs'
import { attemptNow } from './attempt.mjs'
import { profileOf } from './features.mjs'

const BUDGET_STATUS = 3
const ERROR_STATUS = 1

export class Headless {
  wasStopped = false
  /** @type {string | undefined} */
  closingLine

  /** @param {any} ctx */
  constructor(ctx) {
    if (profileOf(ctx) === 'headless') process.once('exit', (status) => attemptNow(() => this.#close(status)))
  }

  /** @param {number} status */
  #close(status) {
    if (this.wasStopped && status <= ERROR_STATUS) process.exitCode = BUDGET_STATUS
    if (this.closingLine) writeSync(2, `${this.closingLine}\n`)
  }
}
