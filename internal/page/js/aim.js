// Brings a target into view and finds where to click it.

import { frameBox } from './area.js'
import { elementAt, elementOf, idOf, lineage, nodeOf } from './dom.js'
import { forgetLabels, standIn } from './labels.js'
import { boxesOf, imageOf, liesAt, reachablePoint } from './point.js'

/**
 * @typedef {object} Aim
 * @property {boolean} reached
 * @property {number} [x]
 * @property {number} [y]
 * @property {number[]} [obstacle] the ids of the element in the way and of all that hold it
 */

/** Where the panes were before aiming scrolled them. @type {Map<Element, [number, number]>} */
const scrolledFrom = new Map()

/**
 * @param {number} id
 * @param {ScrollLogicalPosition | ''} alignment where to scroll it to first, if anywhere
 * @param {boolean} toDrop
 * @returns {Aim}
 */
export function aim(id, alignment, toDrop) {
  forgetLabels()
  const node = nodeOf(id)
  if (!node) return { reached: false }
  if (alignment) reveal(id, alignment)
  else scrolledFrom.clear()
  const { point, obstacle } = reachablePoint(node, toDrop ? liesAt : undefined)
  return point ? { reached: true, ...point } : { reached: false, obstacle: [...lineage(obstacle)].map(idOf) }
}

/** @param {number} id @param {ScrollLogicalPosition} block */
export function reveal(id, block) {
  const element = elementOf(id)
  if (!element) return
  const drawn = standIn(element) ?? (element instanceof HTMLAreaElement ? imageOf(element) : element)
  const boxed = drawn?.getClientRects().length ? drawn : (drawn?.firstElementChild ?? [...lineage(drawn)].find(at => at.getClientRects().length))
  for (const pane of lineage(boxed)) if (!scrolledFrom.has(pane)) scrolledFrom.set(pane, [pane.scrollLeft, pane.scrollTop])
  boxed?.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' })
  // One line of a block taller than the screen.
  const line = id < 0 && boxesOf(nodeOf(id) ?? element)[0]
  if (line && (line.top < 0 || line.bottom > innerHeight)) scrollBy({ top: line.top - innerHeight / 2, behavior: 'instant' })
}

/** Like reveal, but scrollBack then undoes only this. @param {number} id @param {ScrollLogicalPosition} block */
export function revealAlone(id, block) {
  scrolledFrom.clear()
  reveal(id, block)
}

/** An action that was not done leaves the page where it was. */
export function scrollBack() {
  for (const [pane, [left, top]] of scrolledFrom) pane.scrollTo({ left, top, behavior: 'instant' })
  scrolledFrom.clear()
}

/** Carries a point in a frame out into this document. @param {number} id @param {number} x @param {number} y @returns {Aim} */
export function aimThrough(id, x, y) {
  const frame = elementOf(id)
  if (!frame) return { reached: false }
  const origin = frameBox(frame)
  const point = { x: origin.x + x * origin.scale, y: origin.y + y * origin.scale }
  const hit = elementAt(point.x, point.y)
  return hit === frame ? { reached: true, ...point } : { reached: false, obstacle: [...lineage(hit)].map(idOf) }
}

/**
 * Scrolls a pane, or the document for id 0, by so many pixels, and tells whether it moved.
 * @param {number} id @param {number} across @param {number} down
 */
export function scrollPane(id, across, down) {
  const pane = (id && elementOf(id)) || document.scrollingElement || document.documentElement
  const before = [pane.scrollLeft, pane.scrollTop]
  pane.scrollBy({ left: across, top: down, behavior: 'instant' })
  return pane.scrollLeft !== before[0] || pane.scrollTop !== before[1]
}
