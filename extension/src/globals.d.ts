/** What src/page.js leaves in each frame's isolated world. */
declare var pagelens: typeof import('./page/calls.js').calls

/** What engine/main.go sets as it starts. */
declare var engine: { step(input: string | undefined): string; count(text: string): number }

/** From Go's wasm_exec.js. */
declare class Go {
  importObject: WebAssembly.Imports
  run(instance: WebAssembly.Instance): Promise<void>
}

// These two are Firefox's alone.
interface Element {
  openOrClosedShadowRoot?: ShadowRoot | null
}
declare namespace chrome.runtime {
  const getFrameId: ((target: Window) => number) | undefined
}
