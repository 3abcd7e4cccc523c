// The one walk over the rendered page. It gathers facts about all that a person could see; Go decides what to show.

import { areaBox, clippedTo, contentBox, documentReach, inside, intersection, isClippedAway, NOWHERE, overlaps, plain, scrollRange, viewport, widestLine } from './area.js'
import { clickListeners, wheelListeners } from './census.js'
import { coveredControls, modalLayers } from './cover.js'
import { Describer, frameField, soleText } from './describe.js'
import { capturedTexts, idOf, isDrawing, lineage, rootOf, styleOf } from './dom.js'
import { FIELD, FLAG } from './facts.js'
import { titleAndAddress } from './get.js'
import { drawnBy, forgetLabels, standIn } from './labels.js'
import { mirrorOf, TextMirror } from './mirror.js'
import { flushMutations, observe, tickingElements } from './mutations.js'
import { pathsTo } from './narrow.js'
import { query } from './query.js'
import { CODE_EDITOR, CONTROL_ROLES, isEditor, NAMED_BY_CONTENT, roleOf } from './roles.js'
import { isMasked } from './secrets.js'
import { noteCaptured } from './unchanged.js'

/** @typedef {import('./area.js').Area} Area */
/** @typedef {import('./area.js').Rect} Rect */
/** @typedef {import('./mirror.js').ElementMirror} ElementMirror */
/**
 * What an element takes from those around it.
 * @typedef {object} Context
 * @property {Area} flow where its content can be seen
 * @property {Area} absolute where absolutely positioned content can be seen, which escapes unpositioned clips
 * @property {boolean} pointer the cursor is a hand already
 * @property {boolean} inControl
 * @property {boolean} code all white space counts
 * @property {string} states those that controls inherit
 */
/**
 * An element that the walk is inside of.
 * @typedef {object} Visit
 * @property {ElementMirror} mirror
 * @property {Element} element
 * @property {string} tag
 * @property {string} role
 * @property {boolean} annotated
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {boolean | undefined} painted once it has been asked
 * @property {boolean | undefined} inked likewise
 * @property {boolean} notable it is more than a box around its content
 * @property {number} flags
 * @property {Context} inner the context of its children
 * @property {Area} area where it can be seen itself
 * @property {boolean} boxed false for a plain inline element, which gets no line
 * @property {Rect | undefined} box once it has been asked; that of a mere wrapper never is
 * @property {string} fields
 * @property {string} plainName
 * @property {(ElementMirror | TextMirror)[] | undefined} inside its children, if they are to be visited
 * @property {number} next the index of the one to visit
 * @property {number} children how many nodes have been written for them
 */
/**
 * @typedef {object} CaptureOptions
 * @property {number[]} [screen] the part of a frame that is in view: left, top, right, bottom
 * @property {boolean} [urls] add the targets of links
 * @property {boolean} [markup] add emphasis and inline code
 * @property {boolean} [classes] tell all elements apart by their first class, the inline ones too
 * @property {import('./query.js').Query} [query] report the elements that match
 * @property {boolean} [alone] leave out all else, and let the last whole capture stand
 */

const UNRENDERED = new Set(['script', 'style', 'head', 'template', 'noscript', 'option', 'optgroup', 'datalist', 'map', 'defs', 'title', 'wbr'])
const OPAQUE = new Set(['input', 'select', 'textarea', 'img', 'canvas', 'video', 'audio', 'iframe', 'frame', 'progress', 'meter'])
const MARKUP = new Set(['code', 'kbd', 'strong', 'b', 'em', 'i', 'del', 's'])
const ACTS = FLAG.pointer | FLAG.listens | FLAG.draggable

export class Walk {
  /** @type {string[]} */
  lines = ['', '']
  /** @type {number[]} */
  numbers = []
  /** The flags for a space or a line break that has been passed, which go to the next node. */
  gap = 0
  lastFlags = 0
  /** @type {import('./cover.js').Placed[]} */
  controls = []
  /** @type {import('./cover.js').Placed[]} */
  layers = []
  /** @type {import('./cover.js').Placed[]} */
  prose = []
  /** @type {Element[]} */
  panes = []
  /** The elements that it is inside of: a page can be nested deeper than calls can. @type {Visit[]} */
  visits = []

  /** The classes of the widgets that Tab stops at, in each root. @type {Map<Node, Set<string | null>>} */
  tabStops = new Map()

