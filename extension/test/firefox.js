// Firefox with the built extension. WebDriver reaches neither the toolbar nor a popup, so those go through the
// browser's own window.

import { launch } from 'puppeteer-core'
import { built, program, until } from './setup.js'

const POPUP = `[...document.querySelectorAll('.webextension-popup-browser')].find(popup => popup.currentURI.spec.endsWith('/popup.html'))`

export async function startFirefox(downloads) {
  const browser = await launch({
    browser: 'firefox', executablePath: program('FIREFOX', 'firefox-esr'), args: ['--remote-allow-system-access'], defaultViewport: null, timeout: 90_000,
    extraPrefsFirefox: { 'browser.download.folderList': 2, 'browser.download.dir': downloads, 'browser.download.alwaysOpenPanel': false },
  })
  const id = await browser.installExtension(built('extension/pagelens-firefox.zip'))
  const { result: tree } = await browser.connection.send('browsingContext.getTree', { 'moz:scope': 'chrome' })

  async function inWindow(expression) {
    const { result } = await browser.connection.send('script.evaluate', { expression, target: { context: tree.contexts[0].context }, awaitPromise: true })
    if (result.type !== 'success') throw new Error(result.exceptionDetails.text)
    return result.result.value
  }

  /** The function sees the popup's `document` and `window`, and counts as a person's act. */
  async function evaluate(run, ...args) {
    const reply = crypto.randomUUID()
    const script = `((window, document) => {
      document.notifyUserGestureActivation()
      try { sendAsyncMessage('${reply}', JSON.stringify({ value: (${run})(...${JSON.stringify(args)}) })) }
      catch (error) { sendAsyncMessage('${reply}', JSON.stringify({ error: String(error) })) }
    })(content, content.document)`
    const { value, error } = JSON.parse(await inWindow(`new Promise(resolve => {
      const { messageManager } = ${POPUP}
      messageManager.addMessageListener('${reply}', ({ data }) => resolve(data))
      messageManager.loadFrameScript(${JSON.stringify(`data:text/javascript;charset=utf-8,${encodeURIComponent(script)}`)}, false)
    })`))
    if (error) throw new Error(error)
    return value
  }

  return {
    browser,
    inWindow,
    async showProtectedPage() {
      await inWindow(`void openTrustedLinkIn('about:license', 'current')`)
      await until(() => inWindow(`gBrowser.currentURI.spec === 'about:license' && !gBrowser.webProgress.isLoadingDocument`))
    },
    pressButton: () => inWindow(`ChromeUtils.importESModule('resource://gre/modules/ExtensionParent.sys.mjs').ExtensionParent.apiManager.global
      .browserActionFor(WebExtensionPolicy.getByID('${id}').extension).triggerAction(window)`),
    clipboard: () => inWindow('navigator.clipboard.readText()'),
    async popup() {
      await until(() => inWindow(`${POPUP}?.closest('panel')?.state === 'open'`))
      return {
        evaluate,
        click: selector => evaluate(wanted => void window.setTimeout(() => document.querySelector(wanted).click()), selector),
        dismiss: () => inWindow(`${POPUP}.closest('panel').hidePopup()`),
        isClosed: () => inWindow(`!document.querySelector('.webextension-popup-browser')`),
      }
    },
  }
}
