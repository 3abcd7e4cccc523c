// Compares the extension in Chromium with the CLI on saved pages, and times it.
//
//   node bench.js FOLDER [PAGE]...
//
// The folder has a folder with an index.html for each page.

import { readdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import { startChromium } from './chromium.js'
import { openPopup, VIEWS } from './popup.js'
import { cli, comparable, serve, until } from './setup.js'

const [folder, ...only] = process.argv.slice(2)
if (!folder) throw new Error('give a folder of saved pages, as in `make bench-extension PAGES=FOLDER`')
const STAND_STILL = 'document.getAnimations().forEach(animation => animation.cancel())'
const median = numbers => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]

/** Runs in the popup. The time is all from its request to the text: injecting, starting the engine, walking, writing. */
async function capture({ view = 'snapshot', budget = '0', styles = false }) {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true })
  const request = { view, budget: Number(budget) || 0, all: budget === 'all', styles }
  const start = performance.now()
  const { value } = await chrome.runtime.sendMessage({ action: 'capture', tabId: tab.id, request })
  return { text: value?.text, missing: value?.missing, ms: performance.now() - start }
}

/** Runs in the page, and notes the longest time for which it could not. */
function watchPauses() {
  let last = performance.now()
  window.longestPause = 0
  setInterval(() => {
    window.longestPause = Math.max(window.longestPause, performance.now() - last)
    last = performance.now()
  })
}

function difference(ours, theirs) {
  let at = 0
  while (ours[at] === theirs[at]) at++
  return [ours, theirs].map(text => JSON.stringify(text.slice(Math.max(0, at - 40), at + 80))).join(' against ')
}

async function measure(driver, url) {
  const page = await driver.browser.newPage()
  await page.setViewport({ width: 1280, height: 720 })
  await page.emulateFocusedPage(true) // as the CLI's is; the popup takes the focus
  await page.goto(url, { timeout: 90_000 })
  await page.evaluate(watchPauses)
  const popup = await openPopup(driver, page)
  await until(async () => (await popup.shown()).html)
  const times = []
  for (let run = 0; run < 5; run++) times.push((await popup.evaluate(capture, {})).ms)
  const pause = await page.evaluate(() => window.longestPause)

  await cli('open', url)
  await cli('wait', '--idle')
  await Promise.all([page.evaluate(STAND_STILL), cli('eval', STAND_STILL)])
  const differences = []
  for (const [choices, args] of VIEWS) {
    const { text = 'an error', missing } = await popup.evaluate(capture, choices)
    // The CLI says on stderr that a table is partial.
    const [ours, theirs] = [text.replace(/\n# Partial: .*$/, ''), await cli(...args).catch(() => 'an error')].map(comparable)
    if (ours !== theirs) differences.push(`${args.join(' ')}: ${difference(ours, theirs)}${missing ? `; ${missing}` : ''}`)
  }
  await cli('close')
  await popup.close()
  await page.close()
  return { ms: median(times), pause, differences }
}

const site = await serve(resolve(folder))
const driver = await startChromium()
const results = []
try {
  for (const name of only.length ? only : await readdir(folder)) {
    const result = await measure(driver, `${site}/${name}/index.html`)
    results.push(result)
    console.log(`${name.padEnd(26)}${result.ms.toFixed().padStart(6)} ms, the page paused for up to ${result.pause.toFixed()} ms`)
    for (const line of result.differences) console.log(`  ${line}`)
  }
} finally {
  await Promise.all([driver.browser.close(), cli('close')])
}
const differing = results.flatMap(result => result.differences).length
console.log(`The median page takes ${median(results.map(result => result.ms)).toFixed()} ms. ${results.length * VIEWS.length - differing} of ${results.length * VIEWS.length} views equal the CLI's.`)
