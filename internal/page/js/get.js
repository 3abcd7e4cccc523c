// Single facts about an element, for `get`. None gives away a secret.

import { collapse, elementOf, nodeOf } from './dom.js'
import { isSecret } from './secrets.js'

export function titleAndAddress() {
  // An element named "title" would hide the document's own property.
  return [collapse(Reflect.get(Document.prototype, 'title', document)), location.href]
}

/** @param {number} id */
export function isConnected(id) {
  return nodeOf(id) !== undefined
}

/** @param {number} id @param {string} name */
export function attributeOf(id, name) {
  const element = elementOf(id)
  const value = element?.getAttribute(name) ?? null
  return value && element && name.toLowerCase() === 'value' && isSecret(element) ? 'filled' : value
}

/** @param {number} id */
export function htmlOf(id) {
  const element = id ? elementOf(id) : document.documentElement
  if (!element) return ''
  // A copy in a document without a window loads no image and runs no custom element.
  const copy = document.implementation.createHTMLDocument().importNode(element, true)
  const inputs = (/** @type {Element} */ root) => [root, ...root.querySelectorAll('input,textarea')]
  const secrets = inputs(element).filter(isSecret).flatMap(input => [/** @type {HTMLInputElement} */ (input).value, input.getAttribute('value'), input.textContent])
  // Frameworks copy a value into attributes, and into hidden fields.
  for (const part of [copy, ...copy.querySelectorAll('*')]) {
    if (part.localName === 'textarea' && part.textContent && secrets.includes(part.textContent)) part.textContent = 'filled'
    for (const attribute of part.attributes) {
      if (attribute.value && /value/.test(attribute.name) && secrets.includes(attribute.value)) attribute.value = 'filled'
    }
  }
  return copy.outerHTML
}

/** Writes refs into the page. @param {[number, number][]} refs pairs of id and ref */
export function stamp(refs) {
  for (const [id, ref] of refs) elementOf(id)?.setAttribute('data-pagelens-ref', String(ref))
}
