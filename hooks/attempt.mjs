// DSH does not isolate a plugin, so each thing that the shim does must fail by itself.

/**
 * @template T
 * @param {() => T | Promise<T>} work
 * @returns {Promise<T | undefined>} Undefined if it failed.
 */
export async function attempt(work) {
  try {
    return await work()
  } catch {
    return undefined
  }
}

/**
 * @template T
 * @param {() => T} work
 * @returns {T | undefined} Undefined if it failed.
 */
export function attemptNow(work) {
  try {
    return work()
  } catch {
    return undefined
  }
}
