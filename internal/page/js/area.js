// Where on the page things can be seen: what clips them, and what scrolls.

import { styleOf } from './dom.js'

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */
/**
 * @typedef {object} Area
 * @property {Rect} reach what a person can bring into view by scrolling
 * @property {Rect} screen what is in view now
 */

export const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 }

/** @param {Rect} a @param {Rect} b @returns {Rect} */
export function intersection(a, b) {
  return { left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) }
}

/** Whether more than a pixel of a box is in an area. Text for screen readers is often left just one. @param {Rect} box @param {Rect} area */
export function overlaps(box, area) {
  return Math.min(box.right, area.right) - Math.max(box.left, area.left) > 1.01 && Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) > 1.01
}

/** @returns {Rect} */
export function viewport() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight }
}

/** All that scrolling the document reaches. @returns {Rect} */
export function documentReach() {
  const width = (document.scrollingElement ?? document.documentElement).scrollWidth
  const { direction, writingMode } = styleOf(document.body ?? document.documentElement)
  const left = (direction === 'rtl' || writingMode === 'vertical-rl' ? innerWidth - width : 0) - scrollX
  return { left, top: -scrollY, right: left + Math.max(width, innerWidth), bottom: Infinity }
}

/** @param {Area} area @param {Rect} box @returns {Area} */
export function clippedTo(area, box) {
  return { reach: intersection(area.reach, box), screen: intersection(area.screen, box) }
}

/**
 * Whether a clip leaves nothing of an element.
 * @param {CSSStyleDeclaration} style @param {boolean} lifted it is absolute or fixed, without which `clip` does nothing
 */
export function isClippedAway(style, lifted) {
  const clipPath = style.clipPath
  if (clipPath !== 'none' && /^(?:inset\((?:50%\)|100%)|circle\(0(?:px|%)|polygon\((?:0px 0px,? ?)+\))/.test(clipPath)) return true
  if (!lifted || style.clip === 'auto') return false
  const [top, right, bottom, left] = style.clip.slice(5).split(/[ ,]+/).map(parseFloat)
  return bottom - top <= 1 || right - left <= 1
}

/**
 * The area inside an element whose overflow is not visible, and whether it scrolls.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Rect} box @param {Area} area
 * @param {boolean} wheeled it handles the wheel itself, as drawn scroll bars do
 */
export function inside(element, style, box, area, wheeled) {
  const { overflowX, overflowY } = style
  const limit = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity }
  if (overflowX !== 'visible') [limit.left, limit.right] = [box.left, box.right]
  if (overflowY !== 'visible') [limit.top, limit.bottom] = [box.top, box.bottom]
  const inner = clippedTo(area, limit)
  const scrollsX = (wheeled || /auto|scroll/.test(overflowX)) && element.scrollWidth > element.clientWidth + 4
  const scrollsY = (wheeled || /auto|scroll/.test(overflowY)) && element.scrollHeight > element.clientHeight + 4
  if ((!scrollsX && !scrollsY) || !overlaps(box, area.reach)) return { area: inner, scrolls: false }
  // Reversed and right-to-left panes scroll the other way, so both sides are open.
  if (scrollsX) [inner.reach.left, inner.reach.right] = [box.left - element.scrollWidth, box.right + element.scrollWidth]
  if (scrollsY) [inner.reach.top, inner.reach.bottom] = [box.top - element.scrollHeight, box.bottom + element.scrollHeight]
  return { area: inner, scrolls: true }
}

/** How far a pane is scrolled and how far it can go: x, its limit, y, its limit. @param {Element} pane */
export function scrollRange(pane) {
  const range = [pane.scrollLeft, pane.scrollWidth - pane.clientWidth, pane.scrollTop, pane.scrollHeight - pane.clientHeight]
  return range.map(pixels => Math.round(pixels < 0 ? -pixels : pixels))
}

/** The box of an image map's area. @param {HTMLAreaElement} area @param {Element} image */
export function areaBox(area, image) {
  const { left, top, width, height } = image.getBoundingClientRect()
  const numbers = area.coords.split(/[\s,]+/).map(Number)
  if (/^circ/i.test(area.shape)) return new DOMRect(left + numbers[0] - numbers[2], top + numbers[1] - numbers[2], 2 * numbers[2], 2 * numbers[2])
  if (numbers.length < 4) return new DOMRect(left, top, width, height)
  const xs = numbers.filter((_, index) => index % 2 === 0)
  const ys = numbers.filter((_, index) => index % 2 === 1)
  const [x, y] = [Math.min(...xs), Math.min(...ys)]
  return new DOMRect(left + x, top + y, Math.max(...xs) - x, Math.max(...ys) - y)
}

/** The box in which a frame shows its document, and the scale it is drawn at. @param {HTMLElement} frame */
export function frameBox(frame) {
  const box = frame.getBoundingClientRect()
  const style = styleOf(frame)
  const scale = frame.offsetWidth ? box.width / frame.offsetWidth : 1
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  }
}

const range = document.createRange()

/** The box around a text, or around all that is in an element. @param {Node} node */
export function contentBox(node) {
  range.selectNodeContents(node)
  return range.getBoundingClientRect()
}

/** Each reading of a DOMRect is a call into the browser, and of this copy none. @param {Rect} box @returns {Rect} */
export function plain({ left, top, right, bottom }) {
  return { left, top, right, bottom }
}

/** The box around a link that wraps would take in the text beside it. @param {Element} element @param {Rect} box */
export function widestLine(element, box) {
  const lines = box.bottom - box.top > 28 && !element.firstElementChild?.matches('img,div') ? [...element.getClientRects()] : []
  return lines.length > 1 ? lines.reduce((widest, line) => (line.width > widest.width ? line : widest)) : box
}
