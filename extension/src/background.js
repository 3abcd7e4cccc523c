// Does the work for the popup, the shortcuts and the context menu.

import { render, startEngine } from './engine.js'
import { ask, enter } from './tab.js'

/** So many characters of HTML are counted, which bounds the time that takes. */
const HTML_LIMIT = 2_000_000

let running = new AbortController()

/** Each takes a tab's id and what the popup sends with it. */
export const actions = {
  /** @param {number} tabId @returns {Promise<{readable: boolean, pick?: import('./page/picked.js').Pick}>} */
  async open(tabId) {
    if (!(await isReadable(tabId))) return { readable: false }
    await ask(tabId, 0, 'stopPicking') // or the capture would find the page covered
    return { readable: true, pick: await ask(tabId, 0, 'takePick') }
  },

  /** @param {number} tabId @param {import('./engine.js').Request} request */
  async capture(tabId, request) {
    running.abort()
    const { signal } = (running = new AbortController())
    if (await isReadable(tabId)) return render(tabId, { ...request, status: await ask(tabId, 0, 'status') }, signal)
    const { title, url } = await chrome.tabs.get(tabId)
    return render(tabId, { ...request, protected: { title, url } }, signal)
  },

  /** @param {number} tabId @param {{picked?: number}} request */
  async weighHTML(tabId, { picked }) {
    const html = await ask(tabId, picked ?? 0, 'html', { picked: picked !== undefined, limit: HTML_LIMIT })
    return { tokens: (await startEngine()).count(html), whole: html.length < HTML_LIMIT }
  },

  /** @param {number} tabId */
  async pick(tabId) {
    running.abort()
    await ((await isReadable(tabId)) ? ask(tabId, 0, 'pick') : chrome.action.openPopup())
  },

  /** If the window has lost the focus this fails, and the pick waits for the popup to be opened by hand. */
  picked: () => chrome.action.openPopup(),
}

/** @param {number} tabId */
async function isReadable(tabId) {
  return (await enter(tabId)) && !(await ask(tabId, 0, 'isViewer'))
}

chrome.runtime.onMessage.addListener(({ action, tabId, request }, _, respond) => {
  actions[/** @type {keyof typeof actions} */ (action)](tabId, request).then(value => respond({ value }), error => respond({ error: error.message }))
  return true
})

chrome.commands.onCommand.addListener((_, tab) => tab?.id && actions.pick(tab.id))

chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => (menuItemId === 'pick' && tab?.id ? actions.pick(tab.id) : chrome.action.openPopup()))

chrome.runtime.onInstalled.addListener(() => {
  for (const [id, title] of [['capture', 'Capture the page'], ['pick', 'Pick an element']]) {
    chrome.contextMenus.create({ id, title, contexts: ['page', 'frame', 'selection', 'link', 'editable', 'image', 'video', 'audio'] })
  }
})
