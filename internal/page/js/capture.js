// A capture needs what only the debugger can see. That seldom changes, so the walk runs ahead of the debugger's
// answers, and runs again if they bring news.

import { pulse, queuedTasks } from './activity.js'
import { countWithFrames, takeNews } from './census.js'
import { removedControls } from './describe.js'
import { releaseRemoved } from './dom.js'
import { inputDelivered } from './guard.js'
import { takeGrowth } from './mutations.js'
import { Walk } from './walk.js'

/** @typedef {import('./walk.js').CaptureOptions & {limit: number, taken: number}} Request `taken` is the last capture that Go has used */

let serial = 0
let walkedAhead = false
/** The controls that have left, until a capture that tells of them has been used. @type {number[]} */
let removed = []

/** @param {Request} request */
function walk(request) {
  removed = [...(request.taken === serial ? [] : removed), ...removedControls()]
  releaseRemoved()
  return { facts: new Walk(request).complete(removed), serial: ++serial }
}

/** Counts the elements, and walks them unless they are too many, or so many are new that news is likely. @param {Request} request */
export function captureAhead(request) {
  const elements = countWithFrames()
  takeNews()
  walkedAhead = !takeGrowth() && elements <= request.limit
  return { elements, ...(walkedAhead && walk(request)) }
}

/** Has no facts if the walk that ran ahead still holds. @param {Request} request */
export function captureAgain(request) {
  return takeNews() || !walkedAhead ? walk(request) : {}
}

/**
 * Is sent along with a click, to save two round trips. It takes the pulse once the click has been handled, and adds a
 * capture if the page has made a small change and come to rest.
 * @param {Request | null} request
 */
export async function pulseAfterClick(request) {
  await inputDelivered()
  await queuedTasks()
  const own = await pulse()
  const rests = own.mutations > 0 && !own.changing && !own.drawing && !own.animating && !own.timers && !own.grown
  return request && rests ? { ...own, capture: captureAhead(request) } : own
}
