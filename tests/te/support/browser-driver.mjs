// Works Chromium: one JSON order per line on stdin, one answer each on stdout. Every order waits for its element.
import { createInterface } from 'node:readline'
import { chromium } from 'playwright-core'

const [executablePath, locale] = process.argv.slice(2)
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
const page = await browser.newPage({ locale, viewport: { width: 1200, height: 900 } })
page.setDefaultTimeout(90_000)
const hosts = new Set()
page.on('request', (request) => hosts.add(new URL(request.url()).hostname))
const at = (selector) => page.locator(selector).first()

const orders = {
  open: (address) => page.goto(address).then(() => null),
  click: (selector) => at(selector).click(),
  fill: (selector, text) => at(selector).fill(text),
  press: (selector, key) => at(selector).press(key),
  pick: (selector, value) => at(selector).selectOption(value),
  see: (selector) => at(selector).innerText(),
  gone: (selector) => at(selector).waitFor({ state: 'detached' }),
  run: (script) => page.evaluate(script),
  until: (script) => page.waitForFunction(script).then(() => null),
  hosts: () => [...hosts].filter(Boolean),
  async look(width, height, colorScheme) {
    await page.setViewportSize({ width, height })
    await page.emulateMedia({ colorScheme })
  },
  picture: (path) => page.screenshot({ path, animations: 'disabled' }).then(() => null),
  // Has the panel's requests fail if their body holds this, in place of any earlier change.
  async block(part) {
    await page.unrouteAll({ behavior: 'ignoreErrors' })
    await page.route('**/api/te.panel', (route) =>
      route.request().postData().includes(part) ? route.abort() : route.continue(),
    )
  },
  // Changes what DSH sends for some addresses, in place of any earlier change.
  async rewrite(part, from, to) {
    await page.unrouteAll({ behavior: 'ignoreErrors' })
    await page.route(
      ({ href }) => href.includes(part),
      async (route) => {
        const response = await route.fetch()
        await route.fulfill({ response, body: (await response.text()).replaceAll(from, to) })
      },
    )
  },
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line)
  try {
    console.log(JSON.stringify({ value: await orders[name](...values) }))
  } catch (error) {
    const text = await page.evaluate('document.body?.innerText').catch(String)
    console.log(JSON.stringify({ error: `${error.message}\nThe page says:\n${text}` }))
  }
}
await page.unrouteAll({ behavior: 'ignoreErrors' })
await browser.close()
