// Finds elements by selector, or hidden ones by their text. CSS reaches into every shadow root, and ">>>" steps
// into one particular shadow root or frame.

import { allRoots, collapse, elementOf, idOf, shadowOf } from './dom.js'

/** @typedef {{css?: string, xpath?: string, id?: number, text?: string}} Query */
/**
 * @typedef {object} Matches
 * @property {Element[]} elements
 * @property {Record<number, string>} [frames] by a frame's id, the rest of a selector that steps into it
 */

/** Throws a SyntaxError for a selector that is not valid. @param {Query} selector @returns {Matches} */
export function query({ css, xpath, id, text }) {
  if (id) return { elements: [elementOf(id) ?? []].flat() }
  if (text) return { elements: byText(text) }
  if (css) return byCSS(css)
  const result = document.evaluate(xpath ?? '', document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE)
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index))
  return { elements: [...new Set(nodes.flatMap(node => (node instanceof Element ? node : (node?.parentElement ?? []))))] }
}

/** @param {string} css @returns {Matches} */
function byCSS(css) {
  const steps = css.split(/>>>(?=(?:[^"\\]|\\.|"(?:[^"\\]|\\.)*")*$)/)
  /** @type {Record<number, string>} */
  const frames = {}
  let elements = allRoots().flatMap(root => [...root.querySelectorAll(steps[0])])
  for (let step = 1; step < steps.length; step++) {
    for (const frame of elements.filter(element => element.matches('iframe,frame'))) frames[idOf(frame)] = steps.slice(step).join('>>>')
    elements = elements.flatMap(host => [...(shadowOf(host)?.querySelectorAll(steps[step]) ?? [])])
  }
  return { elements, frames: steps.length > 1 ? frames : undefined }
}

/** The innermost elements with this text or label, or the controls that hold them. @param {string} text */
function byText(text) {
  const wanted = collapse(text).toLowerCase()
  const says = (/** @type {string | null} */ wording) => wording !== null && wording.length < 500 && collapse(wording).toLowerCase().replace(/ ?[:*]$/, '') === wanted
  const found = allRoots()
    .flatMap(root => [...root.querySelectorAll(':not(head,head *,script,style)')])
    .filter(element => (element.childElementCount < 5 && says(element.textContent)) || ['aria-label', 'placeholder', 'alt', 'title'].some(name => says(element.getAttribute(name))))
  const innermost = found.filter((element, index) => !element.contains(found[index + 1] ?? null))
  return [...new Set(innermost.map(element => element.closest('label')?.control ?? element.closest('a[href],button,[role=button]') ?? element))]
}
