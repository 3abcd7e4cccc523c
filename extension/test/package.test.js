import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { test } from 'node:test'
import { built } from './setup.js'

for (const browser of ['chrome', 'firefox']) {
  test(`the zip for ${browser} is under 2 MB with the engine`, async () => {
    const zip = await readFile(built(`extension/pagelens-${browser}.zip`))
    assert.ok(zip.length < 2_000_000, `it has ${zip.length} bytes`)
    assert.ok(zip.includes('engine.wasm'))
  })

  test(`the manifest for ${browser} asks for no standing access`, async () => {
    const manifest = JSON.parse(await readFile(built(`extension/${browser}/manifest.json`)))
    assert.deepEqual(manifest.permissions, ['activeTab', 'scripting', 'contextMenus'])
    assert.deepEqual(Object.keys(manifest).filter(key => /_permissions|content_scripts|web_accessible/.test(key)), [])
  })
}
