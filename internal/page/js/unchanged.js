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
    // A query for one tag is several times as fast as one for a list.
    for (const input of root.querySelectorAll('input')) state.push(input.value, input.checked, input.indeterminate)
    for (const area of root.querySelectorAll('textarea')) state.push(area.value)
    for (const select of root.querySelectorAll('select')) state.push(select.selectedIndex, select.multiple && [...select.selectedOptions].map(option => option.index).join())
    for (const popover of root.querySelectorAll('[popover]')) state.push(popover.matches(':popover-open'))
    state.push(root.querySelectorAll(':not(:defined)').length)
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

/** Ends a run of calls that was sent in the belief that nothing has changed. */
export function demandUnchanged() {
  if (!isUnchanged()) throw new PageChanged()
}

class PageChanged extends Error {}
