// Whether the page is still busy with an action.

import { focusedElement, idOf, knownRoots } from './dom.js'
import { effects, flushMutations, restyledIds, watchEffects } from './mutations.js'

const watch = {
  timer: 0,
  frame: 0,
  drawing: false,
  /** @type {Set<Animation>} */
  running: new Set(),
  /** @type {HTMLInputElement[]} */
  invalid: [],
  listeners: new AbortController(),
}

// Ids count up across worlds, so a fresh one tells how many the page has taken since the last.
function nextTimerId() {
  const id = setTimeout(() => {})
  clearTimeout(id)
  return id
}

function nextFrameId() {
  const id = requestAnimationFrame(() => {})
  cancelAnimationFrame(id)
  return id
}

/** Whether the page has asked for an animation frame since the last call. */
function framesAsked() {
  const last = watch.frame
  return (watch.frame = nextFrameId()) - last > 1
}

const animations = () => knownRoots().flatMap(root => root.getAnimations())

export function beginWatch() {
  endWatch()
  Object.assign(watch, { timer: nextTimerId(), frame: nextFrameId(), drawing: false, running: new Set(animations()), invalid: [], listeners: new AbortController() })
  for (const root of [window, ...knownRoots().slice(1)]) {
    const note = (/** @type {Event} */ event) => watch.invalid.push(/** @type {HTMLInputElement} */ (event.target))
    root.addEventListener('invalid', note, { capture: true, signal: watch.listeners.signal })
  }
  addEventListener('pagelens-root', () => (effects.grown = true), { signal: watch.listeners.signal })
  watchEffects(true)
}

export function endWatch() {
  watch.listeners.abort(null)
  watch.running.clear()
  watchEffects(false)
}

/** @type {MessageChannel | undefined} */
let channel

/** Resolves after the tasks that are queued now, React's among them. */
function queuedTasks() {
  const { port1, port2 } = (channel ??= new MessageChannel())
  return new Promise(resolve => {
    port1.addEventListener('message', resolve, { once: true })
    port1.start()
    port2.postMessage(0)
  })
}

/** Resolves once the next frame has been drawn. A frame that is out of view draws none. */
export function nextFrame() {
  watch.frame++
  watch.timer++
  return new Promise(resolve => {
    requestAnimationFrame(resolve)
    setTimeout(resolve, 100)
  }).then(queuedTasks)
}

const MOVES = /^(?:opacity|transform|translate|scale|visibility|display|clipPath|left|top|right|bottom|margin|gridTemplate)|[hH]eight$|^(?:max)?[wW]idth$/

/** Whether an animation brings content in or out. A change of colour or a ripple does not. @param {Animation} animation */
function movesContent(animation) {
  const effect = animation.effect
  if (!(effect instanceof KeyframeEffect) || animation.playState !== 'running' || watch.running.has(animation)) return false
  const left = Number(effect.getComputedTiming().endTime) - Number(animation.currentTime)
  const content = !effect.pseudoElement && (effect.target?.textContent?.trim() || effect.target?.querySelector('slot,input,img,iframe'))
  return left < 2500 && Boolean(content) && effect.getKeyframes().some(frame => Object.keys(frame).some(property => MOVES.test(property)))
}

/** Lets the page do what it has queued, and tells what it is still busy with. */
export async function pulse() {
  flushMutations()
  const before = effects.count
  await queuedTasks()
  await queuedTasks()
  if (watch.drawing || framesAsked()) await nextFrame()
  watch.drawing = framesAsked()
  flushMutations()
  // The browser focuses the first invalid field of a form that it will not submit. A script's own check does not.
  const refused = watch.invalid.includes(/** @type {HTMLInputElement} */ (focusedElement())) ? new Set(watch.invalid) : []
  return {
    mutations: effects.count,
    stillFor: performance.now() - effects.last,
    timers: nextTimerId() - ++watch.timer,
    changing: effects.count > before,
    grown: effects.grown,
    drawing: watch.drawing,
    animating: animations().some(movesContent),
    restyled: restyledIds(),
    invalid: [...refused].map(field => ({ id: idOf(field), problem: field.validationMessage })),
  }
}
