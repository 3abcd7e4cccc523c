// Chromium with the built extension.

import { launch, TargetCloseError } from 'puppeteer-core'
import { built, program } from './setup.js'

// A headless browser says that it has none. The CLI corrects that too.
const HAS_MOUSE = '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4'

/** A popup may close before it has answered. */
function unlessClosed(error) {
  if (!(error instanceof TargetCloseError)) throw error
}

export async function startChromium(downloads) {
  const browser = await launch({
    executablePath: program('CHROMIUM', 'chromium'), pipe: true, enableExtensions: true, defaultViewport: null, timeout: 90_000,
    args: ['--window-size=1280,860', '--screen-info={1920x1080}', '--disable-gpu', HAS_MOUSE, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
    downloadBehavior: downloads && { policy: 'allow', downloadPath: downloads },
  })
  const id = await browser.installExtension(built('extension/chrome'))
  const find = test => browser.waitForTarget(test, { timeout: 90_000 })
  await find(target => target.url() === `chrome-extension://${id}/background.js`)
  const extension = (await browser.extensions()).get(id)
  const seen = new WeakSet()
  return {
    browser,
    showProtectedPage: page => page.goto('chrome://version/'),
    pressButton: page => extension.triggerAction(page),
    async clipboard(page) {
      await browser.defaultBrowserContext().overridePermissions(new URL(page.url()).origin, ['clipboard-read'])
      return page.evaluate(() => navigator.clipboard.readText())
    },
    async popup() {
      const target = await find(candidate => candidate.url() === `chrome-extension://${id}/popup.html` && !seen.has(candidate))
      seen.add(target)
      const page = await target.asPage()
      const evaluate = (run, ...args) => page.evaluate(run, ...args)
      return {
        page,
        evaluate,
        click: selector => evaluate(wanted => document.querySelector(wanted).click(), selector).catch(unlessClosed),
        dismiss: () => evaluate(() => close()).catch(unlessClosed),
        isClosed: () => !browser.targets().includes(target),
      }
    },
  }
}
