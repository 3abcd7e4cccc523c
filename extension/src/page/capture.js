// The CLI's walk, with what an extension has in place of the debugger.

import { adoptClosedRoots, possibleHosts, setListeners } from '../../../internal/page/js/census.js'
import { allRoots, idOf } from '../../../internal/page/js/dom.js'
import { stopObserving } from '../../../internal/page/js/mutations.js'
import { Walk } from '../../../internal/page/js/walk.js'
import { pickedElement } from './picked.js'

const CLICK_HANDLERS = '[onclick],[ondblclick],[onmousedown],[onmouseup],[onpointerdown],[onpointerup]'
const ATTEMPTS = 3

/** @param {import('../../../internal/page/js/walk.js').CaptureOptions & {picked: boolean}} options */
export function* walk(options) {
  yield* findClosedRoots()
  findListeners()
  const query = options.picked && pickedElement ? { id: idOf(pickedElement) } : undefined
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const current = new Walk({ ...options, query })
    if (yield* complete(current)) return current.finish()
  }
  throw new Error('the page kept changing while it was read; try again when it is still')
}

/** Tells whether the walk kept its place. The page runs at each pause, and may move what was to come next. @param {Walk} current */
function* complete(current) {
  const place = () => [scrollX, scrollY, ...current.visits.flatMap(({ element, next }) => [element.isConnected, next?.parentNode])]
  for (let more = true; more; ) {
    more = current.advance(200)
    stopObserving()
    const before = place()
    yield
    if (place().some((value, index) => value !== before[index])) return false
  }
  return true
}

/** @returns {Generator<void, void>} */
export function* findClosedRoots() {
  const found = []
  for (const host of possibleHosts()) {
    const root = host instanceof HTMLElement && (chrome.dom?.openOrClosedShadowRoot(host) ?? host.openOrClosedShadowRoot)
    if (root) found.push(root)
    yield
  }
  adoptClosedRoots(...found)
  if (found.length) yield* findClosedRoots() // they may hold more
}

/** Only handlers that are attributes can be seen from here. */
function findListeners() {
  const roots = allRoots()
  const having = (/** @type {string} */ selector) => roots.flatMap(root => [...root.querySelectorAll(selector)]).map(idOf)
  setListeners(having(CLICK_HANDLERS), having('[onwheel]'))
}
