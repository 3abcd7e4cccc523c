// The one walk over the rendered page. It gathers facts about all that a person could see; Go decides what to show.

import { areaBox, clippedTo, documentReach, frameBox, inside, intersection, isClippedAway, NOWHERE, overlaps, scrollRange, viewport } from './area.js'
import { clickListeners, wheelListeners } from './census.js'
import { coveredControls, modalLayers } from './cover.js'
import { capturedTexts, collapse, flatChildren, focusedElement, idOf, lineage, rootOf, shadowOf, tagOf } from './dom.js'
import { escaped, FIELD, FLAG, statesOf, valueFields } from './facts.js'
import { titleAndAddress } from './get.js'
import { hintOf } from './hint.js'
import { forgetLabels, standIn } from './labels.js'
import { observe, tickingElements } from './mutations.js'
import { accessibleName, generatedText } from './name.js'
import { query } from './query.js'
import { ANNOTATED, CODE_EDITOR, CONTROL_ROLES, impliedRole, isEditor, LABELLED_ROLES, NAMED_BY_CONTENT, roleOf } from './roles.js'
import { noteCaptured } from './unchanged.js'

/** @typedef {import('./area.js').Area} Area */
/** @typedef {import('./area.js').Rect} Rect */
/**
 * What an element takes from those around it.
 * @typedef {object} Context
 * @property {Area} flow where its content can be seen
 * @property {Area} absolute where absolutely positioned content can be seen, which escapes unpositioned clips
 * @property {boolean} pointer the cursor is a hand already
 * @property {boolean} inControl
 * @property {string} states those that controls inherit
 */
/**
 * @typedef {object} CaptureOptions
 * @property {number[]} [screen] the part of a frame that is in view: left, top, right, bottom
 * @property {boolean} [urls] add the targets of links
 * @property {boolean} [markup] add emphasis and inline code
 * @property {import('./query.js').Query} [query] report the elements that match
 */

const UNRENDERED = new Set(['script', 'style', 'head', 'template', 'noscript', 'option', 'optgroup', 'datalist', 'map', 'defs', 'title', 'wbr'])
const OPAQUE = new Set(['input', 'select', 'textarea', 'img', 'canvas', 'video', 'audio', 'iframe', 'frame', 'progress', 'meter'])
const MARKUP = new Set(['code', 'kbd', 'strong', 'b', 'em', 'i', 'del', 's'])
const ERROR_NOTE = '[class*=error i],[class*=invalid i]'
const ICON_GLYPHS = /[\ue000-\uf8ff\u200b\u00ad\ufeff]/g
const range = document.createRange()
/** @type {Set<Element>} */
const knownControls = new Set()

/** @param {CaptureOptions} options */
export function capture(options) {
  forgetLabels()
  capturedTexts.length = 0
  return new Walk(options).run()
}

class Walk {
  /** @type {string[]} */
  lines = ['']
  /** The flags for a space or a line break that has been passed, which go to the next node. */
  gap = 0
  /** @type {Set<Element>} */
  annotated = new Set()
  /** @type {Set<Element>} */
  errorNotes = new Set()
  /** Links to the same place get the same number. @type {Map<string, number>} */
  destinations = new Map()
  /** @type {import('./cover.js').Placed[]} */
  controls = []
  /** @type {import('./cover.js').Placed[]} */
  layers = []
  /** @type {import('./cover.js').Placed[]} */
  prose = []
  /** Blocks of the same first class get the same number. @type {Map<string, number>} */
  shapes = new Map()
  /** @type {Element[]} */
  panes = []
  lastFlags = 0
  focused = focusedElement()

  /** @param {CaptureOptions} options */
  constructor(options) {
    this.options = options
    const [left, top, right, bottom] = options.screen ?? []
    this.screen = options.screen ? intersection({ left, top, right, bottom }, viewport()) : viewport()
    /** @type {Area} */
    this.fixed = { reach: viewport(), screen: this.screen }
    this.matches = options.query ? query(options.query) : []
    this.ticking = tickingElements()
    /** Elements that get a line even where they would not need one. */
    this.wanted = new Set([...this.matches, ...this.ticking])
  }

