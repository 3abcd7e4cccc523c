// A capture needs what only the debugger can see. That seldom changes, so the walk runs ahead of the debugger's
// answers, and runs again if they bring news.

import { countElements, takeNews } from './census.js'
import { removedControls } from './describe.js'
import { takeGrowth } from './mutations.js'
import { Walk } from './walk.js'

/** @typedef {import('./walk.js').CaptureOptions} CaptureOptions */

/** The controls that the walk which ran ahead has reported as removed, if one did. @type {number[] | undefined} */
let reported

/**
 * Counts the elements, and walks them unless they are too many, or so many are new that news is likely.
 * @param {CaptureOptions} options @param {number} limit
 */
export function captureAhead(options, limit) {
  const elements = countElements()
  takeNews()
  reported = takeGrowth() || elements > limit ? undefined : removedControls()
  return { elements, facts: reported ? new Walk(options).complete(reported) : '' }
}

/** Returns "" if the walk that ran ahead still holds. @param {CaptureOptions} options */
export function captureAgain(options) {
  return takeNews() || !reported ? new Walk(options).complete([...(reported ?? []), ...removedControls()]) : ''
}
