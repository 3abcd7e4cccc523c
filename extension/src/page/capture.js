// The CLI's walk, with what an extension has in place of the debugger.

import { adoptClosedRoots, isPossibleHost, setListeners } from '../../../internal/page/js/census.js'
import { removedControls } from '../../../internal/page/js/describe.js'
import { idOf, knownRoots, shadowOf } from '../../../internal/page/js/dom.js'
import { stopObserving } from '../../../internal/page/js/mutations.js'
import { Walk } from '../../../internal/page/js/walk.js'
import { pickedElement } from './picked.js'

const CLICK_HANDLERS = '[onclick],[ondblclick],[onmousedown],[onmouseup],[onpointerdown],[onpointerup]'
const ATTEMPTS = 3

/** @param {import('../../../internal/page/js/walk.js').CaptureOptions & {picked: boolean}} options */
export function* walk(options) {
  yield* findRoots()
  findListeners()
  const query = options.picked && pickedElement ? { id: idOf(pickedElement) } : undefined
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const current = new Walk({ ...options, query })
    if (yield* inSteps(current)) return current.complete(removedControls())
  }
  throw new Error('the page kept changing while it was read; try again when it is still')
}

/** Tells whether the walk kept its place. The page runs at each pause, and may move what was to come next. @param {Walk} current */
function* inSteps(current) {
  const place = () => [scrollX, scrollY, ...current.visits.flatMap(({ element, inside, next }) => [element.isConnected, inside?.at(next)?.node.parentNode])]
  for (let more = true; more; ) {
    more = current.advance(200)
    stopObserving()
    const before = place()
    yield
    if (place().some((value, index) => value !== before[index])) return false
  }
  return true
}

/** Makes every shadow root known, the closed ones too. */
export function* findRoots() {
  /** @type {ParentNode[]} */
  const roots = [document]
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const closed = element instanceof HTMLElement && isPossibleHost(element) && (chrome.dom?.openOrClosedShadowRoot(element) ?? element.openOrClosedShadowRoot)
      if (closed) adoptClosedRoots(closed)
      const shadow = shadowOf(element)
      if (shadow) roots.push(shadow)
      yield
    }
  }
}

/** Only handlers that are attributes can be seen from here. */
function findListeners() {
  const having = (/** @type {string} */ selector) => knownRoots().flatMap(root => [...root.querySelectorAll(selector)]).map(idOf)
  setListeners(having(CLICK_HANDLERS), having('[onwheel]'))
}