  run() {
    const root = document.documentElement
    if (root) {
      this.enter(document)
      const page = { reach: documentReach(), screen: this.screen }
      this.visit(root, { flow: page, absolute: page, pointer: false, inControl: false, states: '' })
    }
    const covered = coveredControls(this.controls, this.layers)
    const beneath = [...this.controls.filter(({ element }) => covered.includes(element)).slice(0, 8), ...this.prose]
    noteCaptured(this.panes)
    const [title, url] = titleAndAddress()
    this.lines[0] = JSON.stringify({
      title,
      url,
      width: innerWidth,
      height: innerHeight,
      scroll: root ? scrollRange(document.scrollingElement ?? root) : [0, 0, 0, 0],
      elements: document.getElementsByTagName('*').length,
      covered: covered.map(idOf),
      modal: modalLayers(this.layers, beneath, viewport()),
      matches: this.matches.map(idOf),
      ticking: this.ticking.map(idOf),
      removed: removedControls(),
    })
    return this.lines.join('\n')
  }

  /** One query is far cheaper than asking every element for its attributes. @param {Document | ShadowRoot} root */
  enter(root) {
    observe(root)
    for (const element of root.querySelectorAll(ANNOTATED)) this.annotated.add(element)
    for (const element of root.querySelectorAll(ERROR_NOTE)) this.errorNotes.add(element)
  }

  /** @param {number} id @param {number} children @param {number} flags @param {Rect} box @param {string} rest */
  write(id, children, flags, box, rest) {
    if (!children) {
      flags |= this.gap
      this.gap = 0
    }
    this.lastFlags = flags
    const { left, top } = box
    this.lines.push(`${id}\t${children}\t${flags}\t${left | 0}\t${top | 0}\t${(box.right - left) | 0}\t${(box.bottom - top) | 0}\t${rest}`)
    return 1
  }

