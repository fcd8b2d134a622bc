// Finds reasoning that repeats itself exactly, as it streams in. te says how much is worth asking about.

/** @typedef {{ unit: string, bytes: number, reasoning_bytes: number }} Repetition */

const LOOK_EVERY = 256
// This much must recur before anything is measured.
const PROBE = 1024
const LONGEST_UNIT = 32 * 1024
const KEPT = 256 * 1024

export class Reasoning {
  #text = ''
  #unread = 0
  #bytes = 0

  /**
   * @param {string} delta
   * @returns {Repetition | undefined} The exact repetition that the text ends in, looked for now and then.
   */
  add(delta) {
    this.#text += delta
    this.#bytes += Buffer.byteLength(delta)
    this.#unread += delta.length
    if (this.#unread < LOOK_EVERY) return undefined
    this.#unread = 0
    const found = this.#find()
    if (this.#text.length > 2 * KEPT) this.#text = this.#text.slice(-KEPT)
    return found
  }

  #find() {
    const text = this.#text
    const recent = text.slice(-LONGEST_UNIT - PROBE)
    const probeAt = recent.length - PROBE
    const earlier = probeAt > 0 ? recent.lastIndexOf(recent.slice(probeAt), probeAt - 1) : -1
    if (earlier < 0) return undefined
    const period = probeAt - earlier
    let start = text.length - PROBE - period
    while (start > 0 && text[start - 1] === text[start - 1 + period]) start--
    return {
      unit: text.slice(start, start + period),
      bytes: Buffer.byteLength(text.slice(start)),
      reasoning_bytes: this.#bytes,
    }
  }
}
