// The labels of a field. The browser's own `labels` searches the whole document for each field.

import { isClippedAway } from './area.js'
import { rootOf, styleOf } from './dom.js'

/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelsByRoot = new Map()

/** Must be called whenever the page may have changed. */
export function forgetLabels() {
  labelsByRoot.clear()
}

/** @param {Element} field */
export function labelsOf(field) {
  const root = rootOf(field)
  let byField = labelsByRoot.get(root)
  if (!byField) {
    labelsByRoot.set(root, (byField = new Map()))
    for (const label of root.querySelectorAll('label')) {
      if (label.control) byField.set(label.control, [...(byField.get(label.control) ?? []), label])
    }
  }
  return byField.get(field) ?? []
}

/** The box that a widget draws for its field, which it has shrunk to nothing: a slider's thumb, a list's button. @param {Element} field */
export function drawnBy(field) {
  if (!field.matches('input:is([role=combobox],[type=range]):not([aria-hidden=true])')) return undefined
  const isTiny = (/** @type {Element} */ element) => Math.min(element.getBoundingClientRect().width, element.getBoundingClientRect().height) <= 2
  const around = isTiny(field) || isClippedAway(styleOf(field), true) ? [field.parentElement, field.parentElement?.parentElement] : []
  return around.find(element => element && !isTiny(element)) ?? undefined
}

/**
 * The label that a person sees and clicks in place of a checkbox, radio button or file input that the page hides.
 * @param {Element} field
 */
export function standIn(field) {
  if (!(field instanceof HTMLInputElement) || !/^(?:checkbox|radio|file)$/.test(field.type)) return undefined
  const { width, height, right, bottom } = field.getBoundingClientRect()
  const visible = { opacityProperty: true, visibilityProperty: true }
  const shown = width > 2 && height > 2 && right + scrollX > 0 && bottom + scrollY > -1000 && field.checkVisibility(visible)
  return shown && !isClippedAway(styleOf(field), true) ? undefined : labelsOf(field).find(label => label.checkVisibility(visible))
}
