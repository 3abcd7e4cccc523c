// The script for each frame of the page. It is injected whenever the extension is used, and the first copy stays.

import { calls } from './page/calls.js'
import { awaitPicks } from './page/picked.js'

// An element with this id would be a property of the window too, but not its own.
if (!Object.hasOwn(globalThis, 'pagelens')) {
  globalThis.pagelens = calls
  awaitPicks()
}
