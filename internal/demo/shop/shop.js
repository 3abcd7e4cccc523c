/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id))
const lines = /** @type {HTMLTableElement} */ (byId('lines'))
const cards = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.card'))
const checkout = /** @type {HTMLButtonElement} */ (byId('checkout'))
const modal = /** @type {HTMLDialogElement} */ (byId('confirm'))

/** @param {HTMLTableRowElement} row */
const quantityOf = row => /** @type {HTMLInputElement} */ (row.querySelector('input'))

function update() {
  const rows = [...lines.tBodies[0].rows]
  let total = 0
  for (const row of rows) {
    const price = Number(row.dataset.price) * Number(quantityOf(row).value)
    row.cells[2].textContent = `$${price}`
    total += price
  }
  byId('total').textContent = `The total is $${total}.`
  byId('empty').hidden = rows.length > 0
  lines.hidden = checkout.disabled = rows.length === 0
}

/** @param {string} message */
function toast(message) {
  byId('toast').textContent = message
  setTimeout(() => byId('toast').replaceChildren(), 600)
}

/** @param {DOMStringMap} product */
function add({ name = '', price }) {
  const existing = [...lines.tBodies[0].rows].find(row => row.cells[0].textContent === name)
  if (existing) quantityOf(existing).stepUp()
  else {
    const row = /** @type {HTMLTableRowElement} */ (/** @type {HTMLTemplateElement} */ (byId('line')).content.children[0].cloneNode(true))
    row.cells[0].textContent = name
    row.dataset.price = price
    lines.tBodies[0].append(row)
  }
  update()
  toast(`${name} added`)
}

for (const card of cards) card.querySelector('button')?.addEventListener('click', () => add(card.dataset))
lines.addEventListener('input', update)
checkout.addEventListener('click', () => modal.showModal())
modal.addEventListener('close', () => {
  if (modal.returnValue !== 'pay') return
  lines.tBodies[0].replaceChildren()
  update()
  toast('Thank you')
})
byId('search').addEventListener('input', event => {
  const wanted = /** @type {HTMLInputElement} */ (event.target).value.toLowerCase()
  for (const card of cards) card.hidden = !card.dataset.name?.toLowerCase().includes(wanted)
})
