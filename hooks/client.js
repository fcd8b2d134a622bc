// The panel's browser half. It draws what `te panel` has worked out and worded, always as text.
// DSH's window does not start if a plugin fails to load, so nothing here may throw or wait for a service.
Reflect.get(window, '__ModuleLoader__').load({
  id: 'dsh-plugin-te',
  /** @param {(name: string) => any} require */
  factory(require) {
    const FORMAT = 1
    const ASK_EVERY_MS = 1000
    const RETRY_MS = 10_000
    // Installed both as a row and as a package, only one copy acts.
    const CLAIM = Symbol.for('te.panel')

    // The status item takes a line of its own, and DSH's items still share theirs.
    const STYLE = `
      [data-composer-dock]:has(.te-status) { flex-wrap: wrap; row-gap: 0 }
      [data-composer-dock]:has(.te-status) > [data-slot] > :not(.te-status) { flex: 1 1 0; max-width: max-content }
      .te-status { order: 1; flex: 0 0 100%; box-sizing: border-box; display: flex; flex-wrap: wrap;
        justify-content: center; gap: 0 12px; padding: 1px 8px;
        font-size: 12px; line-height: 20px; color: var(--dsw-alias-label-tertiary); font-variant-numeric: tabular-nums }
      .te-status span { white-space: nowrap }
      .te-status [data-name=cost] { color: var(--dsw-alias-label-primary) }
      .te-tab { --accent: var(--dsw-alias-state-business-primary, #4d6bfe); --line: var(--dsw-alias-border-l2, #8884);
        box-sizing: border-box; width: 100%; max-width: 744px; margin: 0 auto; padding: 20px 16px 32px;
        font-size: 13px; line-height: 20px; color: var(--dsw-alias-label-primary); overflow-wrap: anywhere;
        font-variant-numeric: tabular-nums }
      .te-tab h2 { margin: 24px 0 6px; font-size: 14px; font-weight: 600 }
      .te-tab p, .te-tab ul, .te-tab dd { margin: 0; padding: 0; list-style: none }
      .te-tab small, .te-tab dt, .te-note { font-size: 12px; color: var(--dsw-alias-label-secondary) }
      .te-tab small { display: block }
      .te-tab code { font-family: var(--dsw-font-mono, monospace); font-size: 12px }
      .te-figures { display: flex; flex-wrap: wrap; gap: 8px; margin: 0 0 8px }
      .te-figures div { flex: 1 1 96px; padding: 10px 12px; border: 1px solid var(--line); border-radius: 10px }
      .te-figures b { font-size: 18px; line-height: 28px; font-weight: 600 }
      .te-part { display: grid; grid-template-columns: minmax(0, 8em) 1fr 4.5em 2.5em; gap: 8px; align-items: center }
      .te-part i { height: 8px; min-width: 2px; border-radius: 4px; background: var(--accent) }
      .te-part i ~ span { text-align: right }
      .te-tab svg { display: block; width: 100%; height: 110px; overflow: visible; border-bottom: 1px solid var(--line) }
      .te-tab .te-note + *, .te-tab h2 + svg { margin-top: 6px }
      .te-tab svg * { vector-effect: non-scaling-stroke; stroke-width: 2 }
      .te-tab polygon { fill: var(--accent); opacity: .12 }
      .te-tab polyline { fill: none; stroke: var(--accent) }
      .te-tab line { stroke: currentColor; stroke-dasharray: 4 3 }
      .te-miss, .te-urgent { color: var(--dsw-alias-state-error-primary, #d33) }
      .te-compaction { color: var(--dsw-alias-state-success-primary, #2a7) }
      .te-nudge { color: var(--dsw-alias-state-warn-primary, #d80) }
      .te-tab .te-row { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; padding: 6px 0;
        border-top: 1px solid var(--line) }
      .te-row > :first-child { flex: 1 1 6em; min-width: 0 }
      .te-row > .te-answer { flex-basis: 100%; white-space: pre-line }
      .te-answer:empty { position: absolute }
      .te-tab button, .te-tab input[type=text] { box-sizing: border-box; min-height: 28px; padding: 2px 10px; font: inherit;
        color: inherit; background: none; border: 1px solid var(--dsw-alias-border-l3, #8886); border-radius: 8px }
      .te-tab input[type=text] { width: 7.5em }
      .te-tab input[type=checkbox] { width: 18px; height: 18px; accent-color: var(--accent) }
      .te-tab button, .te-tab input { scroll-margin-bottom: 200px }
      .te-tab button { cursor: pointer }
      .te-tab button:hover { background: var(--dsw-alias-interactive-bg-hover) }
      .te-tab :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }`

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

    /** @param {any} React */
    function components(React) {
      const { createElement: h, useEffect, useState } = React

      /**
       * @param {string} request
       * @param {string} session
       * @returns {[any, () => void]} The view, which is kept up to date, and a way to read it again at once.
       */
      function useView(request, session) {
        const [view, setView] = useState()
        const [reloads, setReloads] = useState(0)
        useEffect(() => {
          let isWanted = true
          let timer = 0
          async function load() {
            if (!document.hidden) {
              const answer = await ask(request, session)
              if (isWanted) setView(known(answer))
            }
            if (isWanted) timer = window.setTimeout(load, ASK_EVERY_MS)
          }
          void load()
          return () => {
            isWanted = false
            clearTimeout(timer)
          }
        }, [request, session, reloads])
        return [view, () => setReloads((/** @type {number} */ count) => count + 1)]
      }

      /**
       * @param {{ session: string, reload: () => void }} tab
       * @returns {[(request: string, values: string[]) => Promise<void>, any]} A way to act, and what te said to it.
       */
      function useAction({ session, reload }) {
        const [answer, setAnswer] = useState()
        const act = async (/** @type {string} */ request, /** @type {string[]} */ values) => {
          setAnswer(await ask(request, session, values))
          reload()
        }
        const className = answer?.isDone ? 'te-answer te-note' : 'te-answer te-urgent'
        return [act, h('p', { className, role: 'status' }, ...withCode(answer?.text ?? ''))]
      }

      /** @param {string} text */
      const withCode = (text) => text.split('`').map((part, at) => (at % 2 ? h('code', null, part) : part))

      /** @param {string | null} text */
      const note = (text) => text && h('p', { className: 'te-note' }, ...withCode(text))

      /**
       * @param {string} title
       * @param {any[]} children
       */
      const section = (title, ...children) => h('section', null, h('h2', null, title), ...children)

      /** @param {{ sessionId: string }} props */
      function Status({ sessionId }) {
        const [view] = useView('status', sessionId)
        if (!view) return null
        const item = (/** @type {any} */ { name, text, hint, is_urgent }) =>
          h('span', { key: name, 'data-name': name, title: hint, className: is_urgent ? 'te-urgent' : '' }, text)
        const props = { className: 'te-status', role: 'group', 'aria-label': view.label, lang: view.language }
        return h('span', props, view.items.map(item))
      }

      /** @param {any} figure */
      const figure = ({ label, cost, detail }) =>
        h('div', null, h('dt', null, label), h('dd', null, h('b', null, cost), h('small', null, detail)))

      /** @param {any} split */
      function split({ title, parts }) {
        const part = (/** @type {any} */ { name, figure, share, percent }) => {
          const bar = h('i', { style: { width: `${100 * share}%` } })
          const figures = [figure, percent].map((text) => h('span', null, text))
          return h('li', { className: 'te-part' }, h('span', null, name), bar, ...figures)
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
      function Row({ tab, row: { text, detail, button } }) {
        const [act, answer] = useAction(tab)
        const onClick = () => act(button.request, [button.value])
        return h(
          'li',
          { className: 'te-row' },
          h('div', null, ...withCode(text), detail && h('small', null, detail)),
          button && h('button', { type: 'button', onClick, 'aria-label': `${button.label}: ${text}` }, button.label),
          button && answer,
        )
      }

      /** @param {any} props */
      function Budget({ tab, form, field }) {
        const [act, answer] = useAction(tab)
        const [typed, setTyped] = useState()
        useEffect(() => setTyped(undefined), [field.value])
        const value = typed ?? field.value
        const id = `te-${field.key}`
        const onChange = (/** @type {any} */ event) => setTyped(event.target.value)
        const onSubmit = (/** @type {Event} */ event) => {
          event.preventDefault()
          void act('budget', [field.key, value])
        }
        return h(
          'form',
          { className: 'te-row', onSubmit },
          h('div', null, h('label', { htmlFor: id }, field.label), field.left && h('small', null, field.left)),
          h('input', { id, type: 'text', value, onChange, placeholder: form.none, autoComplete: 'off' }),
          h('button', { type: 'submit', 'aria-label': `${form.save}: ${field.label}` }, form.save),
          answer,
        )
      }

      /** @param {any} props */
      function Wait({ tab, wait }) {
        const [act, answer] = useAction(tab)
        const onChange = () => act('wait', [wait.is_on ? 'off' : 'on'])
        return h(
          'div',
          { className: 'te-row' },
          h('div', null, h('label', { htmlFor: 'te-wait' }, wait.label), wait.note && h('small', null, wait.note)),
          h('input', { id: 'te-wait', type: 'checkbox', checked: wait.is_on, onChange }),
          answer,
        )
      }

      /** @param {{ sessionId: string }} props */
      function Tab({ sessionId }) {
        const [view, reload] = useView('tab', sessionId)
        if (!view) return null
        const tab = { session: sessionId, reload }
        const row = (/** @type {any} */ row, /** @type {number} */ at) =>
          h(Row, { key: row.button?.value ?? at, tab, row })
        const list = (/** @type {any} */ list) =>
          section(list.title, note(list.note), h('ul', null, list.rows.map(row)))
        const form = view.budgets
        const budget = (/** @type {any} */ field) => h(Budget, { tab, form, field })
        return h(
          'div',
          { className: 'te-tab', lang: view.language },
          h('dl', { className: 'te-figures' }, ...view.figures.map(figure)),
          h('div', null, ...view.notes.map(note), ...view.splits.map(split)),
          view.curve && curve(view.curve),
          ...view.lists.map(list),
          section(form.title, note(form.note), ...form.fields.map(budget), h(Wait, { tab, wait: view.wait })),
        )
      }

      /** @param {(props: any) => any} Inner */
      const contained = (Inner) =>
        class extends React.Component {
          state = { hasFailed: false }
          static getDerivedStateFromError = () => ({ hasFailed: true })
          render() {
            const { sessionId } = this.props
            const isShown = !this.state.hasFailed && typeof sessionId === 'string'
            return isShown ? h(Inner, { key: sessionId, sessionId }) : null
          }
        }

      return { Status: contained(Status), Tab: contained(Tab) }
    }

    /**
     * Takes its places once te has answered, and again when the window's language changes.
     * @param {any} scope
     */
    function start(scope) {
      const { Status, Tab } = components(require('react'))
      const { slots } = scope
      /** @type {(() => void)[]} */
      const places = []
      let timer = 0
      let asked = 0

      /**
       * @param {{ name: string, label?: () => string }} options
       * @param {unknown} component
       */
      function place(options, component) {
        const register = () => slots.register({ ...options, id: 'te', order: 50 }, component)
        places.push(slots.inject(options.name, () => quietly(register) ?? (() => {})))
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
          quietly(() => place({ name: 'conversation.composer.dock' }, Status))
          quietly(() => place({ name: 'conversation.view', label: () => view.title }, Tab))
        }
      }

      const style = Object.assign(document.createElement('style'), { textContent: STYLE })
      document.head.append(style)
      const language = new MutationObserver(show)
      language.observe(document.documentElement, { attributeFilter: ['lang'] })
      Reflect.set(window, CLAIM, true)
      scope.effect(() => () => {
        asked++
        leave()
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
