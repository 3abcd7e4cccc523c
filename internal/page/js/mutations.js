// Watches the document change, to tell an action's effects from a clock or ticker that was running anyway.

import { idOf } from './dom.js'
import { forgetMirrors, forgetMutated } from './mirror.js'

/**
 * @typedef {object} Rhythm how an element has been changing
 * @property {number} pause the number of the stretch, an action or the pause after one, in which it last changed
 * @property {number} beats how often it changed in that stretch
 * @property {number} last when
 * @property {number[]} intervals the last few times between two changes
 * @property {boolean} unprompted it has changed twice with no new action between
 * @property {string} words what it last said, numbers aside
 * @property {boolean} wordy its words change too
 * @property {boolean} ticks
 * @property {boolean} content its content changes, and not just its attributes
 */

/** @type {Map<Element, Rhythm>} */
const rhythms = new Map()
/** @type {WeakSet<Node>} */
const observed = new WeakSet()
const observer = new MutationObserver(noteMutations)
/** Odd during an action. */
let pause = 0
let forgetAt = 2000
const observedSince = performance.now()
let mutations = 0
const FEW = 8
/** The elements that have been added, counted up to a little over FEW. At first all are new. */
let growth = Infinity

/** The mutations during the current action, those of tickers aside. */
export const effects = {
  watching: false,
  count: 0,
  last: 0,
  /** Elements or shadow roots have been added, by anyone. */
  grown: false,
  /** The elements whose class or style was set, with the attribute's value before. @type {Map<Element, [string, string | null]>} */
  restyled: new Map(),
}

/** @param {Document | ShadowRoot} root */
export function observe(root) {
  if (observed.has(root)) return
  observed.add(root)
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true })
}

/** For a page that is only looked at, which should not go on paying for an observer. */
export function stopObserving() {
  observer.disconnect()
  forgetMirrors()
}

/** @param {boolean} watching */
export function watchEffects(watching) {
  flushMutations()
  if (watching) {
    effects.restyled.clear()
    promoteEvenBeats()
  }
  pause += watching === effects.watching ? 2 : 1
  Object.assign(effects, { watching, grown: false, count: 0, last: performance.now() })
}

export function flushMutations() {
  noteMutations(observer.takeRecords())
}

/** How often the DOM has changed, for any reason. */
export function mutationCount() {
  flushMutations()
  return mutations
}

/** Whether more than a few elements have been added since the last call. */
export function takeGrowth() {
  flushMutations()
  const grown = growth > FEW
  growth = 0
  return grown
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  const now = performance.now()
  mutations += records.length
  for (const { target, attributeName, oldValue, addedNodes } of records) {
    for (let index = 0; index < addedNodes.length && (growth <= FEW || (effects.watching && !effects.grown)); index++) {
      const added = addedNodes[index]
      if (!(added instanceof Element)) continue
      growth += 1 + added.getElementsByTagName('*').length
      effects.grown ||= effects.watching
    }
    const holder = target instanceof CharacterData ? target.parentNode : target
    const element = holder instanceof ShadowRoot ? holder.host : holder instanceof Element ? holder : null
    forgetMutated(element, addedNodes)
    if (!element || attributeName === 'data-pagelens-ref') continue
    const rhythm = noteBeat(element, now, !attributeName)
    if (!effects.watching || (rhythm.ticks && (rhythm.content || attributeName))) continue
    effects.count++
    effects.last = now
    if (attributeName && /^(?:class|style|src)$/.test(attributeName) && !effects.restyled.has(element)) effects.restyled.set(element, [attributeName, oldValue])
  }
}

/** What a small element says, numbers aside. @param {Element} element */
function wordsOf(element) {
  return element.childElementCount < 4 ? (element.textContent ?? '').slice(0, 200).replace(/[^\p{L}]/gu, '') : ''
}

/** @param {Element} element @param {number} now @param {boolean} content */
function noteBeat(element, now, content) {
  let rhythm = rhythms.get(element)
  if (rhythm && now - rhythm.last <= 10) return rhythm
  const words = content ? wordsOf(element) : (rhythm?.words ?? '')
  // A price that turns into "Sold out" has stopped ticking.
  const broken = rhythm?.ticks && (!isRunning(rhythm, now) || (effects.watching && !rhythm.wordy && words !== rhythm.words))
  if (!rhythm || broken) {
    if (rhythms.size > forgetAt) forgetStill(now)
    // One change could be a late effect, unless it is that of a clock.
    const clock = !effects.watching && content && !element.firstElementChild && /\d:\d\d/.test(element.textContent ?? '')
    rhythms.set(element, (rhythm = { pause, beats: 1, last: now, intervals: clock ? [1000] : [], ticks: clock, unprompted: false, content, words, wordy: false }))
    return rhythm
  }
  rhythm.intervals = [...rhythm.intervals.slice(-2), now - rhythm.last]
  rhythm.unprompted ||= (rhythm.pause + 1) >> 1 === (pause + 1) >> 1
  rhythm.beats = rhythm.pause === pause ? rhythm.beats + 1 : 1
  if (!effects.watching) {
    // A list that is redrawn twice is still loading; a ticker is small, or goes on.
    rhythm.ticks ||= rhythm.beats >= (element.childElementCount > 1 ? 4 : 2)
    rhythm.content ||= content
  }
  if (!rhythm.ticks || !effects.watching) rhythm.wordy ||= words !== rhythm.words
  return Object.assign(rhythm, { pause, last: now, words })
}

/** Actions that follow each other closely leave no pause to learn a ticker in, so an even beat counts too. */
function promoteEvenBeats() {
  for (const rhythm of rhythms.values()) {
    rhythm.ticks ||= rhythm.unprompted && rhythm.intervals.length === 3 && Math.max(...rhythm.intervals) < 1.25 * Math.min(...rhythm.intervals)
  }
}

/** @param {Rhythm} rhythm @param {number} now */
function isRunning(rhythm, now) {
  return rhythm.ticks && now - rhythm.last < 1.5 * Math.max(0, ...rhythm.intervals) + 100
}

/** @param {number} now */
function forgetStill(now) {
  for (const [element, rhythm] of rhythms) if (!element.isConnected || !isRunning(rhythm, now)) rhythms.delete(element)
  forgetAt = 2 * rhythms.size + 2000
}

/**
 * Takes the numbers that have changed twice since an action for tickers, if the document is too new for them to
 * have been seen before, and tells whether it is. The caller knows that the action has started nothing.
 */
export function adoptTickers() {
  const isNew = performance.now() - observedSince < 5000
  for (const rhythm of rhythms.values()) rhythm.ticks ||= isNew && rhythm.unprompted && !rhythm.wordy
  return isNew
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
