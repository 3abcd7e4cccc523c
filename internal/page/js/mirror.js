// What the DOM says of each node, kept until a mutation touches it. Styles and boxes are read anew at each capture,
// as nothing tells when they change.

import { canHost, flatChildren, shadowOf, styleOf, tagOf } from './dom.js'
import { escaped } from './facts.js'
import { impliedRole, isAnnotated } from './roles.js'

/** Characters that are pictures in an icon font, or have no width. */
export const ICON_GLYPHS = /[\ue000-\uf8ff\u200b\u200e\u200f\u00ad\ufeff]/g

/** @type {WeakMap<Node, ElementMirror>} */
let mirrors = new WeakMap()

export class TextMirror {
  /** @param {Text} node */
  constructor(node) {
    const data = node.data
    this.node = node
    this.data = data
    this.blank = !/\S/.test(data)
    /** Its white space is other than single spaces. */
    this.spaced = !this.blank && /\s\s|[^\S ]/.test(data)
    this.collapsed = this.blank ? '' : (this.spaced ? data.replace(/\s+/g, ' ') : data).replace(ICON_GLYPHS, '')
    // Some styles change what a short text means, and asking them of every text would be slow.
    const short = !this.blank && data.length < 40
    this.figure = short && /\d/.test(data)
    this.word = short && data.length > 3 && !data.trim().includes(' ')
  }

  /** The text with all its white space. */
  preformatted() {
    return escaped(this.data).replace(ICON_GLYPHS, '')
  }
}

export class ElementMirror {
  classes = ''
  annotated = false
  /** That of its tag. An annotated element's can depend on those around it. */
  role = ''
  /** Its class or id calls it an error or a message. */
  notice = false
  /** Only a script can focus it, and it has a class to know its peers by. */
  awaitsFocus = false
  /** @type {(ElementMirror | TextMirror)[] | undefined} */
  listed = undefined
  /** @type {ShadowRoot | undefined} */
  shadow = undefined
  stale = true

  /** @param {Element} node @param {ElementMirror | undefined} parent */
  constructor(node, parent) {
    this.node = node
    this.parent = parent
    this.style = styleOf(node)
    this.tag = tagOf(node)
    this.canHost = canHost(this.tag)
  }

  readAttributes() {
    if (!this.stale) return
    this.stale = false
    this.classes = this.node.getAttribute('class') ?? ''
    this.annotated = isAnnotated(this.node, this.classes)
    this.role = impliedRole(this.node, this.tag)
    this.awaitsFocus = this.classes !== '' && this.node.getAttribute('tabindex') === '-1'
    this.notice = /error|invalid|(?:^|\s)(?:alert|flash|success|toast)(?!\S)/i.test(this.classes) || /error/i.test(this.node.getAttribute('id') ?? '')
  }

  /** Its children as they are rendered. */
  children() {
    const { node, tag } = this
    // No mutation tells of a new shadow root, or of what a slot is given.
    const shadow = this.canHost ? shadowOf(node) : undefined
    if (this.listed && shadow === this.shadow && tag !== 'slot') return this.listed
    this.shadow = shadow
    this.listed = []
    for (const child of tag === 'details' && !node.hasAttribute('open') ? node.querySelectorAll(':scope > summary:first-of-type') : flatChildren(node)) {
      const type = child.nodeType
      if (type === 3) this.listed.push(new TextMirror(/** @type {Text} */ (child)))
      else if (type === 1) this.listed.push(mirrorOf(/** @type {Element} */ (child), this))
    }
    return this.listed
  }
}

/**
 * Nothing is observed while it is out of the document, so all that is in a new mirror is new too.
 * @param {Element} element @param {ElementMirror} [parent]
 */
export function mirrorOf(element, parent) {
  let mirror = mirrors.get(element)
  if (!mirror || mirror.parent !== parent) mirrors.set(element, (mirror = new ElementMirror(element, parent)))
  return mirror
}

/** @param {Element | null} changed the element whose attributes, children or text a mutation is of @param {NodeList} added */
export function forgetMutated(changed, added) {
  for (let index = 0; index < added.length; index++) mirrors.delete(added[index])
  const mirror = changed && mirrors.get(changed)
  if (!mirror) return
  mirror.stale = true
  mirror.listed = undefined
}

export function forgetMirrors() {
  mirrors = new WeakMap()
}
