// Which fields hold a secret, whose value must not leave the page.

import { styleOf } from './dom.js'
import { labelsOf } from './labels.js'

/** A field stays secret when the page's "show password" button changes its type. @type {WeakSet<Element>} */
const secretFields = new WeakSet()

const AUTOCOMPLETE = /password|one-time-code|cc-(?:number|csc|exp)/i
const SECRET_NAME =
  /(?:^|[^a-z])(?:pass(?:word|wd|code)|pwd|cvv2?|cvc2?|csc|t?otp|[2m]fa.?code|(?:credit.?)?card.?(?:number|num|no)|cc.?num(?:ber)?|(?:security|verification|one.?time).?code)(?![a-z])(?!.?hint)/i
const TYPED = /^(?:text|textarea|tel|number|password)$/

/** Whether text in this style is drawn as dots. @param {CSSStyleDeclaration} style */
export function isMasked(style) {
  return /^(?:disc|circle|square)$/.test(style.getPropertyValue('-webkit-text-security'))
}

/** @param {Element} element */
export function isSecret(element) {
  if (secretFields.has(element)) return true
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) || !TYPED.test(element.type)) return false
  const called = [element.name, element.id, element.ariaLabel, element.placeholder, labelsOf(element)[0]?.textContent]
  const secret =
    element.type === 'password' ||
    AUTOCOMPLETE.test(element.getAttribute('autocomplete') ?? '') ||
    SECRET_NAME.test(called.filter(name => name && name.length < 40).join(' | ').replace(/([a-z])([A-Z])/g, '$1 $2')) ||
    isMasked(styleOf(element))
  if (secret) secretFields.add(element)
  return secret
}
