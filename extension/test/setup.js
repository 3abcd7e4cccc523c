// The programs, the pages and the waiting that the tests and the benchmark share.

import { execFile, execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { extname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'

export const built = path => fileURLToPath(new URL(`../../bin/${path}`, import.meta.url))

export function program(setting, name) {
  return execFileSync('sh', ['-c', 'command -v "$0" || { echo "$0 is missing" >&2; exit 1; }', process.env[setting] ?? name], { encoding: 'utf8' }).trim()
}

/** Runs the CLI in a session of its own, on the same browser as the extension. */
export async function cli(...args) {
  const env = { ...process.env, PAGELENS_SESSION: `extension-${process.pid}`, PAGELENS_BROWSER: program('CHROMIUM', 'chromium') }
  const { stdout } = await promisify(execFile)(built('pagelens'), ['--timeout', '60s', ...args], { env, maxBuffer: Infinity })
  return stdout.replace(/\n$/, '')
}

/** A capture without what differs between any two: ref numbers and the time. */
export function comparable(text) {
  return text.replace(/@\d+|^\[\d+\]/gm, '@').replace(/"(lnk|inp|btn|hdg|img|row|box|txt)\d{3,}"/g, '"$1"').replace(/"timestamp":"[^"]*"/, '')
}

const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.svg': 'image/svg+xml', '.js': 'text/javascript', '.pdf': 'application/pdf' }

/** Serves a folder. A query sets the status and adds headers. */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost')
    const { status = 200, ...headers } = Object.fromEntries(searchParams)
    const body = await readFile(join(folder, pathname)).catch(() => undefined)
    response.writeHead(body ? Number(status) : 404, { 'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream', ...headers }).end(body)
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${server.address().port}`
}

/** Waits until a function returns something true, and returns that. */
export async function until(look) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(20)) {
    const found = await look()
    if (found) return found
  }
  throw new Error(`gave up waiting for ${look}`)
}
