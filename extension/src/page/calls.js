// What the background can ask of a frame. Long work is a generator, which runs a slice at a time, so that the page
// can draw and take input between two calls.

import { eachSelector } from '../../../internal/page/js/selector.js'
import { eachLook } from '../../../internal/page/js/styles.js'
import { walk } from './capture.js'
import { frames } from './frames.js'
import { html, takePick } from './picked.js'
import { pick, stopPicking } from './picker.js'

const SLICE_MS = 50

/** @param {Iterable<unknown>} items */
function* collect(items) {
  const all = []
  for (const item of items) yield all.push(item)
  return JSON.stringify(all)
}

/** @type {Record<string, (argument: any) => Generator<unknown, unknown>>} */
const long = { walk, pick, selectors: ids => collect(eachSelector(ids)), looks: ids => collect(eachLook(ids)) }
/** @type {Record<string, (argument: any) => unknown>} */
const short = { frames, html, takePick, stopPicking, status, isViewer }

/** @type {Generator<unknown, unknown>} */
let job

/** @typedef {{done?: boolean, value?: any, error?: string}} Reply */

export const calls = {
  /** The browser's number for this frame. */
  frame: -1,

  /** Chrome drops an exception, so it is returned. @param {string} name or "more" @param {unknown} argument @returns {Reply} */
  call(name, argument) {
    try {
      if (short[name]) return { done: true, value: short[name](argument) }
      if (name !== 'more') job = long[name](argument)
      for (const end = performance.now() + SLICE_MS; performance.now() < end; ) {
        const step = job.next()
        if (step.done) return step
      }
      return { done: false }
    } catch (error) {
      return { error: /** @type {Error} */ (error).message }
    }
  },
}

/** That of the page's HTTP response. */
function status() {
  return /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'))[0]?.responseStatus ?? 0
}

/** Chrome lets a script into the shell of its PDF viewer, which is empty. */
function isViewer() {
  return document.contentType === 'application/pdf'
}
