// What lies over what on the screen: covered controls, and a modal with the page behind it.

import { intersection, overlaps } from './area.js'
import { elementAt, holds, idOf, lineage, styleOf } from './dom.js'
import { reachablePoint, reaches } from './point.js'

/** @typedef {{element: Element, box: import('./area.js').Rect}} Placed an element and the part of it that is on screen */

/**
 * A hit test is dear, so only a control that shares its place with a positioned element gets one.
 * @param {Placed[]} controls @param {Placed[]} layers
 */
export function coveredControls(controls, layers) {
  const covered = controls.filter(({ element, box }) => {
    const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2]
    const near = layers.filter(layer => encloses(layer.box, { left: x, right: x, top: y, bottom: y }) && !layer.element.contains(element) && !element.contains(layer.element))
    if (!near.length) return false
    const hit = elementAt(x, y)
    if (reaches(element, hit)) return false
    if (near.some(layer => encloses(layer.box, box) && layer.element.contains(hit) && size(layer.box) > 4 * size(box))) return true
    const { point, obstacle } = reachablePoint(element)
    return !point && obstacle && !holds(obstacle, element)
  })
  return covered.map(({ element }) => element)
}

/**
 * The elements of the open modal, if there is one. A `dialog` says so itself. Any other modal is known by
 * its backdrop: a layer that fills the screen and takes the clicks meant for the content beneath it.
 * @param {Placed[]} layers @param {Placed[]} content some of what is on screen @param {import('./area.js').Rect} screen
 */
export function modalLayers(layers, content, screen) {
  const dialogs = layers.filter(({ element }) => element.matches(':modal') && !element.matches(':fullscreen'))
  if (dialogs.length) return { inert: true, ids: [idOf((dialogs.findLast(isOnTop) ?? dialogs[0]).element)] }

  const backdrop = layers.findLast(layer => {
    const { element, box } = layer
    if (size(intersection(box, screen)) < 0.9 * size(screen) || styleOf(element).pointerEvents === 'none') return false
    const beneath = content.filter(part => !holds(element, part.element) && overlaps(part.box, box))
    return beneath.some(part => holds(element, hitOn(part))) && !scrollsAway(element)
  })
  if (!backdrop) return undefined
  const above = layers.filter(layer => layer === backdrop || (isOnTop(layer) && !holds(layer.element, backdrop.element)))
  return { inert: false, ids: above.map(({ element }) => idOf(element)) }
}

/** A layer that scrolls away with the page, such as a hero's, blocks nothing further down. @param {Element} layer */
function scrollsAway(layer) {
  const page = document.scrollingElement ?? document.documentElement
  return page.scrollHeight > layer.getBoundingClientRect().height + 50 && ![...lineage(layer)].some(at => styleOf(at).position === 'fixed')
}

/** @param {import('./area.js').Rect} outer @param {import('./area.js').Rect} inner */
function encloses(outer, inner) {
  return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom
}

/** @param {import('./area.js').Rect} box */
function size(box) {
  return Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top)
}

/** @param {Placed} placed */
function hitOn({ box }) {
  return elementAt((box.left + box.right) / 2, (box.top + box.bottom) / 2)
}

/** @param {Placed} layer */
function isOnTop(layer) {
  return holds(layer.element, hitOn(layer))
}
