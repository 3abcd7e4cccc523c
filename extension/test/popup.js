// The popup as a person uses it, in either browser.

import { until } from './setup.js'

/** Waits for the popup to open and to show its first capture. */
export async function awaitPopup(driver) {
  const popup = await driver.popup()
  const shown = () => until(() => popup.evaluate(() => {
    if (document.querySelector('main')?.getAttribute('aria-busy') !== 'false') return null
    const [text, notice, tokens, html] = ['preview', 'notice', 'tokens', 'html'].map(id => document.getElementById(id).textContent)
    return { text, notice, tokens: Number(tokens.replace(/\D/g, '')), html }
  }))
  const closed = () => until(popup.isClosed)
  await shown()
  return {
    ...popup,
    shown,
    closed,
    close: () => popup.dismiss().then(closed),
    async choose(choices) {
      await popup.evaluate(wanted => {
        const form = document.forms[0]
        for (const [name, value] of Object.entries(wanted)) form.elements[name][name === 'styles' ? 'checked' : 'value'] = value
        form.dispatchEvent(new window.Event('change'))
      }, { view: 'snapshot', budget: '0', styles: false, ...choices })
      return shown()
    },
  }
}

export async function openPopup(driver, page) {
  await driver.pressButton(page)
  return awaitPopup(driver)
}

/**
 * The popup's choices, and the CLI's arguments for the same. Those with a budget come first: a ref over 999 takes a
 * token more, so a CLI session that has shown much fits less.
 */
export const VIEWS = [
  [{}, ['snapshot']],
  [{ budget: '500' }, ['snapshot', '--budget', '500']],
  [{ view: 'sifr' }, ['snapshot', '--format', 'sifr']],
  [{ view: 'sifr', styles: true }, ['snapshot', '--format', 'sifr', '--styles']],
  [{ view: 'markdown' }, ['read']],
  [{ budget: 'all' }, ['snapshot', '--all']],
  [{ view: 'list' }, ['snapshot', '--format', 'list']],
  [{ view: 'table' }, ['table']],
]
