// The wire format of a capture, and the facts about one element. snapshot/parse.go reads it.
//
// A capture is a header in JSON, a list of numbers, and then one line for each node, children first. A node has seven
// of the numbers: id, number of children, flags, x, y, width, height. Its line has, between tabs, its tag and any
// fields, each after its letter. Numbers in a list of their own cost far less to write and to send.

import { idOf, referenced } from './dom.js'
import { CODE_EDITOR, CODE_LINE, isEditor } from './roles.js'
import { isSecret } from './secrets.js'

export const FLAG = {
  spaceBefore: 1, breakBefore: 2, inline: 4, onScreen: 8, pointer: 16, listens: 32, draggable: 64,
  nameIsText: 128, positioned: 256, notice: 512, live: 1024, preformatted: 2048, editor: 4096, hasPopup: 8192, struck: 16384,
}

export const FIELD = {
  role: '\tr', name: '\tn', hint: '\tg', value: '\tv', states: '\ts', type: '\tt', placeholder: '\tp', fieldName: '\tf', option: '\to',
  href: '\tu', destination: '\td', labelOf: '\tl', level: '\th', span: '\tc', rowIndex: '\ti', scroll: '\tw', problem: '\te', inner: '\tb',
  shape: '\tk',
}

/** Text in which line breaks and tabs matter, made safe for a field. @param {string} text */
export function escaped(text) {
  return text.replace(/\r\n?|\n/g, '\r').replace(/\t/g, '\f')
}

/** What a field or an editor holds, as a person sees it. Mind isSecret. @param {Element} element */
export function valueOf(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(option => option.label).join(', ')
  if (element instanceof HTMLInputElement && element.files) return [...element.files].map(file => file.name).join(', ')
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value
  if (element.matches(CODE_EDITOR)) {
    // Monaco keeps its lines in any order.
    const lines = [...element.querySelectorAll(CODE_LINE)].toSorted((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
    return plainText(lines.map(line => line.textContent).join('\n'))
  }
  if (isEditor(element)) {
    // Rich-text editors keep a block for each line, which innerText would double. CodeMirror leaves out those far away.
    const blocks = [...element.childNodes]
    if (!blocks.every(block => block instanceof HTMLElement && /^(?:p|div|h\d|[ou]l|pre|blockquote)$/.test(block.localName))) {
      return plainText(/** @type {HTMLElement} */ (element).innerText.trimEnd())
    }
    return plainText(/** @type {HTMLElement[]} */ (blocks).map(line => (line.matches('.cm-gap') ? '…' : line.innerText.replace(/\n$/, ''))).join('\n'))
  }
  const measured = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement
  return element.ariaValueText ?? element.ariaValueNow ?? (measured ? `${element.value} of ${element.max}` : '')
}

/** Editors pad their text with spaces that do not break, or have no width. @param {string} text */
function plainText(text) {
  return text.replace(/\u00a0/g, ' ').replace(/[\u200b\ufeff]/g, '')
}

/** Whether an editor draws only some of its lines, so that its value is not all there. @param {Element} element */
export function isPartlyDrawn(element) {
  if (!element.matches(CODE_EDITOR)) return element.querySelector(':scope > .cm-gap') !== null
  const lines = [...element.querySelectorAll(CODE_LINE)]
  const room = Math.max(...[...element.querySelectorAll('.CodeMirror-sizer,.view-lines,.ace_scrollbar-inner')].map(sizer => sizer.clientHeight))
  return room > lines.reduce((sum, line) => sum + line.clientHeight, 0) + element.clientHeight + 20
}

const VALUELESS = /^(?:button|submit|reset|image|checkbox|radio)$/

/** The fields that tell what a form field or a widget holds. @param {Element} element @param {string} tag */
export function valueFields(element, tag) {
  let fields = ''
  const input = /** @type {HTMLInputElement} */ (element)
  if (tag === 'input') fields += FIELD.type + input.type
  if (tag === 'input' || tag === 'select' || tag === 'textarea') {
    if (input.name) fields += FIELD.fieldName + escaped(input.name)
    if (input.placeholder) fields += FIELD.placeholder + escaped(input.placeholder)
  }
  if (element instanceof HTMLSelectElement) {
    for (const option of element.options) if (!option.hidden) fields += FIELD.option + escaped(option.label)
  }
  if (element.ariaInvalid === 'true') {
    const notes = [...referenced(element, 'aria-errormessage'), ...referenced(element, 'aria-describedby')]
    for (const note of notes) fields += FIELD.problem + idOf(note)
  }
  if ((tag === 'input' && VALUELESS.test(input.type)) || isSecret(element)) return fields
  const value = valueOf(element)
  return value ? fields + FIELD.value + escaped(value) : fields
}

/** Whether a checkbox, radio button, switch or toggle is on. @param {Element} element */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(element.type)) {
    return element.indeterminate ? 'mixed' : String(element.checked)
  }
  return element.ariaChecked
}

/** The states of a control, each after a space. @param {Element} element @param {string} tag */
export function statesOf(element, tag) {
  const field = /** @type {HTMLInputElement} */ (element)
  const native = tag === 'input' || tag === 'select' || tag === 'textarea'
  const checked = checkedState(element)
  const details = tag === 'summary' && element.parentElement instanceof HTMLDetailsElement ? element.parentElement : undefined
  const expanded = details ? String(details.open) : element.ariaExpanded
  let states = ''
  if (native && field.value && isSecret(element)) states += ' filled'
  if (checked === 'true') states += ' checked'
  if (checked === 'mixed') states += ' mixed'
  if (element.ariaPressed === 'true') states += ' pressed'
  if (element.ariaSelected === 'true') states += ' selected'
  if (element.ariaCurrent && element.ariaCurrent !== 'false') states += ' current'
  if (expanded === 'true') states += ' expanded'
  if (expanded === 'false') states += ' collapsed'
  if ((tag === 'select' && field.multiple) || element.ariaMultiSelectable === 'true') states += ' multiple'
  if ((native && field.required) || element.ariaRequired === 'true') states += ' required'
  if ((native && element.matches(':user-invalid')) || element.ariaInvalid === 'true') states += ' invalid'
  if ((native && field.readOnly) || element.ariaReadOnly === 'true') states += ' readonly'
  if (element.matches(':disabled')) states += ' disabled'
  return states
}
