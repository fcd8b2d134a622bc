// Ranks texts against a query, in any script, and finds the best place in each. It keeps no index.

/** @typedef {{ text: string, isWhole: boolean, weight: number }} Term `isWhole` for a name or phrase as it was typed. */
/** @typedef {{ label: string, text: string }} Searched */
/** @typedef {{ index: number, at: number, score: number, missing: string[] }} Hit */

const MOST_TERMS = 40
/** Words that stand this close together belong to one passage. */
const NEAR = 120
const PLACES_TRIED = 40
/** Only so many of the texts that hold most of the query are looked at closely. */
const LOOKED_AT = 400
const LIBRARY = /node_modules|site-packages|dist-packages|[\\/]vendor[\\/]|\.cargo[\\/]registry|[\\/]pkg[\\/]mod[\\/]/
const DEFINITION = /\b(def|fn|func|function|class|struct|enum|interface|type|const|let|var)\s+$/

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })

/**
 * It keeps the length, so a place in the result is that place in the text.
 * @param {string} text
 */
const folded = (text) => text.replaceAll('İ', 'i').toLowerCase()

/**
 * @param {string} query
 * @returns {Term[]} The query as typed, its phrases and names, and the words in them.
 */
function termsOf(query) {
  const typed = folded(query).trim()
  const phrases = [...typed.matchAll(/["“「](.+?)["”」]/g)].map((match) => match[1])
  const names = typed.split(/[\s"“”「」`，。、；]+/).map((name) => name.replace(/^['(]+|[',:;.)?]+$/g, ''))
  const words = [...segmenter.segment(typed)].flatMap(({ segment, isWordLike }) => (isWordLike ? [segment] : []))
  const parts = words.flatMap((word) => word.split(/[._]/)).filter((part) => !/^[a-z0-9]?$/.test(part))
  const whole = new Set([...phrases, ...names, typed].filter(Boolean))
  const all = [...new Set([...whole, ...words.filter((word) => !/^[a-z0-9]$/.test(word)), ...parts])]
  return all.slice(0, MOST_TERMS).map((text) => ({ text, isWhole: whole.has(text), weight: 0 }))
}

/**
 * @param {string} text
 * @param {string} term
 * @returns {number[]} The first places where it stands.
 */
function placesOf(text, term) {
  const places = []
  for (
    let at = text.indexOf(term);
    at >= 0 && places.length < PLACES_TRIED;
    at = text.indexOf(term, at + term.length)
  ) {
    places.push(at)
  }
  return places
}

/**
 * A word counts for half inside a longer one, and for more where it is defined.
 * @param {string} passage
 * @param {Term} term
 */
function scoreOf(passage, { text, weight }) {
  const fit = (/** @type {number} */ at) => {
    const runsOn = (/** @type {string} */ edge, /** @type {string | undefined} */ next) => /^\w\w$/.test(edge + next)
    if (runsOn(text[0], passage[at - 1]) || runsOn(text[text.length - 1], passage[at + text.length])) return 0.5
    return DEFINITION.test(passage.slice(Math.max(0, at - 12), at)) ? 1.2 : 1
  }
  return weight * Math.max(0, ...placesOf(passage, text).map(fit))
}

/**
 * @param {string} text Folded.
 * @param {Term[]} terms Those that it holds, rarest first.
 */
function bestPlace(text, terms) {
  let best = { at: 0, score: 0 }
  for (const anchor of terms.slice(0, 3)) {
    for (const at of placesOf(text, anchor.text)) {
      const start = Math.max(0, at - NEAR)
      const passage = text.slice(start, at + anchor.text.length + NEAR)
      // A passage holds its neighbours too, so its own place must decide between them.
      const own = scoreOf(text.slice(Math.max(0, at - 12), at + anchor.text.length + 1), anchor) / 100
      const score = terms.reduce((sum, term) => sum + scoreOf(passage, term), own)
      if (score > best.score) best = { at, score }
    }
  }
  return best
}

/**
 * @param {Searched[]} texts Those that come first win a tie.
 * @param {string} query
 * @returns {Hit[]} Best first.
 */
export function search(texts, query) {
  const terms = termsOf(query)
  const holders = texts.flatMap(({ label, text }, index) => {
    const all = folded(`${label}\n${text}`)
    const held = terms.filter((term) => all.includes(term.text))
    return held.length > 0 ? [{ index, held }] : []
  })
  for (const term of terms) {
    const count = holders.filter(({ held }) => held.includes(term)).length
    // The pieces of a name say less than the name.
    term.weight = Math.log(1 + texts.length / (count + 0.5)) * (term.isWhole ? 1 : 0.5)
  }
  const weightOf = (/** @type {Term[]} */ held) => held.reduce((sum, { weight }) => sum + weight, 0)
  const wantsLibrary = LIBRARY.test(query)
  const prior = (/** @type {string} */ text) => (!wantsLibrary && LIBRARY.test(text) ? 0.7 : 1)
  const weighed = holders.map((holder) => ({
    ...holder,
    weight: weightOf(holder.held) * prior(texts[holder.index].label),
  }))
  const likeliest = weighed.sort((a, b) => b.weight - a.weight).slice(0, LOOKED_AT)
  const hits = likeliest.map(({ index, held, weight }) => {
    const { label, text } = texts[index]
    const body = folded(text)
    const inBody = held.filter((term) => body.includes(term.text)).sort((a, b) => b.weight - a.weight)
    const { at, score } = bestPlace(body, inBody)
    const line = text.slice(text.lastIndexOf('\n', at) + 1, at + NEAR).slice(-1000)
    const lacked = terms.filter((term) => term.isWhole && !held.includes(term) && !/\s/.test(term.text))
    return { index, at, score: (score + weight) * prior(`${label}\n${line}`), missing: lacked.map((term) => term.text) }
  })
  return hits.sort((a, b) => b.score - a.score || a.index - b.index)
}
