// Which fields hold a secret, whose value must not leave the page.

import { labelsOf } from './labels.js'

/** A field stays secret when the page's "show password" button changes its type. @type {WeakSet<Element>} */
const secretFields = new WeakSet()

const AUTOCOMPLETE = /password|one-time-code|cc-(?:number|csc|exp)/i
const SECRET_NAME =
  /(?:^|[^a-z])(?:pass(?:word|wd|code)|pwd|cvv2?|cvc2?|csc|t?otp|[2m]fa.?code|(?:credit.?)?card.?(?:number|num|no)|cc.?num(?:ber)?|(?:security|verification|one.?time).?code)(?![a-z])(?!.?hint)/i
const TYPED = /^(?:text|tel|number|password)$/

/** @param {Element} element */
export function isSecret(element) {
  if (secretFields.has(element)) return true
  if (!(element instanceof HTMLInputElement) || !TYPED.test(element.type)) return false
  const called = [element.name, element.id, element.ariaLabel, element.placeholder, labelsOf(element)[0]?.textContent]
  const secret =
    element.type === 'password' ||
    AUTOCOMPLETE.test(element.getAttribute('autocomplete') ?? '') ||
    SECRET_NAME.test(called.filter(name => name && name.length < 40).join(' | ').replace(/([a-z])([A-Z])/g, '$1 $2')) ||
    /^(?:disc|circle|square)$/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'))
  if (secret) secretFields.add(element)
  return secret
}
