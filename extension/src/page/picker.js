// Picks an element by the pointer or the keyboard, and lets no input through to the page meanwhile.

import { focusedElement } from '../../../internal/page/js/dom.js'
import { findRoots } from './capture.js'
import { Overlay } from './overlay.js'
import { setPick } from './picked.js'
import { boxOf, childrenOf, deepestAt, labelOf, parentOf } from './tree.js'

const INPUT = 'pointerdown pointerup pointermove mousedown mouseup click dblclick auxclick contextmenu touchstart touchend wheel keydown keypress keyup'.split(' ')
/** The page stays covered this long after a button or key is let go, so that the rest of a double click does not reach it. */
const LINGER_MS = 350

/** @type {Picker | undefined} */
let active

export function stopPicking() {
  active?.close()
}

export function* pick() {
  stopPicking()
  yield* findRoots()
  active = new Picker()
}

class Picker {
  focused = /** @type {HTMLElement | null} */ (focusedElement())
  element = deepestAt(innerWidth / 2, innerHeight / 2) ?? document.documentElement
  /** The way back down from a parent. @type {Element[]} */
  trail = []
  /** What the pointer is on. @type {Element | null} */
  pointed = null
  overlay = new Overlay()
  listening = new AbortController()
  /** @type {'picked' | 'cancelled' | undefined} */
  outcome
  timer = 0

  constructor() {
    const options = { capture: true, passive: false, signal: this.listening.signal }
    for (const type of INPUT) addEventListener(type, this, options)
    for (const type of ['scroll', 'resize']) addEventListener(type, () => this.select(this.element, this.trail), options)
    // A frame would keep the keys to itself. Any other focus stays, as a menu may depend on it.
    if (this.focused?.matches('iframe,frame,embed,object')) this.overlay.shield.focus()
    this.select(this.element)
  }

  /** @param {Event} event */
  handleEvent(event) {
    if (!event.isTrusted) return
    event.stopImmediatePropagation()
    // A cancelled touch makes no click.
    if (!event.type.startsWith('touch')) event.preventDefault()
    if (!this.outcome) this.steer(event)
    if (event.type.endsWith('down')) clearTimeout(this.timer)
    else if (this.outcome && /up$|click/.test(event.type)) this.linger()
  }

  /** @param {Event} event */
  steer(event) {
    if (event.type === 'keydown') this.press(/** @type {KeyboardEvent} */ (event).key)
    else if (event.type === 'wheel') this.scroll(/** @type {WheelEvent} */ (event))
    else if (event.type === 'pointermove' || event.type === 'pointerdown') this.point(/** @type {PointerEvent} */ (event))
    else if (event.type === 'click') this.end('picked')
  }

  /** @param {MouseEvent} event */
  point({ clientX, clientY }) {
    const hit = this.overlay.beneath(() => deepestAt(clientX, clientY))
    // A hand that trembles must not undo what the keys chose.
    if (hit && hit !== this.pointed) this.select((this.pointed = hit))
  }

  /** @param {string} key */
  press(key) {
    const { element, trail } = this
    if (key === 'Escape' || key === 'Enter') return this.end(key === 'Enter' ? 'picked' : 'cancelled')
    if (key === 'ArrowUp') this.select(parentOf(element), [...trail, element])
    if (key === 'ArrowDown') this.select(trail.at(-1) ?? childrenOf(element)[0], trail.slice(0, -1))
    if (key === 'ArrowLeft' || key === 'ArrowRight') {
      const siblings = childrenOf(parentOf(element))
      this.select(siblings[siblings.indexOf(element) + (key === 'ArrowLeft' ? -1 : 1)])
    }
    const { top, bottom } = boxOf(this.element)
    if (bottom < 0 || top > innerHeight) this.element.scrollIntoView({ block: 'nearest', behavior: 'instant' })
  }

  /** The wheel cannot reach the pane beneath the overlay by itself. @param {WheelEvent} event */
  scroll(event) {
    this.point(event)
    const by = { left: event.deltaX, top: event.deltaY, behavior: /** @type {const} */ ('instant') }
    for (let at = this.pointed; at && !scrolled(at, by); at = parentOf(at)) {
      if (at === at.ownerDocument.body && scrolled(at.ownerDocument.scrollingElement, by)) break
    }
    this.point(event)
  }

  /** @param {Element | null | undefined} element @param {Element[]} trail */
  select(element, trail = []) {
    if (!element) return
    Object.assign(this, { element, trail })
    // The page may have closed or redrawn the dialog that held it.
    if (!this.overlay.shield.checkVisibility()) {
      this.overlay.host.remove()
      this.overlay = new Overlay()
    }
    this.overlay.show(boxOf(element), labelOf(element))
  }

  /** @param {'picked' | 'cancelled'} outcome */
  end(outcome) {
    this.outcome = outcome
    if (outcome === 'picked') this.overlay.showPicked()
    else this.overlay.shield.style.opacity = '0'
  }

  linger() {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => {
      this.close()
      if (this.outcome === 'cancelled') return
      setPick(this.element, labelOf(this.element))
      void chrome.runtime.sendMessage({ action: 'picked' })
    }, LINGER_MS)
  }

  close() {
    const hadFocus = document.activeElement === this.overlay.host
    clearTimeout(this.timer)
    this.listening.abort()
    this.overlay.host.remove()
    if (hadFocus) this.focused?.focus({ preventScroll: true })
  }
}

/** Scrolls a pane if a person could, and tells whether it moved. @param {Element | null} pane @param {ScrollToOptions} by */
function scrolled(pane, by) {
  if (!pane || (pane !== pane.ownerDocument.scrollingElement && !/auto|scroll/.test(getComputedStyle(pane).overflow))) return false
  const { scrollLeft, scrollTop } = pane
  pane.scrollBy(by)
  return pane.scrollLeft !== scrollLeft || pane.scrollTop !== scrollTop
}
