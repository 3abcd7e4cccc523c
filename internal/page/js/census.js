// What only the debugger can see: listeners and closed shadow roots. It finds them and hands them in here.

import { allRoots, canHost, closedRoots, elementOf, idOf, knownRoots, shadowOf, tagOf } from './dom.js'
import { CONTROL_ROLES, roleOf } from './roles.js'

/** @type {Set<Element>} */
export const clickListeners = new Set()
/** @type {Set<Element>} */
export const wheelListeners = new Set()

/** Gives ids to nodes from the debugger; 0 to those that are not elements here. @param {Node[]} nodes */
export function adopt(...nodes) {
  return nodes.map(node => (node.nodeType === 1 && node.ownerDocument === document ? idOf(/** @type {Element} */ (node)) : 0))
}

/** Whether something has been handed in that may change a capture. */
let news = false

export function takeNews() {
  const had = news
  news = false
  return had
}

/** @param {number[]} click @param {number[]} wheel */
export function setListeners(click, wheel) {
  // A control is one with or without a listener.
  if (replace(clickListeners, click).some(element => !CONTROL_ROLES.has(roleOf(element)))) news = true
  if (replace(wheelListeners, wheel).length) news = true
}

/** Returns the elements in the document that have come or gone. @param {Set<Element>} listeners @param {number[]} ids */
function replace(listeners, ids) {
  const now = new Set(ids.flatMap(id => elementOf(id) ?? []))
  const changed = [...now.symmetricDifference(listeners)].filter(element => element.isConnected)
  listeners.clear()
  for (const element of now) listeners.add(element)
  return changed
}

/** A quick count of the elements in the roots met so far. */
export function countElements() {
  let count = 0
  for (const root of knownRoots()) count += countIn(root)
  return count
}

/** A document's own list is several times as fast as a query. @param {Document | ShadowRoot} root */
function countIn(root) {
  return ('getElementsByTagName' in root ? root.getElementsByTagName('*') : root.querySelectorAll('*')).length
}

/** Counts those too of the frames that are open to this script. */
export function countWithFrames() {
  let count = countElements()
  const roots = knownRoots()
  for (const root of roots) {
    for (const { contentDocument } of /** @type {NodeListOf<HTMLIFrameElement>} */ (root.querySelectorAll('iframe'))) {
      if (!contentDocument) continue
      count += countIn(contentDocument)
      roots.push(contentDocument)
    }
  }
  return count
}

/** What the debugger's search for "<" finds if no closed root is left to find: every element, and text with a "<". */
export function countSearchable() {
  let count = 0
  for (const root of allRoots()) {
    const top = root instanceof Document ? root.documentElement : root
    if (!top) continue
    count += countIn(root)
    const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT | NodeFilter.SHOW_CDATA_SECTION)
    while (texts.nextNode()) if (texts.currentNode.nodeValue?.includes('<')) count++
  }
  return count
}

/** Whether an element could hold a closed root that is not yet known. @param {Element} element */
export function isPossibleHost(element) {
  return canHost(tagOf(element)) && !shadowOf(element)
}

export function possibleHosts() {
  return allRoots().flatMap(root => [...root.querySelectorAll('*')].filter(isPossibleHost))
}

/** @param {ShadowRoot[]} roots */
export function adoptClosedRoots(...roots) {
  for (const host of closedRoots.keys()) if (!host.isConnected) closedRoots.delete(host)
  for (const root of roots) closedRoots.set(root.host, root)
  news = true
}
