// Selectors that match one element alone, and prefer what survives a redesign.

import { allRoots, elementOf, rootOf, tagOf } from './dom.js'

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa']
const MEANINGS = ['name', 'aria-label', 'for', 'placeholder', 'alt', 'title', 'href', 'action', 'role', 'type']
// Counters, hashes, and the prefixes of frameworks that make up names.
const GENERATED = /\d{3}|^(?:css|sc|jsx|jss|svelte|ember|radix|mui|headlessui|react-aria|yui|ext-gen|ng-tns)[-_\d]|^_|[^\w-]|[a-z]\d+[a-z]|_[\w-]{5}$(?<=[A-Z\d].{0,4})|[A-Z]{2}[a-z]|[a-z][A-Z]+[a-z]?(?:[A-Z]|$)/
// A state comes and goes, and a utility class says how something looks today.
const PASSING = /(?:^|[-_])(?:active|selected|open|opened|current|focus(?:ed)?|hover|show|visible|hidden|disabled|checked|loaded)$|^(?:is|has|ng|[mp][trblxyse]?|[whdz]|col|gap|text|bg|flex|grid|border|rounded|font|items|justify|align)(?:-|$)/

/** @param {string} name @param {string} value */
const attributeSelector = (name, value) => `[${name}="${value.replace(/["\\]/g, '\\$&')}"]`

/** Counts what the page's elements share, so that uniqueness costs no search of its own. */
export class SelectorIndex {
  roots = allRoots()
  /** @type {Map<string, Map<string, number>>} */
  counts = new Map()
  /** @type {Map<Element, string>} */
  known = new Map()
  /** @type {Map<Element, string | undefined>} */
  owns = new Map()
  /** @type {Map<Element, string>} */
  steps = new Map()
  /** @type {Map<ParentNode, Map<string, number>>} */
  scoped = new Map()

  /** Whether only one element has this value of an attribute; with a tag, only one of that tag. @param {string} name @param {string} value @param {string} tag */
  isUnique(name, value, tag = '') {
    let counts = this.counts.get(name)
    if (!counts) {
      this.counts.set(name, (counts = new Map()))
      for (const element of this.roots.flatMap(root => [...root.querySelectorAll(`[${name}]`)])) {
        // Some attributes match in any letter case.
        const whole = element.getAttribute(name)?.toLowerCase() ?? ''
        const prefix = name === 'id' || TEST_IDS.includes(name) ? '' : tagOf(element)
        for (const part of name === 'class' ? new Set(whole.split(/\s+/)) : [whole]) counts.set(`${prefix} ${part}`, (counts.get(`${prefix} ${part}`) ?? 0) + 1)
      }
    }
    return counts.get(`${tag} ${value.toLowerCase()}`) === 1
  }

  /** @param {ParentNode} scope @param {string} selector */
  countIn(scope, selector) {
    const counts = this.scoped.get(scope) ?? new Map()
    this.scoped.set(scope, counts)
    if (!counts.has(selector)) counts.set(selector, scope.querySelectorAll(selector).length)
    return counts.get(selector)
  }

  /** The ways to name an element by itself, best first, and whether each is unique. @param {Element} element @returns {Generator<[string, () => boolean]>} */
  *namings(element) {
    const tag = tagOf(element)
    const type = CSS.escape(tag)
    const plain = (/** @type {string} */ name) => /^.{1,60}$/.exec(element.getAttribute(name) ?? '')?.[0]
    for (const name of TEST_IDS) {
      const value = plain(name)
      if (value) yield [attributeSelector(name, value), () => this.isUnique(name, value)]
    }
    const id = plain('id')
    if (id && !GENERATED.test(id)) yield [`#${CSS.escape(id)}`, () => this.isUnique('id', id)]
    for (const name of MEANINGS) {
      const value = plain(name)
      if (value && value !== '#' && !(name === 'for' && GENERATED.test(value))) yield [type + attributeSelector(name, value), () => this.isUnique(name, value, tag)]
    }
    if (element.matches('input[type=radio][name][value],input[type=checkbox][name][value]') && plain('name') && plain('value')) {
      const selector = type + attributeSelector('name', plain('name') ?? '') + attributeSelector('value', plain('value') ?? '')
      yield [selector, () => this.roots.reduce((sum, root) => sum + this.countIn(root, selector), 0) === 1]
    }
    for (const name of [...element.classList].filter(one => !GENERATED.test(one) && !PASSING.test(one)).slice(0, 4)) {
      yield [`${type}.${CSS.escape(name)}`, () => this.isUnique('class', name, tag)]
    }
    yield [type, () => !/^(?:div|span|a|li|p|t[dr])$/.test(tag) && this.roots.reduce((sum, root) => sum + this.countIn(root, type), 0) === 1]
  }

  /** A selector that needs no other element. @param {Element} element */
  own(element) {
    if (!this.owns.has(element)) this.owns.set(element, this.namings(element).find(([, unique]) => unique())?.[0])
    return this.owns.get(element)
  }

  /** The selector of an element in its document or shadow root. @param {Element} element @returns {string} */
  inRoot(element) {
    let selector = this.known.get(element) ?? this.own(element)
    if (selector) return selector
    const parent = element.parentElement
    // Next best is a name that is unique under an element that has one of its own.
    let anchor = parent
    for (let level = 0; anchor && !this.own(anchor); level++) anchor = level < 8 ? anchor.parentElement : null
    const scope = anchor
    if (scope && this.countIn(scope, '*') < 400) {
      const name = this.namings(element).find(([naming]) => this.countIn(scope, naming) === 1)?.[0]
      selector = name && `${this.own(scope)} ${name}`
    }
    const top = rootOf(element) === document ? ':root' : `:host > ${this.step(element)}`
    selector ||= parent ? `${this.inRoot(parent)} > ${this.step(element)}` : top
    this.known.set(element, selector)
    return selector
  }

  /** Its place among its siblings. @param {Element} element */
  step(element) {
    if (!this.steps.has(element)) {
      const siblings = [...(element.parentNode?.childNodes ?? [])].filter(node => node instanceof Element)
      for (const same of Map.groupBy(siblings, tagOf).values()) {
        for (const [index, sibling] of same.entries()) this.steps.set(sibling, CSS.escape(tagOf(sibling)) + (same.length > 1 ? `:nth-of-type(${index + 1})` : ''))
      }
    }
    return this.steps.get(element)
  }

  /** ">>>" steps into a shadow root. @param {Element} element @param {string} last @returns {string} */
  of(element, last = this.inRoot(element)) {
    const root = rootOf(element)
    return root instanceof ShadowRoot ? `${this.of(root.host)} >>> ${last}` : last
  }

  /** Up to three selectors, best first. @param {Element} element */
  several(element) {
    const own = [...this.namings(element)].filter(([, unique]) => unique()).map(([selector]) => this.of(element, selector))
    return own.length ? own.slice(0, 3) : [this.of(element)]
  }
}

/** @param {number[]} ids */
export function* eachSelector(ids) {
  const index = new SelectorIndex()
  for (const id of ids) {
    const element = id ? elementOf(id) : document.documentElement
    yield element ? index.of(element) : ''
  }
}

/** @param {number[]} ids */
export function selectorsOf(ids) {
  return [...eachSelector(ids)]
}
