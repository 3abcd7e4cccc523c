import assert from 'node:assert/strict'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, afterEach, before, describe, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { startChromium } from './chromium.js'
import { startFirefox } from './firefox.js'
import { awaitPopup, openPopup, VIEWS } from './popup.js'
import { cli, comparable, serve, until } from './setup.js'

const site = await serve(fileURLToPath(new URL('pages', import.meta.url)))
const otherSite = site.replace('127.0.0.1', 'localhost')
const STRICT = `content-security-policy=${encodeURIComponent("default-src 'none'; require-trusted-types-for 'script'")}`

for (const [name, start] of [['Chromium', startChromium], ['Firefox', startFirefox]]) {
  describe(name, () => {
    let driver, downloads, page, popup

    before(async () => {
      downloads = await mkdtemp(join(tmpdir(), 'pagelens-'))
      driver = await start(downloads)
    })
    afterEach(async () => {
      if (popup && !(await popup.isClosed())) await popup.close()
      await page?.close()
      page = popup = undefined
    })
    after(async () => {
      await driver?.browser.close()
      await rm(downloads, { recursive: true })
    })

    /** Opens a page, runs a function in it, and opens the popup. */
    async function visit(path, prepare = () => {}, ...args) {
      page = await driver.browser.newPage()
      await page.goto(new URL(path, site).href, { timeout: 90_000 })
      await page.evaluate(prepare, ...args)
      popup = await openPopup(driver, page)
    }
    const isPicking = () => page.evaluate(() => document.querySelector('[data-pagelens]') !== null)
    async function startPicking() {
      await popup.choose({})
      await popup.click('#pick')
      await popup.closed()
      await until(isPicking)
    }
    async function middleOf(selector, frame = page.mainFrame()) {
      const middle = (wanted, inner) => {
        const { x, y, width, height } = document.querySelector(wanted).getBoundingClientRect()
        const owner = inner ? frameElement.getBoundingClientRect() : { x: 0, y: 0 }
        return [Math.round(owner.x + x + width / 2), Math.round(owner.y + y + height / 2)]
      }
      return frame.evaluate(middle, selector, frame !== page.mainFrame())
    }
    async function picked() {
      popup = await awaitPopup(driver)
      return (await popup.shown()).text
    }
    function recordInput() {
      window.heard = []
      for (const view of [window, ...Array.from(window.frames)]) {
        for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click', 'dblclick', 'keydown', 'keyup', 'submit']) view.document.addEventListener(type, () => window.heard.push(type), true)
      }
    }

    test('captures a page, with its frame and its closed shadow root', async () => {
      await visit('cart.html?status=404')
      const { text, tokens } = await popup.choose({})
      for (const line of ['Page: "Your cart"', 'Status: 404', '[input] "Name" value="Sam"', '[clickable] "Show coupons"', '[checkbox] "Gift wrap" checked', '[button] "Chat"']) {
        assert.ok(text.includes(line), `${line} is not in ${text}`)
      }
      assert.ok(tokens > 100 && tokens < 400)
      assert.match(await until(async () => (await popup.shown()).html), /HTML.* \d+/)
      assert.match((await popup.choose({ view: 'table' })).text, /^Item,Price\nDesk lamp,\$24.00\nSpare bulb,\$3.50$/)
      assert.match((await popup.choose({ view: 'markdown' })).text, /^# Your cart\n\nPrices include \[sales tax\]\(.*\/tax\) and \*\*delivery\*\*/)
      const { elements } = JSON.parse((await popup.choose({ view: 'sifr', styles: true })).text)
      const chat = Object.values(elements).find(element => element.text === 'Chat')
      assert.equal(chat.selector, 'iframe[title="Support"] >>> #chat')
      assert.ok(chat.styles.box.width > 0 && chat.styles.css)
    })

    test('no view gives away a secret, or turns text into markup', async () => {
      await visit('cart.html')
      for (const [choices] of VIEWS) {
        const { text } = await popup.choose(choices)
        assert.ok(text)
        assert.doesNotMatch(text, /hunter2|4111 1111/)
        assert.equal(await popup.evaluate(() => document.querySelectorAll('#preview :not(span)').length), 0)
      }
      assert.match((await popup.choose({})).text, /"<img src=x onerror=alert\(1\)> 台灯"[^]*"Password" filled/)
    })

    test('copies and saves the capture, and remembers the choices', async () => {
      await visit('cart.html')
      const { text } = await popup.choose({ view: 'markdown', budget: '500' })
      await popup.click('#copy')
      await until(() => popup.evaluate(() => document.getElementById('copy').textContent.startsWith('Copied')))
      await popup.close()
      assert.equal(await driver.clipboard(page), text)

      popup = await openPopup(driver, page)
      assert.equal(await popup.evaluate(() => document.forms[0].elements.budget.value), '500')
      await popup.click('#save')
      assert.equal(await until(() => readFile(join(downloads, '127.0.0.1-markdown.md'), 'utf8').catch(() => '')), `${text}\n`)
    })

    test('picks an element without triggering it, even by a double click', async () => {
      await visit('cart.html', recordInput)
      await startPicking()
      await page.mouse.click(...(await middleOf('#pay')), { count: 2 })
      assert.equal(await picked(), '@1 [button type="submit"] "Pay"')
      assert.deepEqual(await page.evaluate(() => window.heard), [])
      assert.equal(await isPicking(), false)
      assert.match((await popup.choose({ scope: 'page' })).text, /^Page: "Your cart"/)
    })

    test('the keys go to the parent, the child and a sibling', async () => {
      await visit('cart.html', recordInput)
      await startPicking()
      await page.mouse.move(...(await middleOf('#pay')))
      for (const key of ['ArrowUp', 'ArrowUp', 'ArrowDown', 'ArrowLeft', 'Enter']) await page.keyboard.press(key)
      assert.match(await picked(), /^@1 \[table\]\n {2}"Item" \| "Price"/)
      assert.deepEqual(await page.evaluate(() => window.heard), [])

      await page.evaluate(() => document.querySelector('table').remove())
      assert.match((await popup.choose({})).notice, /picked element is gone/)
    })

    test('Escape cancels, and gives the page its input back', async () => {
      await visit('cart.html', recordInput)
      await startPicking()
      await page.keyboard.press('Escape')
      await until(async () => !(await isPicking()))
      await page.mouse.click(...(await middleOf('h1')))
      assert.deepEqual(await page.evaluate(() => window.heard), ['pointerdown', 'mousedown', 'mouseup', 'click'])
      popup = await openPopup(driver, page)
      assert.equal(await popup.evaluate(() => document.getElementById('scopes').hidden), true)
    })

    test('the wheel scrolls the pane beneath the picker, and the popup ends it', async () => {
      await visit('support.html', () => (document.body.innerHTML = '<div style="height: 200px; overflow: auto"><p style="height: 900px">Terms</p></div>'))
      await startPicking()
      await page.mouse.move(100, 100)
      await page.mouse.wheel({ deltaY: 120 })
      await until(() => page.evaluate(() => document.querySelector('div').scrollTop > 0))
      popup = await openPopup(driver, page)
      assert.equal(await isPicking(), false)
    })

    test('picks in a frame', async () => {
      await visit('cart.html', () => document.querySelector('iframe').scrollIntoView())
      await page.evaluate(recordInput)
      await startPicking()
      await page.mouse.click(...(await middleOf('#chat', page.frames()[1])))
      assert.equal(await picked(), '@1 [button] "Chat"')
      assert.deepEqual(await page.evaluate(() => window.heard), [])
    })

    for (const [kind, show] of [['modal', 'showModal'], ['popover', 'showPopover']]) {
      test(`picks in a ${kind}, which stays open`, async () => {
        await visit('cart.html', method => {
          document.body.insertAdjacentHTML('beforeend', '<dialog popover><form method="dialog"><button id="agree">Agree</button></form></dialog>')
          document.querySelector('dialog')[method]()
        }, show)
        await startPicking()
        await page.mouse.click(...(await middleOf('#agree')))
        assert.match(await picked(), /^@1 \[button type="submit"\] "Agree"/)
      })
    }

    test('a strict content security policy breaks neither a capture nor the picker', async () => {
      await visit(`support.html?${STRICT}`)
      await startPicking()
      await page.mouse.click(...(await middleOf('#chat')))
      assert.equal(await picked(), '@1 [button] "Chat"')
    })

    test('every view says that a frame of another site is missing', async () => {
      await visit('cart.html', source => new Promise(resolve => Object.assign(document.querySelector('iframe'), { onload: () => resolve(), src: source })), `${otherSite}/support.html`)
      for (const [choices] of VIEWS) {
        const { text, notice } = await popup.choose(choices)
        assert.match(notice, /kept the extension out of 1 frame/)
        assert.ok(text.includes(notice), text)
      }
      assert.match((await popup.choose({})).text, /\[iframe\] "Support" not allowed/)
    })

    test('reads frames without an address, and frames in frames', async () => {
      await visit('support.html', () => new Promise(resolve => {
        document.body.innerHTML = '<div id="pagelens"></div><iframe srcdoc="<p>Inline</p><iframe src=support.html></iframe>"></iframe><iframe></iframe>'
        window.frames[1].document.body.append('Written')
        document.querySelector('iframe').addEventListener('load', () => resolve())
      }))
      assert.match((await popup.choose({})).text, /"Inline"[^]*"Chat"[^]*"Written"/)
    })

    test('says that a page is protected', async () => {
      page = await driver.browser.newPage()
      await driver.showProtectedPage(page)
      popup = await openPopup(driver, page)
      assert.match((await popup.choose({})).text, /^Page: .*\nURL: .*\nNote: the browser protects this page/)
      assert.equal(await popup.evaluate(() => document.getElementById('pick').disabled), true)
    })

    test('says that there is no table, and that a list is virtual', async () => {
      await visit('support.html')
      assert.match((await popup.choose({ view: 'table' })).notice, /no table/)
      assert.equal(await popup.evaluate(() => document.getElementById('copy').disabled), true)
      await page.evaluate(() => (document.body.innerHTML = '<table aria-rowcount="90"><tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td>4</table>'))
      assert.match((await popup.choose({ view: 'table' })).text, /^A,B\n1,2\n3,4\n# Partial: .*only some/)
    })

    test('a deep page is read to its end', async () => {
      await visit('support.html', () => {
        let inner = document.body
        for (let depth = 0; depth < 500; depth++) inner = inner.appendChild(document.createElement('section'))
        inner.append('The bottom')
      })
      assert.match((await popup.choose({})).text, /"The bottom"/)
    })

    test('a huge page keeps to the budget, and runs while it is read', async () => {
      await visit('support.html', () => {
        document.body.innerHTML = '<p><a href="/more">Read on</a> 關於這個項目的說明</p>'.repeat(20_000)
        return document.body.offsetHeight // its first layout is not the extension's time
      })
      const { text, tokens } = await popup.choose({ budget: '1000' })
      assert.match(text, /folded/)
      assert.ok(tokens > 800 && tokens <= 1000, `${tokens} tokens`)

      // A walk that held the page from start to end could not notice this.
      await page.evaluate(() => void setInterval(() => scrollBy(0, 3)))
      assert.match((await popup.choose({})).notice, /kept changing/)
    })

    if (name === 'Chromium') {
      test("every view equals the CLI's", async t => {
        t.after(() => cli('close'))
        await visit('cart.html')
        await page.setViewport({ width: 1280, height: 720 })
        await cli('open', page.url())
        for (const [choices, args] of VIEWS) assert.equal(comparable((await popup.choose(choices)).text), comparable(await cli(...args)))
        await startPicking()
        await page.mouse.click(...(await middleOf('#pay')).map((pixels, axis) => pixels + 28 * axis))
        await picked()
        for (const [choices, args] of VIEWS.slice(0, -1)) assert.equal(comparable((await popup.choose(choices)).text), comparable(await cli(...args, 'css=#checkout')))
      })

      test('the popup works by keyboard', async () => {
        await visit('cart.html')
        await popup.choose({})
        assert.equal(await popup.evaluate(() => document.activeElement.id), 'copy')
        await popup.page.focus('#pick')
        for (const key of ['Tab', 'ArrowRight']) await popup.page.keyboard.press(key)
        assert.match((await popup.shown()).text, /^\[1\] <a> Home/m)
      })
    } else {
      // Only Firefox lets a test reach the browser's own menu and keys.
      test('the shortcut starts the picker', async () => {
        page = await driver.browser.newPage()
        await page.goto(`${site}/cart.html`)
        await driver.inWindow(`document.querySelector('keyset[id*=pagelens] key[key=K]').doCommand()`)
        assert.ok(await until(isPicking))
      })

      test('the context menu captures the page', async () => {
        page = await driver.browser.newPage()
        await page.goto(`${site}/cart.html`)
        await page.mouse.click(...(await middleOf('h1')), { button: 'right' })
        const item = `document.querySelector('menuitem[label="Capture the page"]')`
        await until(() => driver.inWindow(`document.getElementById('contentAreaContextMenu').state === 'open' && ${item} !== null`))
        await driver.inWindow(`${item}.parentNode.parentNode.openMenu(true)`)
        await until(() => driver.inWindow(`${item}.parentNode.state === 'open'`))
        await driver.inWindow(`${item}.parentNode.activateItem(${item})`)
        popup = await awaitPopup(driver)
        assert.match((await popup.choose({})).text, /^Page: "Your cart"/)
      })
    }
  })
}
