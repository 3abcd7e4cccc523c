// Runs engine/main.go, and takes its questions to the page.

import { ask } from './tab.js'

/**
 * @typedef {object} Request
 * @property {string} view
 * @property {number} budget 0 for the view's default
 * @property {boolean} all
 * @property {boolean} styles
 * @property {number} [picked] the frame of the picked element, to show that alone
 * @property {number} [status]
 * @property {{title?: string, url?: string}} [protected]
 */
/** @typedef {{text: string, tokens: number, missing: string}} Capture */

const compiled = WebAssembly.compileStreaming(fetch('/engine.wasm'))

/** Each job gets an instance of its own: WebAssembly never gives memory back, and a crash would spoil the next. */
export async function startEngine() {
  const go = new Go()
  void go.run(await WebAssembly.instantiate(await compiled, go.importObject))
  return engine
}

/** @param {number} tabId @param {Request} request @param {AbortSignal} signal @returns {Promise<Capture>} */
export async function render(tabId, request, signal) {
  const { step } = await startEngine()
  /** @type {string | undefined} */
  let input = JSON.stringify(request)
  for (;;) {
    /** @type {{question: {frame: number, function: string, argument: unknown}, capture?: Capture, error?: string}} */
    const { question, capture, error } = JSON.parse(step(input))
    if (error) throw new Error(error)
    if (capture) return capture
    input = await ask(tabId, question.frame, question.function, question.argument, signal).catch(failure => {
      // The capture goes on without an inner frame, and says so.
      if (question.frame === 0 || signal.aborted) throw failure
    })
  }
}
