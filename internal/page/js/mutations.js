// Watches the document change, to tell an action's effects from a clock or ticker that was running anyway.

import { idOf } from './dom.js'

/**
 * @typedef {object} Rhythm how an element has been changing
 * @property {number} pause the number of the pause between actions in which it last changed
 * @property {number} beats how often it changed in that pause
 * @property {number} last when
 * @property {number} interval the longest time between two changes
 * @property {boolean} ticks
 * @property {boolean} content its content changes, and not just its attributes
 */

/** @type {Map<Element, Rhythm>} */
const rhythms = new Map()
/** @type {WeakSet<Node>} */
const observed = new WeakSet()
const observer = new MutationObserver(noteMutations)
let pause = 0
let mutations = 0

/** The mutations during the current action, those of tickers aside. */
export const effects = {
  watching: false,
  count: 0,
  last: 0,
  /** The elements whose class or style was set, with the attribute's value before. @type {Map<Element, [string, string | null]>} */
  restyled: new Map(),
}

/** @param {Document | ShadowRoot} root */
export function observe(root) {
  if (observed.has(root)) return
  observed.add(root)
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true })
}

/** @param {boolean} watching */
export function watchEffects(watching) {
  flushMutations()
  if (watching) effects.restyled.clear()
  Object.assign(effects, { watching, count: 0, last: performance.now() })
  pause++
}

export function flushMutations() {
  noteMutations(observer.takeRecords())
}

/** How often the DOM has changed, for any reason. */
export function mutationCount() {
  flushMutations()
  return mutations
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  const now = performance.now()
  mutations += records.length
  for (const { target, attributeName, oldValue } of records) {
    const element = target instanceof Element ? target : target instanceof ShadowRoot ? target.host : target.parentElement
    if (!element || attributeName === 'data-pagelens-ref') continue
    const rhythm = rhythms.get(element)
    if (!effects.watching) noteBeat(element, rhythm, now, !attributeName)
    else if (rhythm && isRunning(rhythm, now) && (rhythm.content || attributeName)) rhythm.last = now
    else {
      effects.count++
      effects.last = now
      if (attributeName && /^(?:class|style|src)$/.test(attributeName) && !effects.restyled.has(element)) {
        effects.restyled.set(element, [attributeName, oldValue])
      }
    }
  }
}

/** @param {Element} element @param {Rhythm | undefined} rhythm @param {number} now @param {boolean} content */
function noteBeat(element, rhythm, now, content) {
  if (!rhythm || (rhythm.pause !== pause && !isRunning(rhythm, now))) {
    if (rhythms.size > 2000) forgetStill(now)
    // One change could be a late effect, unless it is that of a clock.
    const clock = content && !element.firstElementChild && /\d:\d\d/.test(element.textContent ?? '')
    rhythms.set(element, { pause, beats: 1, last: now, interval: clock ? 1000 : 0, ticks: clock, content })
  } else if (now - rhythm.last > 10) {
    rhythm.interval = Math.max(rhythm.interval, now - rhythm.last)
    // A list that is redrawn twice is still loading; a ticker is small, or goes on.
    rhythm.ticks ||= ++rhythm.beats >= (element.childElementCount > 1 ? 4 : 2)
    rhythm.content ||= content
    rhythm.last = now
  }
}

/** @param {Rhythm} rhythm @param {number} now */
function isRunning(rhythm, now) {
  return rhythm.ticks && now - rhythm.last < 1.5 * rhythm.interval + 100
}

/** @param {number} now */
function forgetStill(now) {
  for (const [element, rhythm] of rhythms) if (!element.isConnected || !isRunning(rhythm, now)) rhythms.delete(element)
}

/** The elements whose content keeps changing by itself. */
export function tickingElements() {
  flushMutations()
  const now = performance.now()
  return [...rhythms].flatMap(([element, rhythm]) => (rhythm.content && isRunning(rhythm, now) && element.isConnected ? element : []))
}

/** The ids of the visible elements that the action has left with another class, style or picture. */
export function restyledIds() {
  const changed = [...effects.restyled].filter(([element, [attribute, before]]) => {
    const significant = (/** @type {string | null} */ value) => (value ?? '').replace(/\S*(?:focus|hover|ripple)\S*/gi, '').split(/\s+/).join('')
    return significant(element.getAttribute(attribute)) !== significant(before) && element.checkVisibility()
  })
  return changed.slice(0, 20).map(([element]) => idOf(element))
}
