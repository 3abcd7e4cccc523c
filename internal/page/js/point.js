// Where a pointer can reach an element.

import { areaBox, intersection, overlaps, viewport } from './area.js'
import { clickListeners } from './census.js'
import { elementAt, flatChildren, flatParent, holds, lineage, rootOf, styleOf } from './dom.js'
import { drawnBy, labelsOf, standIn } from './labels.js'
import { CONTROL_ROLES, roleOf } from './roles.js'

// The middle first, then places towards the edges, as shares of the box.
const SPOTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.04, 0.5], [0.96, 0.5], [0.08, 0.15], [0.92, 0.15], [0.08, 0.85], [0.92, 0.85]]

/** The image that a map's area lies on. @param {HTMLAreaElement} area */
export function imageOf(area) {
  const map = area.closest('map')
  return rootOf(area).querySelector(`img[usemap="#${CSS.escape(map?.name || map?.id || '')}"]`)
}

/** The boxes that a node is drawn in: one for each line, or those of its content if it has none. @param {Node} node @returns {DOMRect[]} */
export function boxesOf(node) {
  if (node instanceof HTMLAreaElement) {
    const image = imageOf(node)
    return image ? [areaBox(node, image)] : []
  }
  if (node instanceof Element) {
    const boxes = [...(standIn(node) ?? drawnBy(node) ?? node).getClientRects()].filter(box => box.width > 0 && box.height > 0)
    return boxes.length ? boxes : flatChildren(node).flatMap(boxesOf)
  }
  const text = document.createRange()
  text.selectNodeContents(node)
  return [...text.getClientRects()].filter(box => box.width > 0)
}

/** The link or button that is all there is in a tab or a menu item, and does its work. @param {Element} target */
function soleControl(target) {
  const inner = target.querySelectorAll('a[href],button')
  return inner.length === 1 && inner[0].textContent?.trim() && inner[0].textContent.trim() === target.textContent?.trim() ? inner[0] : undefined
}

/** @param {Element} element @param {Element} target */
function actsByItself(element, target) {
  if (element === soleControl(target)) return false
  if (CONTROL_ROLES.has(roleOf(element))) return true
  // Inside a button or link, a listener serves that control. Inside a card, it is another control.
  return !CONTROL_ROLES.has(roleOf(target)) && clickListeners.has(element) && element.textContent !== target.textContent
}

/** Whether a click on `hit` is a click on `target`, and on nothing else inside it. @param {Element} target @param {Element | null} hit */
export function lands(target, hit) {
  const labels = target.matches('input,select,textarea,button') ? labelsOf(target) : []
  for (const element of lineage(hit)) {
    if (element === target || labels.includes(/** @type {HTMLLabelElement} */ (element))) return true
    // The field inside a composite widget is its working part.
    const workingPart = element.matches('input,textarea') && /combobox|textbox|searchbox|checkbox|radio|switch/.test(roleOf(target))
    if (!workingPart && element !== /** @type {HTMLLabelElement} */ (target).control && actsByItself(element, target)) return false
  }
  return false
}

/** Whether `hit` is part of how a field is drawn, such as a placeholder laid over it. @param {Element} field @param {Element} hit */
function decorates(field, hit) {
  if (!field.matches('input,textarea,select') || field.matches('[type=submit],[type=button],[type=image],[type=reset]')) return false
  const wrapper = [...lineage(field)].slice(1, 4).find(around => holds(around, hit))
  if (!wrapper || wrapper.getBoundingClientRect().height > (drawnBy(field) ?? field).getBoundingClientRect().height + 40) return false
  const between = [...lineage(hit)]
  return wrapper.querySelectorAll(':is(input,textarea,select):not([type=hidden],[aria-hidden=true])').length === 1 &&
    !between.slice(0, between.indexOf(wrapper)).some(element => CONTROL_ROLES.has(roleOf(element)))
}

/** @param {Element} target @param {Element | null} hit */
export function reaches(target, hit) {
  if (lands(target, hit) || (hit && decorates(target, hit))) return true
  // Text that lets the pointer through is clicked by way of what holds it.
  return hit !== null && holds(hit, target) && !CONTROL_ROLES.has(roleOf(target)) && styleOf(target).pointerEvents === 'none' &&
    styleOf(hit).cursor === 'pointer'
}

/**
 * Whether an element is at a point, with at most the thing being dragged over it.
 * @param {Element} target @param {Element | null} hit @param {number} x @param {number} y
 */
export function liesAt(target, hit, x, y) {
  return holds(target, hit) || rootOf(target).elementsFromPoint(x, y).includes(target)
}

/**
 * A point in the viewport at which a click reaches a node, or else what is in the way.
 * @param {Element | Text} node
 * @param {(target: Element, hit: Element | null, x: number, y: number) => boolean} accepts
 * @returns {{point?: {x: number, y: number}, obstacle?: Element}}
 */
export function reachablePoint(node, accepts = reaches) {
  const target = node instanceof Text ? flatParent(node) : node
  if (!target) return {}
  /** @type {Element | undefined} */
  let obstacle
  const labels = target.matches('[type=checkbox],[type=radio]') ? labelsOf(target) : []
  const boxes = [(node === target && soleControl(target)) || node, ...labels].flatMap(boxesOf).filter(box => overlaps(box, viewport()))
  for (const box of boxes.slice(0, 4)) {
    const { left, top, right, bottom } = intersection(box, viewport())
    for (const [across, down] of SPOTS) {
      const point = { x: Math.floor(left + (right - left) * across), y: Math.floor(top + (bottom - top) * down) }
      const hit = elementAt(point.x, point.y)
      if (accepts(target, hit, point.x, point.y)) return { point }
      obstacle ??= hit ?? undefined
    }
  }
  return { obstacle }
}
