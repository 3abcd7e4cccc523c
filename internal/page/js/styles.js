// How an element is styled and stacked, and why it cannot be seen or reached.

import { documentReach, isClippedAway, overlaps, viewport } from './area.js'
import { elementOf, flatParent, holds, idOf, lineage, styleOf, tagOf } from './dom.js'
import { SelectorIndex } from './selector.js'

/**
 * @typedef {object} Fault
 * @property {string} effect "hidden", "clipped", "covered" or "unusable"
 * @property {number} id the element at fault
 * @property {string} selector
 * @property {string} [property] the style at fault
 * @property {string} [value]
 * @property {string} [cause] what is at fault, where that is no style
 */
/** @typedef {{effect: string, element: Element, property?: string, cause?: string}} Finding */

// The properties that say how an element looks, each with the values that go without saying.
const STYLES = Object.entries({
  display: /^$/, position: /^static$/, inset: /^(?:auto|0px)$/, 'z-index': /^auto$/, float: /^none$/, overflow: /^visible$/, opacity: /^1$/,
  visibility: /^visible$/, 'pointer-events': /^auto$/, transform: /^none$/, 'clip-path': /^none$/, 'box-sizing': /^content-box$/,
  margin: /^0px$/, padding: /^0px$/, gap: /^normal$/, flex: /^0 1 auto$/, 'flex-flow': /^row(?: nowrap)?$/, 'align-items': /^normal$/,
  'justify-content': /^normal$/, 'grid-template-columns': /^none$/, 'background-color': /, 0\)$/, 'background-image': /^none$/,
  'border-width': /^0px$/, 'border-radius': /^0px$/, 'box-shadow': /^none$/, 'text-decoration-line': /^none$/,
})
const INHERITED = ['color', 'font-family', 'font-size', 'font-weight', 'line-height', 'text-align', 'text-transform', 'cursor']

/** @param {Element} element @param {Set<Element | undefined>} listed those whose styles the reader has too */
function notableStyles(element, listed) {
  const style = styleOf(element)
  /** @type {Record<string, string>} */
  const styles = {}
  for (const [property, usual] of STYLES) {
    const value = style.getPropertyValue(property)
    if (!usual.test(value)) styles[property] = value.slice(0, 120)
  }
  if (styles['border-width']) Object.assign(styles, { 'border-style': style.borderStyle, 'border-color': style.borderColor })
  const outer = [...lineage(flatParent(element))].find(around => listed.has(around))
  for (const property of INHERITED) {
    const value = style.getPropertyValue(property)
    if (!outer || styleOf(outer).getPropertyValue(property) !== value) styles[property] = value.slice(0, 120)
  }
  return styles
}

/** The style that makes an element a stacking context, if any. @param {Element} element */
function stackingCause(element) {
  const style = styleOf(element)
  const inLayout = /flex|grid/.test(styleOf(flatParent(element) ?? element).display)
  if (element.matches(':modal,:popover-open')) return 'the top layer'
  if (style.zIndex !== 'auto' && (style.position !== 'static' || inLayout)) return `z-index: ${style.zIndex}`
  const usual = { position: /^(?!fixed|sticky)/, opacity: /^1$/, transform: /^none$/, filter: /^none$/, 'backdrop-filter': /^none$/, isolation: /^auto$/,
    'mix-blend-mode': /^normal$/, 'clip-path': /^none$/, contain: /^(?!.*(?:paint|layout|strict|content))/, 'will-change': /^(?!.*(?:transform|opacity))/ }
  const property = Object.entries(usual).find(([name, value]) => !value.test(style.getPropertyValue(name)))?.[0]
  return property && `${property}: ${style.getPropertyValue(property)}`
}

/**
 * The stacking contexts that an element is or is in, innermost first.
 * @param {Element} element @param {SelectorIndex} index @param {Map<Element, string | undefined>} causes those known so far
 */
function stacking(element, index, causes = new Map()) {
  return [...lineage(element)].flatMap(at => {
    if (!causes.has(at)) causes.set(at, stackingCause(at))
    const cause = causes.get(at)
    return cause ? { selector: index.of(at), cause } : []
  })
}

