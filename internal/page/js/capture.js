// A capture needs what only the debugger can see. That seldom changes, so the walk runs ahead of the debugger's
// answers, and runs again if they bring news.

import { pulse } from './activity.js'
import { countWithFrames, takeNews } from './census.js'
import { removedControls } from './describe.js'
import { releaseRemoved } from './dom.js'
import { takeGrowth } from './mutations.js'
import { Walk } from './walk.js'

/** @typedef {import('./walk.js').CaptureOptions & {limit: number, taken: number}} Request `taken` is the last capture that Go has used */

let serial = 0
let walkedAhead = false
/** The controls that have left, until a capture that tells of them has been used. @type {number[]} */
let removed = []

/** @param {Request} request */
function walk(request) {
  if (request.alone) return { facts: new Walk(request).complete([]), serial: request.taken }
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

/** @type {Promise<{capturing: boolean}> | undefined} */
let announced

/** A pulse that also tells whether the page has changed and come to rest, so that captureAfterPulse will capture it. */
export function pulseBeforeCapture() {
  const asked = pulse().then(own => ({ ...own, capturing: own.mutations > 0 && !own.changing && !own.drawing && !own.animating && !own.timers }))
  announced = asked
  return asked
}

/** Is sent with that pulse, and so runs while Go reads it. @param {Request} request */
export async function captureAfterPulse(request) {
  return (await announced)?.capturing ? captureAhead(request) : {}
}
