// The element that was picked. The page keeps it, as the browser ends an idle background.

import { frameOf } from './frames.js'

/** @typedef {{frame: number, label: string, fresh: boolean}} Pick it is fresh until the popup has shown it */

const PICKED = 'pagelens-picked'

/** The last one picked in this frame. @type {Element | undefined} */
export let pickedElement
/** The last one picked in any frame. Only the top frame knows. @type {Pick | null} */
let last = null

/** The picker runs in the top frame, and ids are each frame's own, so it hands an element over by an event. */
export function awaitPicks() {
  if (window !== top) addEventListener(PICKED, event => (pickedElement = /** @type {Element} */ (event.composedPath()[0])), true)
}

/** @param {Element} element @param {string} label */
export function setPick(element, label) {
  last = { frame: frameOf(element.ownerDocument), label, fresh: true }
  if (element.ownerDocument === document) pickedElement = element
  else element.dispatchEvent(new Event(PICKED, { composed: true }))
}

export function takePick() {
  const taken = last
  last &&= { ...last, fresh: false }
  return taken
}

/** The start of the page's HTML or of the picked element's, only to be counted. @param {{picked: boolean, limit: number}} options */
export function html({ picked, limit }) {
  return (picked ? pickedElement : document.documentElement)?.outerHTML.slice(0, limit) ?? ''
}
