// The fields of a line in a capture: what an element is called, and what state it is in.

import { contentBox, frameBox } from './area.js'
import { collapse, focusedElement, idOf } from './dom.js'
import { FIELD, statesOf, valueFields } from './facts.js'
import { hintOf } from './hint.js'
import { ICON_GLYPHS, TextMirror } from './mirror.js'
import { accessibleName, generatedText } from './name.js'
import { LABELLED_ROLES, NAMED_BY_CONTENT } from './roles.js'

/** @typedef {{element: Element, tag: string, role: string, annotated: boolean}} Subject */

/** @type {Set<Element>} */
const knownControls = new Set()

/** The ids of the controls that have left the document since the last capture. One that is only hidden has no twin. */
export function removedControls() {
  const removed = []
  for (const control of knownControls) if (!control.isConnected && knownControls.delete(control)) removed.push(idOf(control))
  return removed
}

/** Describes the elements of one capture. */
export class Describer {
  /** Links to the same place get the same number. @type {Map<string, number>} */
  destinations = new Map()
  /** So do blocks of the same first class. @type {Map<string, number>} */
  shapes = new Map()
  focused = focusedElement()

  /** @param {boolean} urls */
  constructor(urls) {
    this.urls = urls
  }

  /** @param {Subject} subject @param {string} plainName @param {string} inherited its states */
  control({ element, tag, role, annotated }, plainName, inherited) {
    knownControls.add(element)
    let states = inherited + (element === this.focused ? ' focused' : '')
    if (role !== 'link' || annotated) states = statesOf(element, tag) + states
    let fields = states && FIELD.states + states
    if (tag === 'a' || tag === 'area') fields += this.link(element)
    else if (element instanceof HTMLButtonElement && element.form && element.type === 'submit') fields += `${FIELD.type}submit`
    const isField = tag === 'input' || tag === 'select' || !NAMED_BY_CONTENT.has(role)
    if (isField) fields += valueFields(element, tag)
    const name = plainName || accessibleName(element, role).replace(ICON_GLYPHS, '').trim()
    if (name) return fields + FIELD.name + name
    const wantsLabel = (isField && role !== 'button') || /checkbox|radio|switch/.test(role) || element.matches('[type=file]')
    return fields + FIELD.hint + hintOf(element, wantsLabel)
  }

  /** @param {Element} link */
  link(link) {
    const href = link.getAttribute('href') ?? ''
    if (!href || href === '#' || href.startsWith('javascript:')) return ''
    return FIELD.destination + numberIn(this.destinations, href) + (this.urls ? FIELD.href + collapse(URL.parse(href, link.baseURI)?.href ?? href) : '')
  }

  /** @param {Subject} subject @param {boolean} acts it may be clickable @param {number} children */
  other({ element, tag, role, annotated }, acts, children) {
    if (tag === 'label' && element instanceof HTMLLabelElement && element.control) return FIELD.labelOf + idOf(element.control)
    let fields = structureField(element, tag, role)
    const states = annotated ? statesOf(element, tag) + (element.ariaDisabled === 'true' ? ' disabled' : '') : ''
    if (states) fields += FIELD.states + states
    if (!LABELLED_ROLES.has(role) && !acts && !(annotated && !role)) return fields
    const name = role === 'img' || annotated || tag === 'fieldset' || tag === 'table' || role === 'iframe' ? accessibleName(element, role) : ''
    if (name) return fields + FIELD.name + name
    return acts && children < 3 ? fields + FIELD.hint + hintOf(element, false) : fields
  }

  /** @param {string} classes */
  shape(classes) {
    const first = classes.trimStart().split(' ', 1)[0].replace(/\d+$/, '')
    return first ? FIELD.shape + numberIn(this.shapes, first) : ''
  }
}

/** @param {Map<string, number>} numbers @param {string} key */
function numberIn(numbers, key) {
  let number = numbers.get(key)
  if (!number) numbers.set(key, (number = numbers.size + 1))
  return number
}

/** @param {Element} element @param {string} tag @param {string} role */
function structureField(element, tag, role) {
  if (role === 'heading') return FIELD.level + (Number(element.ariaLevel) || Number(tag[1]) || 2)
  if (role === 'row') return element.ariaRowIndex ? FIELD.rowIndex + Number(element.ariaRowIndex) : ''
  if (role === 'progressbar' || role === 'meter') return valueFields(element, tag)
  if (/table|grid$/.test(role)) return element.ariaRowCount ? FIELD.rowIndex + Number(element.ariaRowCount) : ''
  if (element instanceof HTMLOListElement) return FIELD.rowIndex + element.start
  if (!/cell|header$/.test(role)) return ''
  const native = element instanceof HTMLTableCellElement
  const columns = native ? element.colSpan : Number(element.ariaColSpan) || 1
  const rows = native ? element.rowSpan : Number(element.ariaRowSpan) || 1
  const place = element.ariaColIndex ? FIELD.rowIndex + Number(element.ariaColIndex) : ''
  return columns === 1 && rows === 1 ? place : `${place}${FIELD.span}${columns} ${rows}`
}

/**
 * The text of a link or button that holds nothing else, as most do, with a space at an end that has any.
 * @param {import('./mirror.js').ElementMirror} mirror @param {CSSStyleDeclaration} style @param {import('./area.js').Rect} box
 */
export function soleText(mirror, style, box) {
  const element = mirror.node
  const children = mirror.children()
  const only = children[0]
  if (children.length !== 1 || !(only instanceof TextMirror) || !only.collapsed.trim()) return ''
  // Asking for generated text is slow, and there is no room for any if the element is no wider than its own.
  const spare = box.bottom - box.top < 50 ? box.right - box.left - contentBox(only.node).width : Infinity
  const filled = spare < 1 || spare - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) < 3
  if (!filled && (generatedText(element, 'before') || generatedText(element, 'after'))) return ''
  return only.collapsed
}

/** Where a frame's document starts, its scale, and the part of it in view. @param {HTMLElement} frame @param {import('./area.js').Rect} shown */
export function frameField(frame, shown) {
  const { x, y, scale } = frameBox(frame)
  const screen = [shown.left - x, shown.top - y, shown.right - x, shown.bottom - y].map(pixels => Math.round(pixels / scale))
  return FIELD.inner + [x, y, scale, ...screen].join(' ')
}
