/** A whole name, in any case and spacing, and with or without a label's closing ":" or "*". */
export function named(text) {
  const words = text.replace(/(?<=.)[\s:*：]+$/, '').trim().split(/\s+/)
  return new RegExp(`^\\s*${words.map(word => word.replace(/[^\w\u0080-\uffff]/g, '\\$&')).join('\\s+')}[\\s:*：]*$`, 'i')
}

export function secret(name) {
  if (!process.env[name]) throw new Error(`Set the environment variable ${name}`)
  return process.env[name]
}

/** Any control with this name. */
export function control(page, name) {
  const roles = ['button', 'link', 'textbox', 'searchbox', 'combobox', 'checkbox', 'radio', 'switch', 'tab', 'menuitem', 'option']
  return roles.reduce((any, role) => any.or(page.getByRole(role, { name })), page.getByLabel(name).or(page.getByPlaceholder(name))).filter({ visible: true })
}

/** The target in the smallest block that has this text too. */
export function within(page, text, target) {
  return page.getByText(text).locator('xpath=ancestor-or-self::*').filter({ has: target }).last().locator(target)
}

/** A selector in which ">>>" steps into a frame or a shadow root. */
export async function through(page, selector) {
  const steps = selector.replaceAll(':host > ', '').split(' >>> ')
  let found = page.locator(steps.shift())
  for (const step of steps) {
    const isFrame = await found.evaluate(element => element.matches('iframe,frame'))
    found = (isFrame ? found.contentFrame() : found).locator(step)
  }
  return found
}

/** A native box is set by key, as pages often hide it under a drawing of their own. */
export async function toggle(target, checked) {
  if (!(await target.evaluate(element => element.matches('input')))) return target.setChecked(checked)
  if ((await target.isChecked()) === checked) return
  await target.press('Space')
  // Its row may have left the list with that.
  await expect(target.and(target.page().locator(checked ? ':not(:checked)' : ':checked'))).toHaveCount(0)
}

/** Chooses in a native list, or in one that the page draws. */
export async function choose(page, list, labels) {
  if (await list.evaluate(element => element.matches('select'))) return list.selectOption(labels)
  for (const label of labels) {
    const option = page.getByRole('option', { name: named(label) })
    if (!(await option.isVisible())) await list.click()
    await option.click()
  }
}

/** Gives files to a file input, or to a button that asks for them. */
export async function upload(page, target, files) {
  if (await target.evaluate(element => element.matches('input[type=file]'))) return target.setInputFiles(files)
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), target.click()])
  await chooser.setFiles(files)
}

/** Scrolls the pane that an element is in. */
export function scrollPane(element, [across, down]) {
  let pane = element
  while (pane.parentElement && !(/auto|scroll/.test(getComputedStyle(pane).overflow) && pane.scrollHeight + pane.scrollWidth > pane.clientHeight + pane.clientWidth)) pane = pane.parentElement
  pane.scrollBy(across, down)
}

/** Returns the list of answers to the dialogs to come: false, true, or the text for a prompt. */
export function answering(context) {
  const answers = []
  context.on('dialog', dialog => {
    const answer = dialog.type() === 'alert' || (answers.shift() ?? false)
    return answer === false ? dialog.dismiss() : dialog.accept(answer === true ? dialog.defaultValue() : answer)
  })
  return answers
}

/** Returns a function that waits for the Nth tab to have been opened. */
export function numbering(context) {
  const tabs = context.pages()
  context.on('page', page => tabs.push(page))
  return async number => {
    while (tabs.length < number) await context.waitForEvent('page')
    return tabs[number - 1]
  }
}