  /**
   * Writes an element's lines, and returns how many nodes that adds to its parent.
   * @param {Element} element @param {Context} context @returns {number}
   */
  visit(element, context) {
    const tag = tagOf(element)
    if (UNRENDERED.has(tag)) return 0
    const style = getComputedStyle(element)
    const display = style.display
    if (display === 'none') return 0
    if (tag === 'br') {
      this.gap |= FLAG.breakBefore
      return 0
    }
    if (tag === 'input' && standIn(element)) return 0
    // A transparent field lies over the drawing of it.
    if (+style.opacity < 0.05 && tag !== 'input' && tag !== 'select') return 0

    const annotated = this.annotated.has(element)
    const role = annotated ? roleOf(element) : impliedRole(element, tag)
    const isControl = CONTROL_ROLES.has(role)
    const boxless = display === 'inline' || display === 'contents'
    const painted = style.visibility === 'visible'
    let flags = boxless || display.startsWith('inline') || display.startsWith('ruby') ? FLAG.inline : 0
    let inner = context
    if (isControl) {
      inner = { ...context, pointer: true, inControl: NAMED_BY_CONTENT.has(role) && role !== 'treeitem' }
    } else if (tag === 'label' && /** @type {HTMLLabelElement} */ (element).control) {
      inner = { ...context, inControl: true } // a click in it is one on its field
    } else if (!context.inControl) {
      if ((style.cursor === 'pointer') !== context.pointer) {
        inner = { ...context, pointer: !context.pointer }
        if (inner.pointer) flags |= FLAG.pointer
      }
      if (clickListeners.has(element)) flags |= FLAG.listens
      if (this.errorNotes.has(element)) flags |= FLAG.error
    }
    if (annotated) {
      if (element.getAttribute('draggable') === 'true' && !isControl) flags |= FLAG.draggable
      if (/polite|assertive/.test(element.ariaLive ?? '')) flags |= FLAG.live
      if (isEditor(element)) flags |= FLAG.editor
      if (isControl && element.ariaHasPopup) flags |= FLAG.hasPopup
      if (element.hasAttribute('inert')) inner = { ...inner, states: `${inner.states} inert` }
      if (element.ariaDisabled === 'true') inner = { ...inner, states: `${inner.states} disabled` }
    }
    const notable = role !== '' || flags > FLAG.inline || tag === 'label' || this.wanted.has(element) || (this.options.markup === true && MARKUP.has(tag)) ||
      (annotated && element.hasAttribute('aria-label'))
    if (boxless && !notable && tag !== 'svg') {
      if (inner.flow !== inner.absolute && style.position !== 'static') inner = { ...inner, absolute: inner.flow }
      return this.visitChildren(element, tag, style, painted, inner)
    }

    const box = display === 'contents' ? contentBox(element) : element.getBoundingClientRect()
    let area = context.flow
    let fields = ''
    if (!boxless || OPAQUE.has(tag) || inner.flow !== inner.absolute) {
      const position = style.position
      if (position === 'absolute' || position === 'fixed') {
        // A transformed ancestor holds a fixed element as if it were absolute.
        area = position === 'fixed' && !(/** @type {HTMLElement} */ (element).offsetParent) ? this.fixed : context.absolute
        if (isClippedAway(style)) return 0
        flags |= FLAG.positioned
      }
      if (position === 'sticky') flags |= FLAG.positioned
      if (flags & FLAG.positioned && overlaps(box, area.screen)) this.layers.push({ element, box: intersection(box, area.screen) })
      let flow = area
      if (!boxless && style.overflow !== 'visible' && !OPAQUE.has(tag) && !scrollsTheViewport(element, tag)) {
        const pane = inside(element, style, box, area, wheelListeners.has(element))
        flow = pane.area
        if (pane.scrolls) {
          this.panes.push(element)
          fields += FIELD.scroll + scrollRange(element).join(' ')
        }
      }
      const absolute = position === 'static' ? inner.absolute : flow
      if (flow !== inner.flow || absolute !== inner.absolute) inner = { ...inner, flow, absolute }
    }
    if (tag === 'svg') inner = { ...inner, flow: clippedTo(area, box) }
    const seen = painted && overlaps(box, area.reach)
    if (seen && overlaps(box, area.screen)) flags |= FLAG.onScreen
    if (!(flags & FLAG.inline)) this.gap |= FLAG.breakBefore

    let children = 0
    const plainName = seen && !annotated && (role === 'link' || tag === 'button') ? soleText(element, boxless ? box : undefined) : ''
    if (plainName) flags |= FLAG.nameIsText
    else if (!OPAQUE.has(tag) && !(flags & FLAG.editor && element.matches(CODE_EDITOR)) && (boxless || style.contentVisibility !== 'hidden')) {
      if (tag === 'label' && painted) children += this.visitHiddenField(/** @type {HTMLLabelElement} */ (element), box, flags, inner)
      children += this.visitChildren(element, tag, style, painted, inner)
    }

    let written = children
    const wrapper = children === 1 && tag === 'div' && !notable && !fields && !(flags & (FLAG.inline | FLAG.positioned)) && !(this.lastFlags & FLAG.inline)
    // A control's box can be empty while its content floats out of it.
    if (isControl ? seen || (painted && children > 0) : children > 0 ? !wrapper : (seen && showsWhenEmpty(role, flags)) || (painted && isEmptyCell(role, box, area))) {
      if (isControl) fields += this.controlFields(element, tag, role, plainName, inner)
      else if (notable) fields += this.otherFields(element, tag, role, flags, children)
      if (flags & FLAG.onScreen && (isControl || flags & (FLAG.pointer | FLAG.listens) || role === 'iframe')) {
        this.controls.push({ element, box: intersection(box, area.screen) })
      }
      if (children > 1 && !isControl) fields += this.shapeField(element)
      if (role === 'iframe') fields += frameField(/** @type {HTMLElement} */ (element), intersection(box, area.screen))
      written = this.write(idOf(element), children, flags, box, tag + (role && FIELD.role + role) + fields)
      if (tag === 'img' && element.hasAttribute('usemap')) written += this.visitMap(element, area, inner)
    }
    if (!(flags & FLAG.inline)) this.gap |= FLAG.breakBefore
    return written
  }

  /** @param {Element} element @param {string} tag @param {CSSStyleDeclaration} style @param {boolean} painted @param {Context} context */
  visitChildren(element, tag, style, painted, context) {
    if (tag === 'details' && !element.hasAttribute('open')) {
      const summary = element.querySelector(':scope > summary')
      return summary ? this.visit(summary, context) : 0
    }
    const shadow = shadowOf(element)
    if (shadow) this.enter(shadow)
    const slotted = tag === 'slot' ? [...flatChildren(element)] : undefined
    let count = 0
    let index = 0
    for (let child = slotted ? slotted[0] : (shadow ?? element).firstChild; child; child = slotted ? slotted[++index] : child.nextSibling) {
      const type = child.nodeType
      if (type === 1) count += this.visit(/** @type {Element} */ (child), context)
      else if (type === 3 && painted) count += this.visitText(/** @type {Text} */ (child), element, style, context.flow)
    }
    return count
  }

