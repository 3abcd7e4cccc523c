// Which of the browser's frames an element shows.

import { elementOf } from '../../../internal/page/js/dom.js'

/** Chrome cannot tell, so there each frame is told its own number. @param {Document} shown */
export function frameOf(shown) {
  const view = /** @type {Window & typeof globalThis} */ (shown.defaultView)
  return chrome.runtime.getFrameId?.(view) ?? view.pagelens?.frame ?? -1
}

/** The document in a frame of the page's own origin. `activeTab` reaches no other. @param {Element | undefined} element */
export function documentIn(element) {
  return element?.matches('iframe,frame') ? /** @type {HTMLIFrameElement} */ (element).contentDocument : null
}

/** @param {number[]} ids */
export function frames(ids) {
  return JSON.stringify(ids.map(id => documentIn(elementOf(id))).map(shown => shown && frameOf(shown)))
}
