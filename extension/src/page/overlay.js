// What the picker draws. Styles are set by script, which no content security policy forbids.

import { knownRoots } from '../../../internal/page/js/dom.js'

const ACCENT = '#6d5ef5'
const CHIP = 'position: absolute; white-space: nowrap; font: 500 12px/20px system-ui, sans-serif; border-radius: 6px;'
const KEYS = [['Click', 'pick'], ['↑', 'parent'], ['↓', 'child'], ['← →', 'sibling'], ['Enter', 'pick'], ['Esc', 'cancel']]

/** @param {ParentNode} parent @param {string} css */
function add(parent, css, text = '') {
  const element = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'div'))
  element.style.cssText = css
  element.textContent = text
  parent.append(element)
  return element
}

export class Overlay {
  constructor() {
    // Outside a modal it would be inert, and a click outside a popover would close that.
    const open = knownRoots().flatMap(root => [...root.querySelectorAll('dialog:modal,:popover-open')])
    this.host = add(open.at(-1) ?? document.documentElement, 'all: initial !important; display: contents !important')
    this.host.dataset.pagelens = 'picker'
    /** It covers the page, frames too, so that the pointer reaches nothing there. */
    this.shield = add(this.host.attachShadow({ mode: 'closed' }), 'all: initial; position: fixed; inset: 0; overflow: hidden; cursor: crosshair')
    this.outline = add(this.shield, `position: absolute; box-sizing: border-box; border-radius: 3px; background: ${ACCENT}22;
      border: 2px solid ${ACCENT}; box-shadow: 0 0 0 1px #fffc, 0 0 0 100vmax #0f0d2426`)
    this.label = add(this.shield, `${CHIP} padding: 1px 7px; color: #fff; background: #5546e0; font-family: ui-monospace, monospace`)
    this.help = add(this.shield, `${CHIP} display: flex; gap: 6px; left: 50%; translate: -50%; padding: 8px 4px 8px 12px; border-radius: 10px;
      color: #d6d4e6; background: #1b1a26; box-shadow: 0 0 0 1px #fff3, 0 6px 20px #0005`)
    for (const [key, effect] of KEYS) {
      add(this.help, 'padding: 0 6px; border-radius: 5px; color: #fff; background: #fff2', key)
      add(this.help, 'margin-right: 8px', effect)
    }
    Object.assign(this.shield, { popover: 'manual', tabIndex: -1 }).showPopover()
  }

  /** @param {DOMRect} box @param {string} name */
  show({ left, top, width, height, bottom }, name) {
    Object.assign(this.outline.style, { left: `${left - 2}px`, top: `${top - 2}px`, width: `${width + 4}px`, height: `${height + 4}px` })
    this.label.textContent = `${name}  ${Math.round(width)}×${Math.round(height)}`
    const x = Math.max(4, Math.min(left - 2, this.shield.clientWidth - this.label.offsetWidth - 4))
    const y = top > 32 ? top - 28 : bottom < innerHeight - 90 ? bottom + 6 : Math.max(top, 0) + 6
    Object.assign(this.label.style, { left: `${x}px`, top: `${y}px` })
    this.help.style.top = top > innerHeight - 120 ? '16px' : `${innerHeight - 60}px`
  }

  showPicked() {
    this.outline.style.background = `${ACCENT}55`
    this.help.remove()
  }

  /** Runs a hit test on the page beneath. @template T @param {() => T} test */
  beneath(test) {
    this.shield.style.pointerEvents = 'none'
    const result = test()
    this.shield.style.pointerEvents = 'auto'
    return result
  }
}