  /** @param {Text} node @param {Element} parent @param {CSSStyleDeclaration} style @param {Area} area */
  visitText(node, parent, style, area) {
    let text = node.data
    if (!/\S/.test(text)) {
      if (!text) return 0
      const kept = text.includes('\n') && this.options.markup && style.whiteSpaceCollapse !== 'collapse'
      if (!kept) {
        this.gap |= text.includes('\n') && !(this.gap & FLAG.breakBefore) && style.whiteSpaceCollapse !== 'collapse' ? FLAG.breakBefore : FLAG.spaceBefore
        return 0
      }
      return this.write(-capturedTexts.push(node), 0, FLAG.inline | FLAG.preformatted, NOWHERE, `#${FIELD.name}${escaped(text)}`)
    }
    range.selectNodeContents(node)
    const box = range.getBoundingClientRect()
    if (!overlaps(box, area.reach) || isInkless(parent, style)) return 0
    let flags = FLAG.inline
    if (overlaps(box, area.screen)) {
      flags |= FLAG.onScreen
      if (this.prose.length < 4) this.prose.push({ element: parent, box: intersection(box, area.screen) })
    }
    if (/\s\s|[^\S ]/.test(text)) {
      const kept = style.whiteSpaceCollapse !== 'collapse'
      if (kept) flags |= FLAG.preformatted
      text = kept ? escaped(text) : text.replace(/\s+/g, ' ')
    }
    return this.write(-capturedTexts.push(node), 0, flags, box, `#${FIELD.name}${text.replace(ICON_GLYPHS, '')}`)
  }

  /** Writes the field that a label stands in for. @param {HTMLLabelElement} label @param {Rect} box @param {number} flags @param {Context} context */
  visitHiddenField(label, box, flags, context) {
    const field = label.control
    if (!field || standIn(field) !== label || !overlaps(box, context.flow.reach)) return 0
    if (flags & FLAG.onScreen) this.controls.push({ element: field, box: intersection(box, context.flow.screen) })
    const role = roleOf(field)
    return this.write(idOf(field), 0, FLAG.inline | (flags & FLAG.onScreen), box, `input${FIELD.role}${role}${this.controlFields(field, 'input', role, '', context)}`)
  }

  /** @param {Element} image @param {Area} area @param {Context} context */
  visitMap(image, area, context) {
    const name = CSS.escape(image.getAttribute('usemap')?.slice(1) ?? '')
    const links = rootOf(image).querySelectorAll(`map:is([name="${name}"],[id="${name}"]) area[href]`)
    for (const link of links) {
      const box = areaBox(/** @type {HTMLAreaElement} */ (link), image)
      const flags = FLAG.inline | (overlaps(box, area.screen) ? FLAG.onScreen : 0)
      this.write(idOf(link), 0, flags, box, `a${FIELD.role}link${this.controlFields(link, 'area', 'link', '', context)}`)
    }
    return links.length
  }

  /** @param {Element} element @param {string} tag @param {string} role @param {string} plainName @param {Context} context */
  controlFields(element, tag, role, plainName, context) {
    knownControls.add(element)
    let fields = ''
    let states = context.states + (element === this.focused ? ' focused' : '')
    if (role !== 'link' || this.annotated.has(element)) states = statesOf(element, tag) + states
    if (states) fields += FIELD.states + states
    if (tag === 'a' || tag === 'area') fields += this.linkFields(element)
    else if (element instanceof HTMLButtonElement) fields += element.form && element.type === 'submit' ? `${FIELD.type}submit` : ''
    const isField = tag === 'input' || tag === 'select' || !NAMED_BY_CONTENT.has(role)
    if (isField) fields += valueFields(element, tag)
    const name = plainName || accessibleName(element, role).replace(ICON_GLYPHS, '').trim()
    if (name) return fields + FIELD.name + name
    const wantsLabel = (isField && role !== 'button') || /checkbox|radio|switch/.test(role) || element.matches('[type=file]')
    return fields + FIELD.hint + hintOf(element, wantsLabel)
  }

  /** @param {Element} element */
  shapeField(element) {
    const first = element.getAttribute('class')?.trimStart().split(' ', 1)[0].replace(/\d+$/, '')
    return first ? FIELD.shape + numberIn(this.shapes, first) : ''
  }

  /** @param {Element} link */
  linkFields(link) {
    const href = link.getAttribute('href') ?? ''
    if (!href || href === '#' || href.startsWith('javascript:')) return ''
    return FIELD.destination + numberIn(this.destinations, href) + (this.options.urls ? FIELD.href + collapse(URL.parse(href, link.baseURI)?.href ?? href) : '')
  }

