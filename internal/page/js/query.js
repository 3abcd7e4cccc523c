// Selectors as targets. CSS reaches into every shadow root.

import { allRoots, elementOf } from './dom.js'

/** @typedef {{css?: string, xpath?: string, id?: number}} Query */

/** Throws a SyntaxError for a selector that is not valid. @param {Query} selector @returns {Element[]} */
export function query({ css, xpath, id }) {
  if (id) return [elementOf(id) ?? []].flat()
  if (css) return allRoots().flatMap(root => [...root.querySelectorAll(css)])
  const result = document.evaluate(xpath ?? '', document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE)
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index))
  return [...new Set(nodes.flatMap(node => (node instanceof Element ? node : (node?.parentElement ?? []))))]
}
