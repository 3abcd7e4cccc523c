// What an element is: its ARIA role, given or implied.

import { tagOf } from './dom.js'

/** @param {string} list */
const words = list => new Set(list.split(' '))

/** Roles whose content is their name. */
export const NAMED_BY_CONTENT = words('button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem')
export const CONTROL_ROLES = new Set([...NAMED_BY_CONTENT, ...words('textbox searchbox combobox slider spinbutton')])
/** Roles that hold other things and may have a name of their own. */
export const LABELLED_ROLES = words(
  'banner navigation main contentinfo complementary search form region dialog alertdialog alert status log tooltip ' +
    'listbox menu menubar tablist tabpanel toolbar tree radiogroup group table grid treegrid img progressbar meter iframe',
)
const STRUCTURE_ROLES = words('heading row cell gridcell columnheader rowheader list listitem article presentation')

/** @type {Record<string, string | undefined>} */
const TAG_ROLES = {
  // @ts-expect-error: a page can name an element "constructor"
  __proto__: null,
  button: 'button', summary: 'button', textarea: 'textbox', select: 'combobox',
  h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
  header: 'banner', nav: 'navigation', main: 'main', footer: 'contentinfo', aside: 'complementary',
  search: 'search', form: 'form', dialog: 'dialog', fieldset: 'group', output: 'status', article: 'article',
  table: 'table', tr: 'row', td: 'cell', th: 'columnheader', ul: 'list', ol: 'list', li: 'listitem',
  img: 'img', canvas: 'img', video: 'img', audio: 'img', progress: 'progressbar', meter: 'meter',
  iframe: 'iframe', frame: 'iframe',
}

/** @type {Record<string, string | undefined>} */
const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button',
  checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox',
}

const ANNOTATIONS = words(
  'role aria-label aria-labelledby aria-live aria-hidden aria-disabled aria-expanded aria-current aria-pressed aria-selected ' +
    'aria-haspopup contenteditable inert',
)

/** Whether an element may have a role that its tag does not tell, or changes what is inside it. @param {Element} element @param {string} classes */
export function isAnnotated(element, classes) {
  for (const name of element.getAttributeNames()) {
    if (ANNOTATIONS.has(name) || (name === 'draggable' && element.getAttribute(name) === 'true')) return true
  }
  return /(?:^|\s)(?:cm-gutters|CodeMirror|monaco-editor|ace_editor)(?!\S)/.test(classes)
}

/** Code editors that draw their text beside a hidden field, and the lines of that text. */
export const CODE_EDITOR = '.CodeMirror,.monaco-editor,.ace_editor'
export const CODE_LINE = '.CodeMirror-line,.view-line,.ace_line'

/** The role of an element that is not annotated. @param {Element} element @param {string} tag */
export function impliedRole(element, tag) {
  if (tag === 'a' || tag === 'area') return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : ''
  if (tag === 'input') return INPUT_ROLES[/** @type {HTMLInputElement} */ (element).type] ?? 'textbox'
  return TAG_ROLES[tag] ?? ''
}

/** @param {Element} element */
export function roleOf(element) {
  const tag = tagOf(element)
  const implied = impliedRole(element, tag)
  for (const word of element.getAttribute('role')?.toLowerCase().split(/\s+/) ?? []) {
    const given = word === 'none' ? 'presentation' : word === 'image' ? 'img' : word
    if (CONTROL_ROLES.has(given)) return given
    // A native control or a frame stays what it is, whatever the page calls it.
    if (CONTROL_ROLES.has(implied) || implied === 'iframe') break
    if (LABELLED_ROLES.has(given) || STRUCTURE_ROLES.has(given)) return given
  }
  // Some menus leave the role off an item that opens another menu.
  if (element.hasAttribute('aria-haspopup') && element.matches(':is([role=menu],[role=menubar]) > :is(li,div)[tabindex]')) return 'menuitem'
  if (implied) return implied
  if (isEditor(element)) return 'textbox'
  if (element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby')) {
    if (tag === 'section') return 'region'
    if (tag === 'svg') return 'img'
  }
  return ''
}

/** Whether this is the outermost element of a rich-text or code editor. @param {Element} element */
export function isEditor(element) {
  const editable = /** @type {HTMLElement} */ (element).isContentEditable === true
  return editable ? !element.parentElement?.isContentEditable : element.matches(CODE_EDITOR)
}
