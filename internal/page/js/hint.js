// What a person goes by when a control has no accessible name.

import { collapse, flatParent, tagOf } from './dom.js'

const ANY_FIELD = 'input:not([type=hidden]),select,textarea,[contenteditable],[role=combobox],[role=textbox]'
const TOOLTIPS = ['title', 'aria-label', 'alt', 'data-tooltip', 'data-tooltip-content', 'data-bs-original-title', 'data-original-title', 'data-title']
const ICON = /(?:^|\s)(?:fa[srlb]?|bi|mdi|ti|ri|pi|octicon|glyphicon|anticon|codicon|lucide|feather|[\w-]*icons?)[-_]+([a-z][\w-]*)/gi
const ICON_STYLE = /^(?:solid|regular|light|brands|fw|lg|sm|xs|md|\dx|small|large|only|button|btn|wrap(?:per)?|container|svg|font|tabler)$/i
const PURPOSE =
  /(?<![a-z])(close|dismiss|search|menu|next|prev(?:ious)?|back|play|pause|delete|remove|edit|add|share|like|upvote|cart|settings|more|toggle|expand|collapse|logo|copy|refresh|download|upload|filter|sort|help|clear)(?![a-z])/i

/** @param {Element} element @param {boolean} isField */
export function hintOf(element, isField) {
  const hint = isField
    ? element.getAttribute('placeholder') || element.getAttribute('aria-placeholder') || element.getAttribute('data-placeholder') ||
      neighbouringLabel(element) || element.getAttribute('name')
    : tooltip(element) || iconName(element) || linkTarget(element) || purpose(element)
  return collapse(hint ?? '')
}

/** The short text next to a field, in the smallest box that holds no other field. @param {Element} field */
function neighbouringLabel(field) {
  const labelFollows = field.matches('[type=checkbox],[type=radio],[role=checkbox],[role=radio],[role=switch]')
  /** @type {Element | null} */
  let at = field
  for (let level = 0; at && level < 4; level++, at = flatParent(at)) {
    const text = (labelFollows && textBeside(at, 'nextSibling')) || textBeside(at, 'previousSibling')
    if (text) return text
    if (at.parentElement?.querySelectorAll(ANY_FIELD).length !== 1) break
  }
  return ''
}

/** @param {Node} node @param {'nextSibling' | 'previousSibling'} direction */
function textBeside(node, direction) {
  for (let beside = node[direction]; beside; beside = beside[direction]) {
    let text = beside instanceof Text ? beside.data : ''
    if (beside instanceof HTMLElement && beside.checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
      const another = beside instanceof HTMLLabelElement && beside.control
      if (another || beside.matches(`${ANY_FIELD},button,a[href]`) || beside.querySelector(`${ANY_FIELD},button`)) return ''
      text = beside.innerText
    }
    if (/[\p{L}\p{N}]/u.test(text)) return collapse(text).length <= 80 ? text : ''
  }
  return ''
}

/** The element and the first few things in it, where its icon is. @param {Element} element */
function withIcons(element) {
  const parts = [element]
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT)
  while (parts.length < 6 && walker.nextNode()) parts.push(/** @type {Element} */ (walker.currentNode))
  return parts
}

/** A toggle keeps the icon of its other state, hidden. @param {Element} element */
function withShownIcons(element) {
  return withIcons(element).filter(part => part === element || part.checkVisibility())
}

/** @param {Element} element */
function tooltip(element) {
  const wrapper = element.parentElement?.childElementCount === 1 ? [element.parentElement] : []
  for (const part of [...withIcons(element), ...wrapper]) {
    if (tagOf(part) === 'title' && part.textContent) return part.textContent
    for (const attribute of TOOLTIPS) if (part.getAttribute(attribute)?.trim()) return part.getAttribute(attribute)
  }
  return ''
}

/** @param {Element} element */
function iconName(element) {
  for (const part of withShownIcons(element).toReversed()) {
    const sprite = tagOf(part) === 'use' && (part.getAttribute('href') ?? part.getAttribute('xlink:href'))?.split('#')[1]
    const named = part.getAttribute('data-icon') ?? (tagOf(part).endsWith('-icon') && (part.getAttribute('name') ?? part.getAttribute('icon')))
    const classes = [...(part.getAttribute('class') ?? '').matchAll(ICON)].map(match => match[1])
    const name = named || sprite || classes.find(icon => !ICON_STYLE.test(icon))
    if (name) return name.replace(/^icons?[-_]/, '').replace(/[-_]+/g, ' ')
  }
  return ''
}

/** The last step of a link's path, or its host if it leaves the site. @param {Element} element */
function linkTarget(element) {
  if (!(element instanceof HTMLAnchorElement) || !element.protocol.startsWith('http') || element.getAttribute('href')?.startsWith('#')) return ''
  const step = element.pathname.split('/').findLast(Boolean)
  if (element.host !== location.host && (!step || step.length > 24 || /\d{4}/.test(step))) return element.hostname.replace(/^www\./, '')
  return (step ?? 'home').slice(0, 40)
}

/** @param {Element} element */
function purpose(element) {
  const called = withShownIcons(element).map(part => ['id', 'class', 'data-testid'].map(name => part.getAttribute(name)).join(' '))
  return PURPOSE.exec(called.join(' '))?.[1] ?? ''
}
