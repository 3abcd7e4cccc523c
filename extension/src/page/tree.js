// Moving about the page as the picker does: through shadow roots and the frames that it may enter.

import { contentBox, frameBox } from '../../../internal/page/js/area.js'
import { elementAt, shadowOf } from '../../../internal/page/js/dom.js'
import { documentIn } from './frames.js'

/** @param {number} x @param {number} y @returns {Element | null} */
export function deepestAt(x, y, within = document) {
  const hit = elementAt(x, y, within)
  const inner = hit && documentIn(hit)
  if (!inner) return hit?.closest('svg') ?? hit
  const frame = frameBox(/** @type {HTMLElement} */ (hit))
  return deepestAt((x - frame.x) / frame.scale, (y - frame.y) / frame.scale, inner) ?? hit
}

/** @param {Element} element */
const frameAround = element => /** @type {HTMLElement | null} */ (element.ownerDocument.defaultView?.frameElement)

/** An element's box in the top frame's viewport. @param {Element} element */
export function boxOf(element) {
  let box = getComputedStyle(element).display === 'contents' ? contentBox(element) : element.getBoundingClientRect()
  for (let owner = frameAround(element); owner; owner = frameAround(owner)) {
    const { x, y, scale } = frameBox(owner)
    box = new DOMRect(x + box.x * scale, y + box.y * scale, box.width * scale, box.height * scale)
  }
  return box
}

/** @param {Element} element @returns {Element | null} */
export function parentOf(element) {
  if (element === element.ownerDocument.body) return frameAround(element)
  return element.parentElement ?? /** @type {ShadowRoot} */ (element.parentNode)?.host ?? frameAround(element)
}

/** The children that take up room. @param {Element | null} element */
export function childrenOf(element) {
  const holders = element ? [documentIn(element)?.body, shadowOf(element), element] : []
  return holders.flatMap(holder => [...(holder?.children ?? [])]).filter(child => boxOf(child).width > 0)
}

/** @param {Element} element */
export function labelOf(element) {
  const [id, first] = [element.getAttribute('id'), element.classList[0]]
  return (element.localName + (id ? `#${id}` : first ? `.${first}` : '')).slice(0, 48)
}