  /** @param {Element} element @param {string} tag @param {string} role @param {number} flags @param {number} children */
  otherFields(element, tag, role, flags, children) {
    let fields = ''
    if (element instanceof HTMLLabelElement && element.control) return FIELD.labelOf + idOf(element.control)
    if (role === 'heading') fields += FIELD.level + (Number(element.ariaLevel) || Number(tag[1]) || 2)
    else if (role === 'row' && element.ariaRowIndex) fields += FIELD.rowIndex + Number(element.ariaRowIndex)
    else if (role === 'progressbar' || role === 'meter') fields += valueFields(element, tag)
    else if (/cell|header$/.test(role)) fields += spanField(element)
    else if (element instanceof HTMLOListElement) fields += FIELD.rowIndex + element.start
    const annotated = this.annotated.has(element)
    const states = annotated ? statesOf(element, tag) + (element.ariaDisabled === 'true' ? ' disabled' : '') : ''
    if (states) fields += FIELD.states + states
    const acts = flags & (FLAG.pointer | FLAG.listens | FLAG.draggable)
    if (!LABELLED_ROLES.has(role) && !acts && !(annotated && !role)) return fields
    const name = role === 'img' || annotated || tag === 'fieldset' || tag === 'table' || role === 'iframe' ? accessibleName(element, role) : ''
    if (name) return fields + FIELD.name + name
    return acts && children < 3 ? fields + FIELD.hint + hintOf(element, false) : fields
  }
}

/** The ids of the controls that have left the document since the last capture. One that is only hidden has no twin. */
function removedControls() {
  const removed = []
  for (const control of knownControls) if (!control.isConnected && knownControls.delete(control)) removed.push(idOf(control))
  return removed
}

/** @param {string} role @param {number} flags */
function showsWhenEmpty(role, flags) {
  return (flags & (FLAG.pointer | FLAG.listens | FLAG.draggable)) !== 0 || /^(?:img|iframe|progressbar|meter|listbox|.*cell|.*header)$/.test(role)
}

/** An empty cell may have no size, yet it holds its column's place. @param {string} role @param {Rect} box @param {Area} area */
function isEmptyCell(role, { left, top }, area) {
  return role === 'cell' && overlaps({ left, top, right: left + 2, bottom: top + 2 }, area.reach)
}

/** @param {Map<string, number>} numbers @param {string} key */
function numberIn(numbers, key) {
  let number = numbers.get(key)
  if (!number) numbers.set(key, (number = numbers.size + 1))
  return number
}

/**
 * The name of a link or button that holds nothing but text, as most do.
 * @param {Element} element @param {DOMRect} [inlineBox]
 */
function soleText(element, inlineBox) {
  const only = element.firstChild
  if (!only || only.nodeType !== 3 || only.nextSibling) return ''
  const text = /** @type {Text} */ (only).data
  if (/^\s|\s$/.test(text)) return ''
  // Asking for generated text is slow, and there is no room for any if the element is just as wide as its own.
  const filled = inlineBox && inlineBox.height < 30 && contentBox(element).width === inlineBox.width
  if (!filled && (generatedText(element, '::before') || generatedText(element, '::after'))) return ''
  return text.replace(/\s+/g, ' ').replace(ICON_GLYPHS, '')
}

/** The overflow of the root, or else of the body, is the viewport's. @param {Element} element @param {string} tag */
function scrollsTheViewport(element, tag) {
  return tag === 'html' || (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible')
}

/** Whether text is drawn in no colour. @param {Element} element @param {CSSStyleDeclaration} style */
function isInkless(element, style) {
  if (!/^rgba\(.*, 0\)$/.test(style.color) || element instanceof SVGElement) return false
  // Gradient text takes its ink from a background.
  const painted = [...lineage(element)].some(at => getComputedStyle(at).backgroundClip.includes('text'))
  return !painted && style.textShadow === 'none' && parseFloat(style.webkitTextStrokeWidth) === 0
}

/** @param {Element} element */
function contentBox(element) {
  range.selectNodeContents(element)
  return range.getBoundingClientRect()
}

/** @param {Element} cell */
function spanField(cell) {
  const native = cell instanceof HTMLTableCellElement
  const columns = native ? cell.colSpan : Number(cell.ariaColSpan) || 1
  const rows = native ? cell.rowSpan : Number(cell.ariaRowSpan) || 1
  return columns === 1 && rows === 1 ? '' : `${FIELD.span}${columns} ${rows}`
}

/** Where a frame's document starts, its scale, and the part of it in view. @param {HTMLElement} frame @param {Rect} shown */
function frameField(frame, shown) {
  const { x, y, scale } = frameBox(frame)
  const screen = [shown.left - x, shown.top - y, shown.right - x, shown.bottom - y].map(pixels => Math.round(pixels / scale))
  return FIELD.inner + [x, y, scale, ...screen].join(' ')
}
