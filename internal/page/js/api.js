// What Go can call. script.go joins these modules into one script for the isolated world.

import { beginWatch, endWatch, nextFrame, pulse } from './activity.js'
import { aim, aimThrough, reveal, revealAlone, scrollBack, scrollPane } from './aim.js'
import { captureAfterPulse, captureAgain, captureAhead, pulseBeforeCapture } from './capture.js'
import { adopt, adoptClosedRoots, countElements, countSearchable, countWithFrames, possibleHosts, setListeners } from './census.js'
import { elementOf } from './dom.js'
import { chooseOptions, describeField, focusField, listOptions, pickValue } from './fields.js'
import { attributeOf, htmlOf, isConnected, stamp, titleAndAddress } from './get.js'
import { endGuard, guardClick, guardText } from './guard.js'
import { adoptTickers, watchEffects } from './mutations.js'
import { selectorsOf } from './selector.js'
import { inspect, inspectCover, looksOf } from './styles.js'
import { demandUnchanged, isUnchanged } from './unchanged.js'

export const api = {
  /**
   * Makes some calls whose results are not needed, and then one more.
   * @this {Record<string, Function>} @param {[string, ...unknown[]][]} calls @param {string} last @param {unknown[]} args
   */
  after(calls, last, ...args) {
    for (const [name, ...own] of calls) this[name](...own)
    return this[last](...args)
  },
  ready() {},
  elementOf,
  adopt, adoptClosedRoots, countElements, countSearchable, countWithFrames, possibleHosts, setListeners, captureAhead, captureAgain, isUnchanged, demandUnchanged,
  aim, aimThrough, reveal, revealAlone, scrollBack, scrollPane, guardClick, guardText, endGuard,
  describeField, focusField, pickValue, listOptions, chooseOptions,
  beginWatch, pulse, pulseBeforeCapture, captureAfterPulse, nextFrame, endWatch, watchEffects, adoptTickers,
  isConnected, attributeOf, htmlOf, stamp, titleAndAddress,
  selectorsOf, inspect, inspectCover, looksOf,
}