  /** @param {CaptureOptions} options */
  constructor(options) {
    flushMutations()
    forgetLabels()
    this.alone = options.alone === true
    /** @type {Text[]} */
    this.texts = this.alone ? [] : capturedTexts
    this.texts.length = 0
    this.markup = options.markup === true
    this.classes = options.classes === true
    this.describer = new Describer(options.urls === true)
    const [left, top, right, bottom] = options.screen ?? []
    this.screen = options.screen ? intersection({ left, top, right, bottom }, viewport()) : viewport()
    /** @type {Area} */
    this.fixed = { reach: viewport(), screen: this.screen }
    /** @type {import('./query.js').Matches} */
    this.matches = options.query ? query(options.query) : { elements: [] }
    this.paths = this.alone && options.query ? pathsTo(this.matches) : undefined
    this.ticking = tickingElements()
    /** Elements that get a line even where they would not need one. */
    this.wanted = new Set([...this.matches.elements, ...this.ticking])
    if (document.documentElement) this.begin(document.documentElement)
  }

  /** Takes the steps that are left, and returns the capture. @param {number[]} removed the ids of the controls that have left */
  complete(removed) {
    this.advance(Infinity)
    const root = document.documentElement
    const covered = coveredControls(this.controls, this.layers)
    const beneath = [...this.controls.filter(({ element }) => covered.includes(element)).slice(0, 8), ...this.prose]
    if (!this.alone) noteCaptured(this.panes)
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
      matches: this.matches.elements.map(idOf),
      forward: this.matches.frames,
      ticking: this.ticking.map(idOf),
      removed,
    })
    this.lines[1] = JSON.stringify(this.numbers)
    return this.lines.join('\n')
  }

  /** @param {Element} root */
  begin(root) {
    observe(document)
    const page = { reach: documentReach(), screen: this.screen }
    const visit = this.open(mirrorOf(root), { flow: page, absolute: page, pointer: false, inControl: false, code: false, states: '' })
    if (visit) this.visits.push(visit)
  }

  /** Takes up to so many steps, and tells whether any are left. @param {number} steps */
  advance(steps) {
    const outer = this.visits
    let visit = outer.pop()
    for (let step = 0; visit && step < steps; step++) {
      const child = visit.inside?.at(visit.next++)
      if (!child) {
        const written = this.close(visit)
        if ((visit = outer.pop())) visit.children += written
        continue
      }
      if (child instanceof TextMirror) {
        visit.children += this.writeText(child, visit)
        continue
      }
      /** @type {Visit | undefined} */
      const inner = this.open(child, visit.inner)
      if (inner) {
        outer.push(visit)
        visit = inner
      }
    }
    if (visit) outer.push(visit)
    return visit !== undefined
  }

  /** Begins an element, unless nothing in it can be seen. @param {ElementMirror} mirror @param {Context} context @returns {Visit | undefined} */
  open(mirror, context) {
    const { node: element, tag } = mirror
    if (UNRENDERED.has(tag)) return undefined
    const style = mirror.style
    const display = style.display
    if (display === 'none' || (tag === 'input' && standIn(element))) return undefined
    if (tag === 'br') this.gap |= FLAG.breakBefore
    // A transparent field lies over the drawing of it.
    if (tag === 'br' || (+style.opacity < 0.05 && ((tag !== 'input' && tag !== 'select') || isShadowField(element)))) return undefined

    mirror.readAttributes()
    const { classes, annotated } = mirror
    if (annotated && element.matches('.cm-gutters')) return undefined // an editor's line numbers
    const role = annotated ? roleOf(element) : mirror.role
    const boxless = display === 'inline' || display === 'contents'
    const flags = boxless || display.startsWith('inline') || display.startsWith('ruby') ? FLAG.inline : 0
    /** @type {Visit} */
    const visit = {
      mirror, element, tag, role, annotated, style, display, painted: undefined, inked: undefined, notable: false, flags, inner: context,
      area: context.flow, boxed: false, box: undefined, fields: '', plainName: '', inside: undefined, next: 0, children: 0,
    }
    this.noteBehaviour(visit)
    visit.notable = role !== '' || visit.flags > FLAG.inline || tag === 'label' || this.wanted.has(element) || (this.markup && MARKUP.has(tag)) ||
      (annotated && element.hasAttribute('aria-label')) || (this.classes && classes !== '')
    visit.boxed = !boxless || visit.notable || tag === 'svg'
    if (visit.boxed) {
      const drawing = tag === 'input' ? drawnBy(element) : undefined
      if (drawing) visit.box = drawing.getBoundingClientRect()
      else if (!this.place(visit, boxless)) return undefined
      const simple = !annotated && (role === 'link' || tag === 'button') && isPainted(visit) && overlaps(boxOf(visit), visit.area.reach)
      visit.plainName = simple ? soleText(mirror, style, boxOf(visit)) : ''
      if (visit.plainName.startsWith(' ')) this.gap |= FLAG.spaceBefore
    } else if (context.flow !== context.absolute && style.position !== 'static') {
      visit.inner = { ...visit.inner, absolute: context.flow }
    }
    if (!flags) this.gap |= FLAG.breakBefore
    if (visit.plainName) visit.flags |= FLAG.nameIsText
    else if (!this.isOpaque(visit) && (boxless || style.contentVisibility !== 'hidden')) this.listChildren(visit)
    return visit
  }

  /** Whether what is in an element adds nothing to it. @param {Visit} visit */
  isOpaque({ element, tag, flags, inner }) {
    if (tag === 'svg') return inner.inControl && !this.wanted.size && !this.classes && isDrawing(element)
    return OPAQUE.has(tag) || ((flags & FLAG.editor) !== 0 && element.matches(CODE_EDITOR))
  }

  /** Notes what can be done with an element, and what its children inherit of that. @param {Visit} visit */
  noteBehaviour(visit) {
    const { element, tag, role, annotated, inner: context } = visit
    const isControl = CONTROL_ROLES.has(role)
    if (isControl) {
      visit.inner = { ...context, pointer: true, inControl: NAMED_BY_CONTENT.has(role) && role !== 'treeitem' }
    } else if (tag === 'label' && /** @type {HTMLLabelElement} */ (element).control) {
      visit.inner = { ...context, inControl: true } // a click in it is one on its field
    } else if (!context.inControl) {
      if ((visit.style.cursor === 'pointer') !== context.pointer) {
        visit.inner = { ...context, pointer: !context.pointer }
        if (!context.pointer) visit.flags |= FLAG.pointer
      }
      if (clickListeners.has(element) || (visit.mirror.awaitsFocus && this.isRoving(visit.mirror))) visit.flags |= FLAG.listens
      if (visit.flags & ACTS && visit.style.pointerEvents === 'none') visit.flags &= ~ACTS
      if (visit.mirror.notice) visit.flags |= FLAG.notice
    }
    if (tag === 'pre') visit.inner = { ...visit.inner, code: true }
    if (!annotated) return
    if (element.getAttribute('draggable') === 'true' && !isControl) visit.flags |= FLAG.draggable
    if (/polite|assertive/.test(element.ariaLive ?? '')) visit.flags |= FLAG.live
    if (isEditor(element)) visit.flags |= FLAG.editor
    if (isControl && element.ariaHasPopup) visit.flags |= FLAG.hasPopup
    if (element.hasAttribute('inert')) visit.inner = { ...visit.inner, states: `${visit.inner.states} inert` }
    if (element.ariaDisabled === 'true') visit.inner = { ...visit.inner, states: `${visit.inner.states} disabled` }
  }

  /** Whether an element is an item of a list in which only the current one has a role. @param {ElementMirror} mirror */
  isRoving({ node, classes }) {
    const root = rootOf(node)
    let current = this.tabStops.get(root)
    if (!current) {
      const controls = [...root.querySelectorAll('[tabindex="0"][role]')].filter(stop => CONTROL_ROLES.has(roleOf(stop)))
      this.tabStops.set(root, (current = new Set(controls.map(stop => stop.getAttribute('class')))))
    }
    return current.has(classes)
  }

  /**
   * Works out where an element and its content can be seen, and tells whether they can at all.
   * @param {Visit} visit @param {boolean} boxless
   */
  place(visit, boxless) {
    const { element, tag, style, inner } = visit
    if (!boxless || OPAQUE.has(tag) || inner.flow !== inner.absolute) {
      const position = style.position
      const lifted = position === 'absolute' || position === 'fixed'
      if (isClippedAway(style, lifted)) return false
      if (lifted) {
        // A transformed ancestor holds a fixed element as if it were absolute.
        visit.area = position === 'fixed' && !(/** @type {HTMLElement} */ (element).offsetParent) ? this.fixed : inner.absolute
      }
      if (position !== 'static' && position !== 'relative') {
        visit.flags |= FLAG.positioned
        if (overlaps(boxOf(visit), visit.area.screen)) this.layers.push({ element, box: intersection(boxOf(visit), visit.area.screen) })
      }
      let flow = visit.area
      if (!boxless && style.overflow !== 'visible' && !OPAQUE.has(tag) && !scrollsTheViewport(element, tag)) {
        const pane = inside(element, style, boxOf(visit), flow, wheelListeners.has(element))
        flow = pane.area
        if (pane.scrolls) {
          this.panes.push(element)
          visit.fields += FIELD.scroll + scrollRange(element).join(' ')
        }
      }
      const absolute = position === 'static' ? inner.absolute : flow
      if (flow !== inner.flow || absolute !== inner.absolute) visit.inner = { ...inner, flow, absolute }
    }
    if (tag === 'svg') visit.inner = { ...visit.inner, flow: clippedTo(visit.area, boxOf(visit)) }
    return true
  }

  /** @param {Visit} visit */
  listChildren(visit) {
    if (visit.tag === 'label' && isPainted(visit)) visit.children += this.writeHiddenField(visit)
    const path = this.paths?.get(visit.element)
    visit.inside = path ? visit.mirror.children().filter(child => path.has(child.node)) : visit.mirror.children()
    if (visit.mirror.shadow) observe(visit.mirror.shadow)
  }

  /** Ends an element, and returns how many nodes it adds to its parent. @param {Visit} visit */
  close(visit) {
    if (!visit.boxed) return visit.children
    const isControl = CONTROL_ROLES.has(visit.role)
    const written = this.needsLine(visit, isControl) ? this.writeElement(visit, isControl) : visit.children
    if (!(visit.flags & FLAG.inline)) this.gap |= FLAG.breakBefore
    else if (visit.plainName.endsWith(' ')) this.gap |= FLAG.spaceBefore
    return written
  }

  /** @param {Visit} visit @param {boolean} isControl */
  needsLine(visit, isControl) {
    const { tag, role, flags, notable, fields, area, children } = visit
    // A control's box can be empty while its content floats out of it.
    if (isControl) return isPainted(visit) && (children > 0 || overlaps(boxOf(visit), area.reach))
    if (children > 1) return true
    if (children === 1) return tag !== 'div' || notable || fields !== '' || ((flags | this.lastFlags) & FLAG.inline) !== 0 || (flags & FLAG.positioned) !== 0
    // An empty cell may have no size, yet it holds its column's place.
    if (role === 'cell' || role === 'gridcell') return isWithin(boxOf(visit), area)
    const standsAlone = (flags & ACTS) !== 0 || /^(?:img|iframe|progressbar|meter|listbox|.*header)$/.test(role)
    return standsAlone && isPainted(visit) && overlaps(boxOf(visit), area.reach)
  }

  /** @param {Visit} visit @param {boolean} isControl */
  writeElement(visit, isControl) {
    const { element, tag, role, area, children } = visit
    const box = boxOf(visit)
    const flags = visit.flags | (overlaps(box, area.screen) && isPainted(visit) ? FLAG.onScreen : 0)
    let fields = visit.fields
    if (isControl) fields += this.describer.control(visit, visit.plainName.trim(), visit.inner.states)
    else if (visit.notable) fields += this.describer.other(visit, (flags & ACTS) !== 0, children)
    if (this.classes || (children > 1 && !isControl)) fields += this.describer.shape(visit.mirror.classes)
    if (role === 'iframe') fields += frameField(/** @type {HTMLElement} */ (element), intersection(box, area.screen))
    if (flags & FLAG.onScreen && (isControl || flags & ACTS || role === 'iframe')) this.controls.push({ element, box: intersection(box, area.screen) })
    const mayWrap = isControl && visit.display === 'inline'
    this.write(idOf(element), children, flags, mayWrap ? widestLine(element, box) : box, tag + (role && FIELD.role + role) + fields)
    return tag === 'img' && element.hasAttribute('usemap') ? 1 + this.writeMap(visit) : 1
  }

  /** @param {number} id @param {number} children @param {number} flags @param {Rect} box @param {string} rest */
  write(id, children, flags, box, rest) {
    if (!children) {
      flags |= this.gap
      this.gap = 0
    }
    this.lastFlags = flags
    const { left, top } = box
    this.numbers.push(id, children, flags, left | 0, top | 0, (box.right - left) | 0, (box.bottom - top) | 0)
    this.lines.push(rest)
    return 1
  }

  /** @param {TextMirror} mirror @param {Visit} parent */
  writeText(mirror, parent) {
    const { node, data } = mirror
    const { element, tag, style, inner: { flow: area, code } } = parent
    if (mirror.blank) {
      if (!data || (!code && this.gap & FLAG.breakBefore) || !isPainted(parent)) return 0
      if (code && style.whiteSpaceCollapse !== 'collapse' && area.reach.bottom - area.reach.top > 1) {
        return this.write(-this.texts.push(node), 0, FLAG.inline | FLAG.preformatted, NOWHERE, `#${FIELD.name}${mirror.preformatted()}`)
      }
      const breaks = !(this.gap & FLAG.breakBefore) && data.includes('\n') && style.whiteSpaceCollapse !== 'collapse'
      this.gap |= breaks ? FLAG.breakBefore : FLAG.spaceBefore
      return 0
    }
    if (!isPainted(parent)) return 0
    const box = plain(contentBox(node))
    if (!overlaps(box, area.reach) || !(parent.inked ??= !isInkless(element, style))) return 0
    let flags = FLAG.inline
    if (overlaps(box, area.screen)) {
      flags |= FLAG.onScreen
      if (this.prose.length < 4) this.prose.push({ element, box: intersection(box, area.screen) })
    }
    let text = mirror.collapsed
    if (mirror.spaced && style.whiteSpaceCollapse !== 'collapse') {
      flags |= FLAG.preformatted
      text = mirror.preformatted()
    }
    if (mirror.figure && isStruck(element, style)) flags |= FLAG.struck
    if (mirror.figure && tag === 'sup' && /^[-+−]?\d/.test(text)) text = `^${text}`
    if (mirror.word && isMasked(style)) text = '••••'
    return this.write(-this.texts.push(node), 0, flags, box, `#${FIELD.name}${text}`)
  }

  /** Writes the field that a label stands in for. @param {Visit} label */
  writeHiddenField(label) {
    const { element, area, inner } = label
    const field = /** @type {HTMLLabelElement} */ (element).control
    if (!field || standIn(field) !== element) return 0
    const box = boxOf(label)
    if (!overlaps(box, area.reach)) return 0
    const onScreen = overlaps(box, area.screen)
    if (onScreen) this.controls.push({ element: field, box: intersection(box, area.screen) })
    const role = roleOf(field)
    const fields = FIELD.role + role + this.describer.control({ element: field, tag: 'input', role, annotated: true }, '', inner.states)
    return this.write(idOf(field), 0, FLAG.inline | (onScreen ? FLAG.onScreen : 0), box, `input${fields}`)
  }

  /** @param {Visit} image */
  writeMap({ element, area, inner }) {
    const name = CSS.escape(element.getAttribute('usemap')?.slice(1) ?? '')
    const links = rootOf(element).querySelectorAll(`map:is([name="${name}"],[id="${name}"]) area[href]`)
    for (const link of links) {
      const box = areaBox(/** @type {HTMLAreaElement} */ (link), element)
      const flags = FLAG.inline | (overlaps(box, area.screen) ? FLAG.onScreen : 0)
      this.write(idOf(link), 0, flags, box, `a${FIELD.role}link${this.describer.control({ element: link, tag: 'area', role: 'link', annotated: true }, '', inner.states)}`)
    }
    return links.length
  }
}

