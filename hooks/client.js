// The panel's browser half. It draws what `te panel` has worked out and worded, always as text.
// DSH's window does not start if a plugin fails to load, so nothing here may throw or wait for a service.
Reflect.get(window, '__ModuleLoader__').load({
  id: 'dsh-plugin-te',
  /** @param {(name: string) => any} require */
  factory(require) {
    const FORMAT = 2
    const ASK_EVERY_MS = 1000
    const RETRY_MS = 10_000
    // Installed both as a row and as a package, only one copy acts.
    const CLAIM = Symbol.for('te.panel')

    // The status item takes a line of its own, and DSH's items still share theirs. From 0.3, DSH wraps each item.
    const STYLE = `
      [data-composer-dock]:has(.te-status) { flex-wrap: wrap; row-gap: 0 }
      [data-composer-dock]:has(.te-status) :is([data-slot], [data-slot-item]) > :not(.te-status, :has(.te-status)) {
        flex: 1 1 0; max-width: max-content }
      .te-status, [data-slot-item]:has(> .te-status) { order: 1; flex: 0 0 100% }
      .te-status { box-sizing: border-box; display: flex; flex-wrap: wrap; justify-content: center; gap: 0 12px;
        padding: 1px 8px; font-size: 12px; line-height: 20px; text-align: center;
        color: var(--dsw-alias-label-tertiary); font-variant-numeric: tabular-nums }
      .te-status [data-name=cost] { color: var(--dsw-alias-label-primary) }
      .te { --accent: var(--dsw-alias-state-business-primary, #4d6bfe); --line: var(--dsw-alias-border-l2, #8884);
        box-sizing: border-box; font-size: 13px; line-height: 20px; color: var(--dsw-alias-label-primary);
        overflow-wrap: anywhere; font-variant-numeric: tabular-nums }
      .te-tab, .te-start { width: 100%; max-width: 744px; margin: 0 auto; padding: 0 16px }
      .te-tab { padding-block: 20px 32px }
      .te h2 { margin: 24px 0 6px; font-size: 14px; font-weight: 600 }
      .te p, .te ul, .te dd { margin: 0; padding: 0; list-style: none }
      .te small, .te dt, .te-note { font-size: 12px; color: var(--dsw-alias-label-secondary) }
      .te small { display: block; white-space: pre-line }
      .te code, .te pre { font-family: var(--dsw-font-mono, monospace); font-size: 12px }
      .te-figures { display: flex; flex-wrap: wrap; gap: 8px; margin: 0 0 8px }
      .te-figures div { flex: 1 1 96px; padding: 10px 12px; border: 1px solid var(--line); border-radius: 10px }
      .te-figures b { font-size: 18px; line-height: 28px; font-weight: 600 }
      .te-part { display: grid; grid-template-columns: minmax(0, 8em) 1fr 5.6em 2.8em; gap: 0 8px; align-items: center }
      .te-part i { height: 8px; min-width: 2px; border-radius: 4px; background: var(--accent) }
      .te-part i ~ span { text-align: right; white-space: nowrap }
      .te-part small { grid-column: 1 / -1; margin-bottom: 4px }
      .te svg { display: block; width: 100%; height: 110px; overflow: visible; border-bottom: 1px solid var(--line) }
      .te p.te-note:not(.te-answer) { margin: 6px 0 }
      .te svg * { vector-effect: non-scaling-stroke; stroke-width: 2 }
      .te polygon { fill: var(--accent); opacity: .12 }
      .te polyline { fill: none; stroke: var(--accent) }
      .te line { stroke: currentColor; stroke-dasharray: 4 3 }
      .te-miss, .te-urgent { color: var(--dsw-alias-state-error-primary, #d33) }
      .te-compaction { color: var(--dsw-alias-state-success-primary, #2a7) }
      .te-nudge, .te-warning { color: var(--dsw-alias-state-warn-primary, #d80) }
      .te-row { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; padding: 6px 0;
        border-top: 1px solid var(--line) }
      .te-row > :first-child { flex: 1 1 6em; min-width: 0 }
      .te-row > .te-answer { flex-basis: 100%; white-space: pre-line }
      .te-answer:empty { position: absolute }
      .te-failure { position: sticky; top: 0; padding: 4px 0; background: var(--dsw-alias-bg-base) }
      .te button, .te select, .te input[type=text] { box-sizing: border-box; min-height: 28px; padding: 2px 10px;
        font: inherit; color: inherit; background: var(--dsw-alias-bg-base, none);
        border: 1px solid var(--dsw-alias-border-l3, #8886); border-radius: 8px }
      .te input[type=text] { width: 7.5em }
      .te input[type=checkbox] { width: 18px; height: 18px; accent-color: var(--accent) }
      .te form, .te button, .te select, .te input { scroll-margin-bottom: 200px }
      .te button, .te summary { cursor: pointer }
      .te button:hover { background: var(--dsw-alias-interactive-bg-hover) }
      .te :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
      .te-said { padding: 2px 0 }
      .te-said p { padding: 2px 0 0 14px; white-space: pre-line }
      .te-said pre { max-height: 300px; margin: 4px 0; padding: 10px 12px; overflow: auto; white-space: pre-wrap;
        border: 1px solid var(--line); border-radius: 10px }`

    /**
     * @param {string} request
     * @param {string} [session]
     * @param {string[]} [values]
     * @returns {Promise<any>} Undefined if DSH does not answer.
     */
    async function ask(request, session, values) {
      const body = JSON.stringify({ request, session, values, language: document.documentElement.lang })
      const sent = fetch('api/te.panel', { method: 'POST', headers: { 'content-type': 'application/json' }, body })
      return sent.then((response) => response.json()).catch(() => undefined)
    }

    /** @param {any} view */
    const known = (view) => (view?.format === FORMAT ? view : undefined)

    /**
     * @param {any} React
     * @param {any} scope
     * @param {Record<string, string>} words What to say when te cannot be asked, as te last gave it.
     */
    function components(React, scope, words) {
      const { createElement: h, useEffect, useRef, useState } = React

      /**
       * Keeps a view up to date. When that fails, the last one stays, and `failure` says why.
       * @param {string} request
       * @param {string} session
       * @returns {{ view?: any, failure?: string, load: () => Promise<void> }}
       */
      function useView(request, session) {
        const [state, setState] = useState({})
        const latest = useRef(0)
        async function load() {
          const turn = ++latest.current
          const answer = await ask(request, session)
          if (turn !== latest.current) return
          const failure = answer ? (answer.text ?? words.reload) : words.unreachable
          setState((/** @type {any} */ { view }) => (known(answer) ? { view: answer } : { view, failure }))
        }
        useEffect(() => {
          let isWanted = true
          async function poll() {
            if (isWanted && !document.hidden) await load()
            if (isWanted) setTimeout(poll, ASK_EVERY_MS)
          }
          void poll()
          return () => {
            isWanted = false
          }
        }, [request, session])
        return { ...state, load }
      }

      /** @param {string} text */
      const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? h('code', null, part) : part))

      /** @param {string | null} text */
      const note = (text) => text && h('p', { className: 'te-note' }, ...withCode(text))

      /**
       * @param {string} title
       * @param {any[]} children
       */
      const section = (title, ...children) => h('section', null, h('h2', null, title), ...children)

      /** @param {{ sessionId: string }} props */
      function Status({ sessionId }) {
        const { view, failure } = useView('status', sessionId)
        if (!view) return null
        const item = (/** @type {any} */ { name, text, hint, tone }) =>
          h('span', { key: name, 'data-name': name, title: hint, className: `te-${tone}` }, text)
        const items = failure ? [{ name: 'failure', text: words.silent, tone: 'warning' }] : view.items
        const props = { className: 'te-status', role: 'group', 'aria-label': view.label, lang: view.language }
        return h('span', props, items.map(item))
      }

      /** @param {any} figure */
      const figure = ({ label, cost, detail }) =>
        h('div', null, h('dt', null, label), h('dd', null, h('b', null, cost), h('small', null, detail)))

      /** @param {any} split */
      function split({ title, parts }) {
        const part = (/** @type {any} */ { name, meaning, figure, share, percent }) => {
          const bar = h('i', { style: { width: `${100 * share}%` } })
          const figures = [figure, percent].map((text) => h('span', null, text))
          return h('li', { className: 'te-part' }, h('span', null, name), bar, ...figures, h('small', null, meaning))
        }
        return section(title, h('ul', null, ...parts.map(part)))
      }

      /** @param {any} curve */
      function curve({ title, points, requests, largest, caption, marks }) {
        const x = (/** @type {number} */ request) => Math.min(100, (100 * request) / (requests - 1))
        const point = (/** @type {number[]} */ [request, tokens]) => `${x(request)},${100 - (100 * tokens) / largest}`
        const line = points.map(point).join(' ')
        const mark = (/** @type {any} */ { kind, request }) =>
          h('line', { className: `te-${kind}`, x1: x(request), x2: x(request), y1: 0, y2: 100 })
        const legend = (/** @type {any} */ { kind, text }) =>
          h('li', null, h('span', { className: `te-${kind}`, 'aria-hidden': true }, '● '), text)
        const chart = h(
          'svg',
          { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': caption },
          h('polygon', { points: `0,100 ${line} ${x(points.at(-1)[0])},100` }),
          h('polyline', { points: line }),
          ...marks.map(mark),
        )
        return section(title, chart, note(caption), h('ul', { className: 'te-note' }, ...marks.map(legend)))
      }

      /** @param {any} props */
      function Row({ session, reload, row: { id, text, detail, tone, control } }) {
        const [answer, setAnswer] = useState()
        const [typed, setTyped] = useState()
        const form = useRef()
        // DSH's prompt box lies over the foot of the page.
        useEffect(() => void (answer && form.current?.scrollIntoView({ block: 'nearest' })), [answer])
        async function act(/** @type {string[]} */ ...more) {
          setAnswer(undefined)
          const said = await ask(control.request, session, [...control.values, ...more])
          setAnswer(said ?? { text: words.unsaved })
          await reload()
          // What stays in a field would pass for what is in force.
          setTyped((/** @type {string} */ now) => (now === typed ? undefined : now))
        }
        const value = typed ?? control?.value
        const button = () => h('button', { 'aria-label': `${control.label}: ${text}` }, control.label)
        const option = (/** @type {string[]} */ [value, label]) => h('option', { value }, label)
        const onType = (/** @type {any} */ event) => setTyped(event.target.value)
        const onPick = (/** @type {any} */ event) => act(event.target.value)
        /** @type {Record<string, () => any[]>} */
        const controls = {
          button: () => [button()],
          field: () => [
            h('input', { id, type: 'text', value, onChange: onType, placeholder: control.empty, autoComplete: 'off' }),
            button(),
          ],
          switch: () => [
            h('input', { id, type: 'checkbox', checked: value, onChange: () => act(value ? 'off' : 'on') }),
          ],
          choice: () => [h('select', { id, value, onChange: onPick }, ...control.options.map(option))],
        }
        const onSubmit = (/** @type {Event} */ event) => {
          event.preventDefault()
          void (control.kind === 'field' ? act(value) : act())
        }
        const label = h('label', { htmlFor: id, className: `te-${tone}` }, ...withCode(text))
        const className = answer?.isDone ? 'te-answer te-note' : 'te-answer te-urgent'
        return h(
          'form',
          { className: 'te-row', onSubmit, ref: form },
          h('div', null, label, detail && h('small', null, ...withCode(detail))),
          ...(control ? controls[control.kind]() : []),
          control && h('p', { className, role: 'status' }, ...withCode(answer?.text ?? '')),
        )
      }

      /**
       * @param {any} list
       * @param {{ session: string, reload: () => Promise<unknown> }} place
       */
      function list({ title, notes, rows }, place) {
        const row = (/** @type {any} */ row, /** @type {number} */ at) => h(Row, { key: row.id ?? at, row, ...place })
        return h('section', { key: title }, h('h2', null, title), h('div', null, ...notes.map(note)), rows.map(row))
      }

      /** @param {{ sessionId: string }} props */
      function Tab({ sessionId }) {
        const { view, failure, load } = useView('tab', sessionId)
        const plan = useView('plan', sessionId)
        const place = { session: sessionId, reload: () => Promise.all([load(), plan.load()]) }
        const lists = (/** @type {any[]} */ some = []) => some.map((one) => list(one, place))
        const problem = failure ?? plan.failure
        return h(
          'div',
          { className: 'te te-tab', lang: view?.language },
          problem && h('p', { className: 'te-failure te-urgent', role: 'alert' }, ...withCode(problem)),
          view && h('dl', { className: 'te-figures' }, ...view.figures.map(figure)),
          view && h('div', null, ...view.notes.map(note), ...view.splits.map(split)),
          view?.curve && curve(view.curve),
          lists(view?.money),
          view && lists(plan.view?.lists),
          lists(view?.learning),
        )
      }

      /**
       * What te said in the chat, where DSH would cut off the first line. All but a notice is laid out in columns.
       * @param {any} props
       */
      function Said({ node: { args, outcome } }) {
        const [lead, ...rest] = (outcome?.text ?? '…').split('\n')
        const isNotice = args?.trim() === 'notice'
        const first = [h('b', null, 'te'), ' · ', ...withCode(lead)]
        const className = outcome?.kind === 'error' ? 'te te-said te-urgent' : 'te te-said'
        if (rest.length === 0) return h('div', { className }, ...first)
        const body = h(isNotice ? 'p' : 'pre', null, ...withCode(rest.join('\n')))
        return h('details', { className, open: !isNotice }, h('summary', null, ...first), body)
      }

      /**
       * The start screen has no chat, tab or status item.
       * @param {{ sessionId: string }} props
       */
      function Start({ sessionId }) {
        const { view, load } = useView('start', sessionId)
        const [outcome, setOutcome] = useState()
        useEffect(() => {
          const take = (/** @type {string} */ session, /** @type {string} */ name, /** @type {any} */ result) => {
            if (session === sessionId && name === 'te') setOutcome(result)
          }
          const stop = quietly(() => scope.on('command/executed', take))
          return () => void stop?.()
        }, [sessionId])
        const row = (/** @type {any} */ row) => h(Row, { key: row.id, row, session: sessionId, reload: load })
        const said = outcome && h(Said, { node: { outcome } })
        return (said || view?.rows.length > 0) && h('div', { className: 'te te-start' }, said, view?.rows.map(row))
      }

      /**
       * @param {(props: any) => any} Inner
       * @param {(props: any) => boolean} [isWanted]
       */
      const contained = (Inner, isWanted = () => true) =>
        class extends React.Component {
          state = { hasFailed: false }
          static getDerivedStateFromError = () => ({ hasFailed: true })
          render() {
            const { sessionId } = this.props
            const isShown = !this.state.hasFailed && typeof sessionId === 'string' && isWanted(this.props)
            return isShown ? h(Inner, { key: sessionId, sessionId }) : null
          }
        }

      const isBlank = (/** @type {any} */ { session }) => session?.blank && !session.promptAttempted && !session.running
      return { Said, Status: contained(Status), Tab: contained(Tab), Start: contained(Start, isBlank) }
    }

    /**
     * Takes its places once te has answered, and again when the window's language changes.
     * @param {any} scope
     */
    function start(scope) {
      /** @type {Record<string, string>} */
      const words = {}
      const { Said, Status, Tab, Start } = components(require('react'), scope, words)
      const { slots } = scope
      /** @type {(() => void)[]} */
      const places = []
      let timer = 0
      let asked = 0

      /**
       * @param {{ name: string, key?: string, label?: () => string }} options
       * @param {unknown} component
       */
      function place(options, component) {
        const register = () => slots.register({ ...options, id: 'te', order: 50 }, component)
        return quietly(() => slots.inject(options.name, () => quietly(register) ?? (() => {}))) ?? (() => {})
      }

      function leave() {
        clearTimeout(timer)
        for (const remove of places.splice(0)) quietly(remove)
      }

      async function show() {
        const turn = ++asked
        const view = known(await ask('title'))
        if (turn !== asked) return
        leave()
        if (!view) timer = window.setTimeout(show, RETRY_MS)
        else {
          Object.assign(words, view.words)
          places.push(
            place({ name: 'conversation.composer.dock' }, Status),
            place({ name: 'conversation.input.dock' }, Start),
            place({ name: 'conversation.view', label: () => view.title }, Tab),
          )
        }
      }

      // This one needs no answer, and shows the notice that te gives none.
      const leaveChat = place({ name: 'conversation.chat.commandview', key: 'te' }, Said)

      const style = Object.assign(document.createElement('style'), { textContent: STYLE })
      document.head.append(style)
      const language = new MutationObserver(show)
      language.observe(document.documentElement, { attributeFilter: ['lang'] })
      Reflect.set(window, CLAIM, true)
      scope.effect(() => () => {
        asked++
        leave()
        quietly(leaveChat)
        language.disconnect()
        style.remove()
        Reflect.set(window, CLAIM, false)
      })
      void show()
    }

    /** @param {() => any} work */
    function quietly(work) {
      try {
        return work()
      } catch (error) {
        console.warn('te:', error)
      }
    }

    const startOnce = (/** @type {any} */ scope) => void quietly(() => Reflect.get(window, CLAIM) || start(scope))
    return { apply: (/** @type {any} */ ctx) => void quietly(() => ctx.inject(['slots'], startOnce)) }
  },
})
