// Whether the page is still as it was captured. An action then needs no new capture to find its target and to
// measure its effects from. What a caller is shown always comes from a new one.

import { focusedElement, idOf, knownRoots } from './dom.js'
import { mutationCount } from './mutations.js'

/** @type {Element[]} */
let capturedPanes = []
/** @type {unknown[]} */
let capturedState = []

/** All that can change what a person sees without changing the DOM, and the count of the DOM's changes. */
function pageState() {
  const focused = focusedElement()
  /** @type {unknown[]} */
  const state = [mutationCount(), location.href, innerWidth, innerHeight, scrollX, scrollY, focused && idOf(focused), document.readyState]
  for (const pane of [document.documentElement, ...capturedPanes]) state.push(pane?.scrollLeft, pane?.scrollTop, pane?.scrollHeight)
  for (const root of knownRoots()) {
    for (const element of root.querySelectorAll('input,textarea,option,:popover-open,:not(:defined)')) {
      const field = /** @type {HTMLInputElement & HTMLOptionElement} */ (element)
      state.push(field.value, field.checked ?? field.selected, field.indeterminate)
    }
    // No two values of NaN are equal, so a page that moves is never the same.
    if (root.getAnimations().some(animation => animation.playState === 'running')) state.push(NaN)
  }
  return state
}

/** @param {Element[]} panes those that scroll */
export function noteCaptured(panes) {
  capturedPanes = panes
  capturedState = pageState()
}

export function isUnchanged() {
  const state = pageState()
  return state.length === capturedState.length && state.every((value, index) => value === capturedState[index])
}
