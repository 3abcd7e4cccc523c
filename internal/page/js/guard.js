// Guards input as it lands: the page may move between aiming and clicking, or take the focus away.

import { elementAt, elementOf, focusedElement, holds } from './dom.js'
import { reaches } from './point.js'

const PRESS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick']

let guarding = new AbortController()
/** @type {'unseen' | 'landed' | 'stopped'} */
let outcome = 'unseen'

/** @param {string[]} types @param {(event: Event) => boolean} allows */
function guard(types, allows) {
  endGuard()
  guarding = new AbortController()
  const check = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return
    if (outcome !== 'stopped' && allows(event)) {
      outcome = 'landed'
      return
    }
    outcome = 'stopped'
    event.preventDefault()
    event.stopImmediatePropagation()
  }
  for (const type of types) addEventListener(type, check, { capture: true, signal: guarding.signal })
}

/** Cancels a click that would reach another element. With id 0 it cancels any, for the documents around a frame. @param {number} id */
export function guardClick(id) {
  const target = id ? elementOf(id) : undefined
  /** @type {DOMRect | undefined} */
  let pressedAt
  let clicked = false
  /** @type {Event | undefined} */
  let press
  const opens = target?.closest('[aria-expanded]')
  const wasOpen = opens?.ariaExpanded
  guard(PRESS, event => {
    if (!target) return false
    const { clientX, clientY } = /** @type {MouseEvent} */ (event)
    if (event.type === 'mousedown') press = event
    if (!pressedAt) {
      pressedAt = target.getBoundingClientRect()
      return reaches(target, elementAt(clientX, clientY))
    }
    clicked ||= event.type === 'click'
    if (clicked || event.type !== 'pointerup' || !target.checkVisibility()) return true
    if (press?.defaultPrevented || opens?.ariaExpanded !== wasOpen) return true // the press has done the work
    // The press may open a menu over the target, which is its effect. If it moved the target, as a message
    // under the field just left does, no click would follow.
    const { x, y } = target.getBoundingClientRect()
    return (x === pressedAt.x && y === pressedAt.y) || reaches(target, elementAt(clientX, clientY))
  })
}

/** Cancels text that would go into another field. @param {number} id */
export function guardText(id) {
  const target = elementOf(id)
  // Once typing has begun the page may move on, as the boxes of a one-time code do.
  guard(['keydown', 'beforeinput'], () => outcome === 'landed' || (target !== undefined && holds(target, focusedElement())))
}

export function endGuard() {
  guarding.abort(null) // the usual reason is an exception, which is slow to make
  const result = outcome
  outcome = 'unseen'
  return result
}
