// The popup: the choices, the capture that they give, and the ways to take it away.

import { showText } from './preview.js'

/** @typedef {typeof import('./background.js').actions} Actions */

/** @type {Record<string, {extension: string, budgeted: boolean}>} */
const VIEWS = {
  snapshot: { extension: 'txt', budgeted: true },
  list: { extension: 'txt', budgeted: false },
  sifr: { extension: 'json', budgeted: true },
  markdown: { extension: 'md', budgeted: true },
  table: { extension: 'csv', budgeted: false },
}

const byId = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (document.getElementById(id))
const form = document.forms[0]
const main = /** @type {HTMLElement} */ (document.querySelector('main'))
const { scope, view, budget, styles } = /** @type {Record<string, HTMLInputElement>} */ (/** @type {unknown} */ (form.elements))

const tab = chrome.tabs.query({ active: true, currentWindow: true }).then(([active]) => active)
const page = call('open')
/** The capture for the current choices, or nothing if it failed. @type {Promise<import('./engine.js').Capture | undefined>} */
let current
/** The HTML's tokens, by the frame of the picked element. @type {Map<number | undefined, ReturnType<Actions['weighHTML']>>} */
const weights = new Map()

/** @template {keyof Actions} A @param {A} action @param {Parameters<Actions[A]>[1]} [request] @returns {Promise<Awaited<ReturnType<Actions[A]>>>} */
async function call(action, request) {
  const { value, error } = await chrome.runtime.sendMessage({ action, tabId: (await tab).id, request })
  if (error) throw new Error(error)
  return value
}

function restoreChoices() {
  view.value = localStorage.view ?? view.value
  budget.value = localStorage.budget ?? budget.value
  styles.checked = localStorage.styles === 'true'
}

async function offerPick() {
  const { readable, pick } = await page
  byId('pick').disabled = !readable
  if (!pick) return
  byId('scopes').hidden = false
  byId('element').textContent = pick.label
  if (pick.fresh) scope.value = 'element'
}

async function pickedFrame() {
  await offered
  return scope.value === 'element' ? (await page).pick?.frame : undefined
}

async function refresh() {
  Object.assign(localStorage, { view: view.value, budget: budget.value, styles: styles.checked })
  byId('styles').hidden = view.value !== 'sifr'
  byId('budget').hidden = !VIEWS[view.value].budgeted
  main.ariaBusy = 'true'
  let problem = ''
  const request = { view: view.value, budget: Number(budget.value) || 0, all: budget.value === 'all', styles: styles.checked }
  const mine = (current = pickedFrame().then(picked => call('capture', { ...request, picked })).catch(error => void (problem = error.message)))
  const capture = await mine
  if (mine !== current) return
  showText(byId('preview'), capture?.text ?? '', request.view)
  byId('notice').textContent = capture?.missing ?? problem
  byId('tokens').textContent = capture ? `${capture.tokens.toLocaleString('en')} tokens` : ''
  byId('html').textContent = ''
  byId('copy').textContent = 'Copy'
  byId('copy').disabled = byId('save').disabled = !capture
  main.ariaBusy = 'false'
  const comparison = capture && (await page).readable ? await compare(capture.tokens).catch(() => 'The HTML could not be counted') : ''
  if (mine === current) byId('html').textContent = comparison
}

/** @param {number} tokens */
async function compare(tokens) {
  const picked = await pickedFrame()
  const weight = weights.get(picked) ?? call('weighHTML', { picked })
  weights.set(picked, weight)
  const html = await weight
  const times = html.whole && html.tokens >= 2 * tokens ? ` (${Math.floor(html.tokens / tokens)}× as many)` : ''
  return `HTML: ${html.whole ? '' : 'over '}${html.tokens.toLocaleString('en')} tokens${times}`
}

/** Makes a button act on the capture, which it waits for. @param {string} id @param {(text: string) => Promise<void>} act */
function withCapture(id, act) {
  byId(id).addEventListener('click', async () => {
    const capture = await current
    if (capture) await act(capture.text).catch(showError)
  })
}

/** @param {Error} error */
function showError(error) {
  byId('notice').textContent = error.message
}

withCapture('copy', async text => {
  await navigator.clipboard.writeText(text)
  byId('copy').textContent = 'Copied ✓'
})

withCapture('save', async text => {
  const site = URL.parse((await tab).url ?? '')?.hostname || 'page'
  const href = URL.createObjectURL(new Blob([text, '\n']))
  Object.assign(document.createElement('a'), { href, download: `${site}-${view.value}.${VIEWS[view.value].extension}` }).click()
})

byId('pick').addEventListener('click', () => call('pick').then(() => close(), showError))
form.addEventListener('change', refresh)
form.addEventListener('submit', event => event.preventDefault())

restoreChoices()
const offered = offerPick()
void refresh()
