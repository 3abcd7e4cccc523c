// The accessible name of an element, after https://www.w3.org/TR/accname-1.2/.

import { collapse, flatChildren, isDrawing, pseudoStyleOf, referenced, styleOf, tagOf } from './dom.js'
import { labelsOf } from './labels.js'
import { NAMED_BY_CONTENT, roleOf } from './roles.js'
import { isSecret } from './secrets.js'

/**
 * @typedef {object} Traversal
 * @property {Set<Element>} seen
 * @property {boolean} [referenced] inside an element that aria-labelledby names
 * @property {boolean} [withHidden] that element is hidden, so its hidden content counts too
 */

const LABELABLE = /^(?:input|select|textarea|button|meter|progress|output)$/
const NEVER_TEXT = /^(?:script|style|noscript|template|desc|iframe|wbr)$/
/** @type {Record<string, string | undefined>} */
const CAPTIONS = { fieldset: 'legend', table: 'caption', svg: 'title' }

/** @param {Element} element @param {string} role */
export function accessibleName(element, role) {
  const traversal = { seen: new Set([element]) }
  return collapse(
    givenName(element, traversal) ||
      (NAMED_BY_CONTENT.has(role) && nameFromContent(element, styleOf(element), traversal, role === 'treeitem').trim()) ||
      element.getAttribute('title') ||
      '',
  )
}

/** The name that attributes, labels or a caption give. @param {Element} element @param {Traversal} traversal @returns {string} */
function givenName(element, traversal) {
  if (!traversal.referenced && element.hasAttribute('aria-labelledby')) {
    const name = referenced(element, 'aria-labelledby')
      .map(label => {
        if (label === element) return givenName(element, { ...traversal, referenced: true }) || label.textContent
        return nameOfReferenced(label, { seen: new Set(), referenced: true })
      })
      .join(' ')
    if (name.trim()) return name
  }
  const tag = tagOf(element)
  const label = element.getAttribute('aria-label')
  if (label?.trim() && tag !== 'slot') return label
  if (LABELABLE.test(tag)) {
    const name = labelsOf(element).map(own => nameOfReferenced(own, traversal)).join(' ')
    if (name.trim()) return name
  }
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt
    if (element.type === 'submit') return element.getAttribute('value') ?? 'Submit'
    if (element.type === 'reset') return element.getAttribute('value') ?? 'Reset'
    return element.type === 'button' ? element.value : ''
  }
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? ''
  const caption = Object.hasOwn(CAPTIONS, tag) && element.querySelector(`:scope > ${CAPTIONS[tag]}`)
  if (!caption) return ''
  return tag === 'svg' ? (caption.textContent ?? '') : nameOfPart(caption, traversal).trim()
}

/** @param {Element} label @param {Traversal} traversal @returns {string} */
function nameOfReferenced(label, traversal) {
  const hidden = label.ariaHidden === 'true' || (!label.checkVisibility({ visibilityProperty: true }) && styleOf(label).display !== 'contents')
  return nameOfPart(label, { ...traversal, withHidden: hidden })
}

/** What an element adds to the name of another. @param {Element} element @param {Traversal} traversal @returns {string} */
function nameOfPart(element, traversal) {
  const tag = tagOf(element)
  if (traversal.seen.has(element) || NEVER_TEXT.test(tag)) return ''
  traversal.seen.add(element)
  if (tag === 'br') return ' '
  const style = styleOf(element)
  const display = style.display
  if (!traversal.withHidden && (display === 'none' || element.ariaHidden === 'true')) return ''
  const shown = traversal.withHidden || style.visibility === 'visible'
  const given = shown ? (embeddedValue(element, tag) ?? givenName(element, traversal)) : ''
  if (given) return ` ${given} `
  if (tag === 'select' || tag === 'textarea') return ' '
  const content = tag === 'svg' && isDrawing(element) ? '' : nameFromContent(element, style, traversal)
  const name = (shown && !content.trim() && element.getAttribute('title')) || content
  return display === 'inline' || display === 'contents' ? name : ` ${name} `
}

/** The value of a field that stands inside a label. @param {Element} element @param {string} tag */
function embeddedValue(element, tag) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(option => option.label).join(' ')
  if (tag !== 'input' && tag !== 'textarea' && !element.hasAttribute('role')) return undefined
  const value = isSecret(element) ? '' : /** @type {HTMLInputElement} */ (element).value
  switch (roleOf(element)) {
    case 'slider':
    case 'spinbutton':
      return element.ariaValueText ?? element.ariaValueNow ?? value
    case 'listbox':
      return element.querySelector('[aria-selected=true]')?.textContent ?? ''
    case 'textbox':
    case 'searchbox':
    case 'combobox':
      return value ?? element.textContent
    default:
      return undefined
  }
}

/**
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Traversal} traversal
 * @param {boolean} [ownOnly] leave out the branches of a tree item
 */
function nameFromContent(element, style, traversal, ownOnly) {
  const shown = traversal.withHidden || style.visibility === 'visible'
  let name = ''
  for (const child of flatChildren(element)) {
    if (child instanceof Text) name += shown ? child.data : ''
    else if (child instanceof Element && !(ownOnly && child.matches('ul,[role=group]'))) name += nameOfPart(child, traversal)
  }
  return shown && element instanceof HTMLElement ? generatedText(element, 'before') + name + generatedText(element, 'after') : name
}

/** The words that CSS puts before or after an element. Glyphs of icon fonts are none. @param {Element} element @param {'before' | 'after'} pseudo */
export function generatedText(element, pseudo) {
  const style = pseudoStyleOf(element, pseudo)
  const content = style.content
  if (content === 'none' || content === '""' || style.display === 'none' || style.visibility !== 'visible') return ''
  let text = ''
  for (const [token, string] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    // What follows a slash is the alternative text, which replaces the content.
    text = token === '/' ? ' ' : text + (string ?? '').replace(/\\[\da-f]{1,6} ?/g, ' ').replace(/\\(.)/g, '$1')
  }
  if (!/[\p{L}\p{N}]/u.test(text)) return ''
  return style.display === 'inline' ? text : ` ${text} `
}