/** @param {Visit} visit */
function boxOf(visit) {
  return (visit.box ??= plain(visit.display === 'contents' ? contentBox(visit.element) : visit.element.getBoundingClientRect()))
}

/** @param {Visit} visit */
function isPainted(visit) {
  return (visit.painted ??= visit.style.visibility === 'visible')
}

/** Whether the corner of a box, however small that is, lies where things can be seen. @param {Rect} box @param {Area} area */
function isWithin({ left, top }, area) {
  return overlaps({ left, top, right: left + 2, bottom: top + 2 }, area.reach)
}

/** The overflow of the root, or else of the body, is the viewport's. @param {Element} element @param {string} tag */
function scrollsTheViewport(element, tag) {
  return tag === 'html' || (element === document.body && styleOf(document.documentElement).overflow === 'visible')
}

/** A field that only carries a widget's value into its form. @param {Element} field */
function isShadowField(field) {
  return field.ariaHidden === 'true' && field.matches('[tabindex="-1"]:not([type=checkbox],[type=radio],[type=file])')
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isStruck(element, style) {
  return style.textDecorationLine === 'line-through' || /^(?:del|s|strike)$/.test(element.parentElement?.localName ?? '')
}

/** Whether text is drawn in no colour. @param {Element} element @param {CSSStyleDeclaration} style */
function isInkless(element, style) {
  if (!/^rgba\(.*, 0\)$/.test(style.color) || element instanceof SVGElement) return false
  // Gradient text takes its ink from a background.
  const painted = [...lineage(element)].some(at => styleOf(at).backgroundClip.includes('text'))
  return !painted && style.textShadow === 'none' && parseFloat(style.webkitTextStrokeWidth) === 0
}