/** Why an element is not drawn at all. @param {Element} element @returns {Finding | undefined} */
function whyHidden(element) {
  const hidden = (/** @type {Element} */ culprit, /** @type {{property?: string, cause?: string}} */ why) => ({ effect: 'hidden', element: culprit, ...why })
  // From the outside in: what is inside a hidden element has no say.
  const path = [...lineage(element)].toReversed()
  for (const [depth, at] of path.entries()) {
    const style = styleOf(at)
    const next = path[depth + 1]
    if (!style.display) return hidden(path[depth - 1] ?? at, { cause: 'a shadow root with no slot for it' })
    if (style.display === 'none') return hidden(at, at.hasAttribute('hidden') ? { cause: 'the hidden attribute' } : { property: 'display' })
    if (+style.opacity < 0.05) return hidden(at, { property: 'opacity' })
    if (next && style.contentVisibility === 'hidden') return hidden(at, { property: 'content-visibility' })
    if (next && tagOf(at) === 'details' && !at.hasAttribute('open') && tagOf(next) !== 'summary') return hidden(at, { cause: 'no open attribute' })
    if (/^matrix\((?:0, |[^,]*, [^,]*, 0, 0, )/.test(style.transform) && !at.getBoundingClientRect().height) return hidden(at, { property: 'transform' })
    if (isClippedAway(style, /absolute|fixed/.test(style.position))) return { effect: 'clipped', element: at, property: style.clipPath === 'none' ? 'clip' : 'clip-path' }
  }
  for (const [property, blank] of /** @type {const} */ ([['visibility', /hidden|collapse/], ['font-size', /^0px$/], ['color', /^rgba\(.*, 0\)$/]])) {
    const source = inheritedFrom(element, property, blank)
    if (source && (property === 'visibility' || !element.firstElementChild)) return hidden(source, { property })
  }
  return undefined
}

/** The outermost element from which one inherits a value. @param {Element} element @param {string} property @param {RegExp} value */
function inheritedFrom(element, property, value) {
  let source
  for (const at of lineage(element)) {
    if (!value.test(styleOf(at).getPropertyValue(property))) break
    source = at
  }
  return source
}

/** What cuts an element off, in whole or in part. @param {Element} element @returns {Finding | undefined} */
function whyClipped(element) {
  const box = element.getBoundingClientRect()
  let { position } = styleOf(element)
  let outermost = element
  for (const at of lineage(flatParent(element))) {
    const style = styleOf(at)
    // A positioned element escapes all but the boxes that it is positioned in.
    if (style.transform === 'none' && (position === 'fixed' || (position === 'absolute' && style.position === 'static'))) continue
    position = style.position
    if (position !== 'static' || style.transform !== 'none') outermost = overlaps(at.getBoundingClientRect(), documentReach()) ? outermost : at
    if (at === document.body || at === document.documentElement) continue
    const limit = at.getBoundingClientRect()
    const across = box.left < limit.left - 1 || box.right > limit.right + 1
    const down = box.top < limit.top - 1 || box.bottom > limit.bottom + 1
    if ((across && /hidden|clip/.test(style.overflowX)) || (down && /hidden|clip/.test(style.overflowY))) {
      const cause = `a box of ${Math.round(limit.width)}×${Math.round(limit.height)} that holds ${overlaps(box, limit) ? 'only part' : 'none'} of it`
      return { effect: 'clipped', element: at, property: down ? 'overflow-y' : 'overflow-x', cause }
    }
    if (/auto|scroll/.test(style.overflow)) return undefined
  }
  if (box.width < 2 || box.height < 2) {
    return element.firstElementChild && element.scrollHeight > 1 && styleOf(element).overflow === 'visible' ? undefined :
      { effect: 'hidden', element, property: box.height < 2 ? 'height' : 'width' }
  }
  if (overlaps(box, position === 'fixed' ? viewport() : documentReach())) return undefined
  const moved = styleOf(outermost).transform === 'none' ? (box.bottom < 0 ? 'top' : 'left') : 'transform'
  return { effect: 'hidden', element: outermost, property: moved, cause: 'a place outside the page' }
}

/** @param {Element} element @returns {Finding | undefined} */
function whyUnusable(element) {
  const source = inheritedFrom(element, 'pointer-events', /none/)
  if (source) return { effect: 'unusable', element: source, property: 'pointer-events' }
  for (const at of lineage(element)) {
    const attribute = ['inert', 'disabled'].find(name => at.hasAttribute(name)) ?? (at.ariaDisabled === 'true' && 'aria-disabled')
    if (attribute) return { effect: 'unusable', element: at, cause: `the ${attribute} attribute` }
  }
  return undefined
}

/** @param {Finding} finding @param {SelectorIndex} index @returns {Fault} */
function asFault({ element, ...finding }, index) {
  return { ...finding, id: idOf(element), selector: index.of(element), value: finding.property && styleOf(element).getPropertyValue(finding.property) }
}

/** @param {number} id */
export function inspect(id) {
  const element = elementOf(id) ?? document.documentElement
  const index = new SelectorIndex()
  const boxless = styleOf(element).display === 'contents'
  const findings = [whyHidden(element) ?? (boxless ? undefined : whyClipped(element)), whyUnusable(element)]
  const { x, y, width, height } = element.getBoundingClientRect()
  return {
    faults: findings.flatMap(finding => (finding ? asFault(finding, index) : [])),
    box: { x: x | 0, y: y | 0, width: width | 0, height: height | 0 },
    stacking: stacking(element, index),
    styles: notableStyles(element, new Set()),
    selectors: index.several(element),
  }
}

/** Why the element that a hit test found lies over another. @param {number} id @param {number} coveredId 0 if that is in a frame */
export function inspectCover(id, coveredId) {
  const covered = (coveredId && elementOf(coveredId)) || null
  const own = [...lineage(elementOf(id))].filter((at, depth) => depth === 0 || !holds(at, covered))
  const lifted = own.findLast(stackingCause) ?? own.findLast(at => styleOf(at).position !== 'static') ?? own[0]
  const cause = stackingCause(lifted)
  const why = cause?.includes(':') ? { property: cause.split(':')[0] } : cause ? { cause: 'a place in the top layer' } : { property: 'position' }
  return asFault({ effect: 'covered', element: lifted, ...why }, new SelectorIndex())
}

/** What SiFR says of each element's look. @param {number[]} ids */
export function looksOf(ids) {
  return [...eachLook(ids)]
}

/** @param {number[]} ids */
export function eachLook(ids) {
  const index = new SelectorIndex()
  const elements = ids.map(id => (id ? elementOf(id) : document.documentElement))
  const listed = new Set(elements)
  const causes = new Map()
  return elements.values().map(element => {
    if (!element) return {}
    const children = [...element.querySelectorAll(':scope > :not(script,style,template,option,optgroup,input[type=hidden],svg *)')].slice(0, 50)
    const hiddenChildren = children.flatMap(child => {
      const finding = child.checkVisibility({ opacityProperty: true, visibilityProperty: true }) ? undefined : whyHidden(child)
      return finding ? { selector: index.of(child), cause: finding.cause ?? `${finding.property}: ${asFault(finding, index).value}` } : []
    })
    return { css: notableStyles(element, listed), stacking: stacking(element, index, causes), hiddenChildren: hiddenChildren.slice(0, 5) }
  })
}
