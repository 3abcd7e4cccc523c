// Identity of elements, and the tree as it is rendered: through shadow roots and slots.

/**
 * What is kept of an element between captures. A style is live, so it never goes stale, and costs more to get than to read.
 * @typedef {object} Known
 * @property {number} id
 * @property {CSSStyleDeclaration | undefined} style
 * @property {CSSStyleDeclaration | undefined} before
 * @property {CSSStyleDeclaration | undefined} after
 */
/** @type {WeakMap<Element, Known>} */
const known = new WeakMap()
/** @type {Map<number, Element>} */
const elements = new Map()
/** Those that have left the document, and may come back. @type {Map<number, WeakRef<Element>>} */
const removedElements = new Map()
const collected = new FinalizationRegistry((/** @type {number} */ id) => removedElements.delete(id))
let lastId = 0

/** The text nodes of the latest capture. Text number n has the id -n. @type {Text[]} */
export const capturedTexts = []
/** Closed roots by their host. Only the debugger can find them. @type {Map<Element, ShadowRoot>} */
export const closedRoots = new Map()
/** Every shadow root met so far. @type {Set<ShadowRoot>} */
const shadowRoots = new Set()

/** @param {Element} element */
function knownOf(element) {
  let own = known.get(element)
  if (!own) known.set(element, (own = { id: 0, style: undefined, before: undefined, after: undefined }))
  return own
}

/** The number of an element, for the life of the document. @param {Element} element */
export function idOf(element) {
  const own = knownOf(element)
  if (!elements.has(own.id)) elements.set((own.id ||= ++lastId), element)
  return own.id
}

/** Lets the page free what it has removed. A weak reference to every element would make a first capture far slower. */
export function releaseRemoved() {
  for (const [id, element] of elements) {
    if (element.isConnected) continue
    elements.delete(id)
    if (!removedElements.has(id)) collected.register(element, id)
    removedElements.set(id, new WeakRef(element))
  }
}

/** @param {Element} element */
export function styleOf(element) {
  return (knownOf(element).style ??= getComputedStyle(element))
}

/** @param {Element} element @param {'before' | 'after'} pseudo */
export function pseudoStyleOf(element, pseudo) {
  return (knownOf(element)[pseudo] ??= getComputedStyle(element, `::${pseudo}`))
}

/** The node of an id, while it is in the document. @param {number} id @returns {Element | Text | undefined} */
export function nodeOf(id) {
  const node = id < 0 ? capturedTexts[-id - 1] : (elements.get(id) ?? removedElements.get(id)?.deref())
  return node?.isConnected ? node : undefined
}

/** The element of an id, or the one that holds the text of an id. @param {number} id */
export function elementOf(id) {
  const node = nodeOf(id)
  return /** @type {HTMLElement | undefined} */ (node instanceof Text ? flatParent(node) : node)
}

/** @param {Element} element */
export function tagOf(element) {
  const tag = element.localName
  // A form's fields hide its properties of the same name.
  return typeof tag === 'string' ? tag : 'form'
}

/** @param {Element} element */
export function shadowOf(element) {
  const root = element.shadowRoot ?? (closedRoots.size ? closedRoots.get(element) : undefined)
  if (root) shadowRoots.add(root)
  return root
}

/** The document, and the shadow roots in it that have been met. @returns {(Document | ShadowRoot)[]} */
export function knownRoots() {
  for (const root of shadowRoots) if (!root.isConnected) shadowRoots.delete(root)
  return [document, ...shadowRoots]
}

/** The document and all its shadow roots, the hidden ones too. @returns {(Document | ShadowRoot)[]} */
export function allRoots() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document]
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const shadow = shadowOf(element)
      if (shadow) roots.push(shadow)
    }
  }
  return roots
}

/** @param {Node} node */
export function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode())
}

/** @param {Element} element @returns {Node[]} */
export function flatChildren(element) {
  const children = tagOf(element) === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : []
  if (children.length) return children
  // This is five times as fast as going through childNodes.
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child)
  return children
}

/** Whether an svg is only shapes, as an icon is. @param {Element} svg */
export function isDrawing(svg) {
  return !svg.querySelector('text,title,foreignObject,a,[role],[aria-label],[aria-labelledby]')
}

/** @param {Element | Text} node @returns {Element | null} */
export function flatParent(node) {
  const parent = node.parentNode
  if (parent instanceof ShadowRoot) return parent.host
  if (!(parent instanceof Element)) return null
  // assignedSlot keeps a closed root's slots to itself.
  const slots = closedRoots.get(parent)?.querySelectorAll('slot') ?? []
  return node.assignedSlot ?? [...slots].find(slot => slot.assignedNodes().includes(node)) ?? parent
}

/** The element and all that hold it, innermost first. @param {Element | null | undefined} element */
export function* lineage(element) {
  for (let at = element; at; at = flatParent(at)) yield at
}

/** @param {Element} outer @param {Element | null} inner */
export function holds(outer, inner) {
  for (const element of lineage(inner)) if (element === outer) return true
  return false
}

/** The innermost element that a pointer would hit. @param {number} x @param {number} y */
export function elementAt(x, y, within = document) {
  let hit = within.elementFromPoint(x, y)
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y)
    if (!inner || inner === hit || rootOf(inner) !== shadowOf(hit)) break
    hit = inner
  }
  return hit
}

/** The innermost focused element. */
export function focusedElement() {
  let focused = document.activeElement
  while (focused && shadowOf(focused)?.activeElement) focused = shadowOf(focused)?.activeElement ?? null
  return focused
}

/** The elements that an attribute such as aria-labelledby names. @param {Element} element @param {string} attribute */
export function referenced(element, attribute) {
  const names = element.getAttribute(attribute)?.split(/\s+/) ?? []
  return names.flatMap(name => rootOf(element).getElementById(name) ?? [])
}

/** @param {string} text */
export function collapse(text) {
  return text.replace(/\s+/g, ' ').trim()
}

/** Whether an element of this tag can have a shadow root. @param {string} tag */
export function canHost(tag) {
  return /-|^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/.test(tag)
}
