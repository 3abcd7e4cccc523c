// Reads and sets form fields, where real input cannot do it alone.

import { collapse, elementOf, focusedElement, holds, idOf, shadowOf } from './dom.js'
import { isPartlyDrawn, valueOf } from './facts.js'
import { CODE_EDITOR, isEditor } from './roles.js'
import { isSecret } from './secrets.js'

/** Their pickers are the browser's own, which no input reaches. */
const PICKED = /^(?:date|time|datetime-local|month|week|color|range)$/
const TEXT_FIELD = 'textarea,input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[type=button],[type=submit],[type=reset],[type=image])'

/** The field that a target stands for: itself, that of a label, or the only one in a widget. @param {number} id */
function fieldOf(id) {
  const element = elementOf(id)
  if (!element || element.matches('input,textarea,select') || isEditor(element)) return element
  const fields = (shadowOf(element) ?? element).querySelectorAll(`${TEXT_FIELD},[contenteditable]:not([contenteditable=false])`)
  const inside = [...fields].filter(field => field.ariaHidden !== 'true')
  return element.closest('label')?.control ?? /** @type {HTMLElement} */ (inside.length === 1 ? inside[0] : element)
}

/** The value is returned even if it is secret, for Go to compare and never to show. @param {number} id */
export function describeField(id) {
  const field = /** @type {HTMLInputElement | undefined} */ (fieldOf(id))
  if (!field) return { kind: 'gone' }
  const typed = field.matches(TEXT_FIELD) && (PICKED.test(field.type) ? 'picked' : 'text')
  const other = field.matches('select') ? 'select' : field.matches('input[type=file]') ? 'file' : ''
  return {
    id: idOf(field),
    kind: typed || (isEditor(field) ? 'editor' : other),
    type: field.matches('input') ? field.type : '',
    value: valueOf(field),
    partial: isEditor(field) && isPartlyDrawn(field),
    secret: isSecret(field),
    maxLength: field.maxLength > 0 ? field.maxLength : 0,
    multiple: field.multiple === true,
    focused: holds(field, focusedElement()),
  }
}

/** Focuses a field and tells whether the focus stayed. @param {number} id @param {'all' | 'end'} selection */
export function focusField(id, selection) {
  const field = elementOf(id)
  if (!field) return false
  const typedInto = field.matches(CODE_EDITOR) ? field.querySelector('.native-edit-context,[contenteditable]') ?? field.querySelector('textarea') : field
  if (typedInto instanceof HTMLElement) typedInto.focus({ preventScroll: true })
  if (!holds(field, focusedElement())) return false
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select()
  else if (field.isContentEditable) getSelection()?.selectAllChildren(field)
  // Email and number fields have no selection range to set.
  if (selection === 'end') getSelection()?.modify('move', 'forward', 'documentboundary')
  return true
}

/** @param {Element} field */
function announce(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  field.dispatchEvent(new Event('change', { bubbles: true }))
}

/** Sets a date, colour or range, unless the browser would change the value into another. @param {number} id @param {string} value */
export function pickValue(id, value) {
  const field = /** @type {HTMLInputElement} */ (elementOf(id))
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode())
  trial.value = value
  const same = field.type === 'range' ? value.trim() !== '' && Number(trial.value) === Number(value) : trial.value.toLowerCase() === value.toLowerCase().replace(' ', 't')
  if (!same) return false
  field.focus({ preventScroll: true })
  // This world's setter bypasses the one that React installs, so React sees a change.
  field.value = value
  announce(field)
  return true
}

/** @param {number} id */
export function listOptions(id) {
  const options = [.../** @type {HTMLSelectElement} */ (elementOf(id)).options]
  return options.map(option => ({ label: collapse(option.label), value: option.value, selected: option.selected, disabled: option.hidden || option.matches(':disabled') }))
}

/** @param {number} id @param {number[]} indexes */
export function chooseOptions(id, indexes) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id))
  select.focus({ preventScroll: true })
  for (const option of select.options) option.selected = indexes.includes(option.index)
  announce(select)
}
