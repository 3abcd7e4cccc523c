// The page script in a tab's frames, as the background reaches it.

const PATIENCE_MS = 10_000

export class Silence extends Error {
  message = 'the page does not answer; it may be busy, or showing a dialog'
}

/** @template T @param {Promise<T>} reply @returns {Promise<T>} */
function inTime(reply) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Silence()), PATIENCE_MS)
    reply.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

/** @param {number} tabId @param {number} frameId @param {(...args: any[]) => any} func @param {unknown[]} args */
async function run(tabId, frameId, func, ...args) {
  const [reply] = await inTime(chrome.scripting.executeScript({ target: { tabId, frameIds: [frameId] }, func, args, injectImmediately: true }))
  return reply?.result
}

/** Puts the page script in each frame that allows it, and tells whether the page does. @param {number} tabId */
export async function enter(tabId) {
  try {
    const entered = await inTime(chrome.scripting.executeScript({ target: { tabId, allFrames: true }, files: ['/page.js'], injectImmediately: true }))
    await Promise.allSettled(entered.map(({ frameId }) => run(tabId, frameId, frame => (pagelens.frame = frame), frameId)))
    return entered.some(reply => reply?.frameId === 0 && !('error' in reply))
  } catch (error) {
    if (error instanceof Silence) throw error
    return false
  }
}

/**
 * Calls a function of page/calls.js, and sees it through its slices.
 * @param {number} tabId @param {number} frameId @param {string} name @param {unknown} argument @param {AbortSignal} [signal]
 */
export async function ask(tabId, frameId, name, argument = null, signal = undefined) {
  for (let args = [name, argument]; ; args = ['more', null]) {
    signal?.throwIfAborted()
    /** @type {import('./page/calls.js').Reply | undefined} */
    const reply = await run(tabId, frameId, (called, given) => pagelens.call(called, given), ...args)
    if (!reply || reply.error) throw new Error(reply?.error ?? 'the page was replaced while it was read')
    if (reply.done) return reply.value
  }
}
