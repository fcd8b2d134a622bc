// Finds the te binary. It never throws: where there is none, it gives a path that cannot be started.
import { accessSync, constants, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'

export const PLATFORM_PACKAGE = `dsh-plugin-te-${process.platform}-${process.arch}`
const NAME = process.platform === 'win32' ? 'te.exe' : 'te'
// `te install` puts this file in te/hooks/<version>, and its copy of the binary in te/bin.
const COPY = fileURLToPath(new URL(`../../bin/${NAME}`, import.meta.url))
const BUNDLED = fileURLToPath(new URL(`bin/${NAME}`, import.meta.url))

/**
 * @param {string} path
 * @returns {string | undefined} Its size and time, or undefined if it cannot be run.
 */
function stampOf(path) {
  try {
    accessSync(path, constants.X_OK)
    const { size, mtimeMs } = statSync(path)
    return `${size} ${Math.floor(mtimeMs / 1000)}`
  } catch {
    return undefined
  }
}

/** @returns {string | undefined} The npm package's own binary, or that of this system's package. */
export function findPackagedBinary() {
  if (stampOf(BUNDLED)) return BUNDLED
  try {
    return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/${NAME}`)
  } catch {
    return undefined
  }
}

/**
 * The copy in DSH's home, unless the binary that the row names has changed since it was copied: that is an upgrade.
 * Call it for each run, so that an upgrade or a cleared cache needs no restart.
 * @param {{ bin?: unknown }} [config] The row's.
 * @returns {string}
 */
export function findBinary(config) {
  const source = config?.bin
  if (typeof source !== 'string' || source === '') return findPackagedBinary() ?? COPY
  if (!isAbsolute(source)) return source
  const copied = stampOf(COPY)
  const current = stampOf(source)
  const hasChanged = current !== undefined && current !== copied
  return copied === undefined || hasChanged ? source : COPY
}
