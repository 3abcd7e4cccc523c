// The part of a page that a capture of a query's matches alone must walk.

import { allRoots, lineage } from './dom.js'
import { standIn } from './labels.js'
import { imageOf } from './point.js'
import { roleOf } from './roles.js'

/**
 * The elements around the matches, each with those of its children that lead to one.
 * @param {import('./query.js').Matches} matches
 */
export function pathsTo({ elements, frames }) {
  // The query goes on into the frames if it steps into one, or has found nothing here.
  const onward = frames || !elements.length ? allRoots().flatMap(root => [...root.querySelectorAll('iframe,frame')]) : []
  const whole = new Set([...elements.map(showing), ...onward])
  /** @type {Map<Element, Set<Node>>} */
  const paths = new Map([[document.documentElement, new Set()]])
  for (const element of whole) {
    const path = [...lineage(element)].toReversed()
    for (let depth = 0; !whole.has(path[depth]); depth++) paths.set(path[depth], (paths.get(path[depth]) ?? new Set()).add(path[depth + 1]))
  }
  if (whole.has(document.documentElement)) paths.clear()
  return paths
}

/** What must be walked for an element to come out as it does in a whole capture. @param {Element} element */
function showing(element) {
  if (element instanceof HTMLAreaElement) return imageOf(element) ?? element
  // Whether cells stand side by side is decided for a whole table.
  const around = lineage(element).find(at => /(?:cell|header|table|grid)$/.test(roleOf(at)))
  return standIn(element) ?? (around && /table|grid$/.test(roleOf(around)) ? around : element)
}
