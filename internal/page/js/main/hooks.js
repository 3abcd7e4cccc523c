// Runs in the page's own world, and only while an action settles: it learns what no other world can see: the
// delays of the timers that the action sets, and whether it makes a shadow root. The page may have replaced any built-in, so it uses few.

export function actionHooks() {
  /** @typedef {{due: number, delay: number}} Timer */
  /** @type {Record<number, Timer>} */
  let timers = {}
  /** Timers that have set themselves again: loops, which never finish. @type {Record<string, boolean>} */
  const loops = {}
  /** @type {(() => void)[]} */
  let undo = []
  let counted = 0
  let running = ''
  let fired = false
  const clock = performance

  /** @param {string} name @param {(original: Function, self: unknown, args: any[]) => unknown} apply @param {Record<string, any>} page */
  function wrap(name, apply, page = window) {
    const original = page[name]
    const wrapper = new Proxy(original, { apply: (_, self, args) => (undo.length ? apply(original, self, args) : original.apply(self, args)) })
    page[name] = wrapper
    undo[undo.length] = () => {
      if (page[name] === wrapper) page[name] = original
    }
  }

  /** @param {Function} original @param {unknown} self @param {any[]} args @param {boolean} [repeats] */
  function set(original, self, args, repeats) {
    const callback = args[0]
    const delay = +args[1] || 0
    const signature = `${delay} ${callback}`
    if (signature === running) loops[signature] = true
    const began = clock.now()
    counted++
    if (typeof callback !== 'function' || loops[signature]) return original.apply(self, args)
    /** @this {unknown} @param {unknown[]} values */
    args[0] = function (...values) {
      const own = timers[id]
      // An interval may be polling for something, so it counts for its first second.
      if (repeats && own && clock.now() - began < 1000) own.due = clock.now() + delay
      else delete timers[id]
      fired ||= Boolean(own)
      running = signature
      try {
        return callback.apply(this, values)
      } finally {
        running = ''
      }
    }
    const id = original.apply(self, args)
    timers[id] = { due: clock.now() + delay, delay }
    return id
  }

  /** @param {Function} original @param {unknown} self @param {any[]} args */
  function clear(original, self, args) {
    delete timers[args[0]]
    return original.apply(self, args)
  }

  /** @param {Function} original @param {unknown} self @param {any[]} args */
  function announceRoot(original, self, args) {
    dispatchEvent(new Event('pagelens-root'))
    return original.apply(self, args)
  }

  function stop() {
    for (let index = 0; index < undo.length; index++) undo[index]()
    undo = []
  }

  return {
    stop,
    start() {
      stop()
      timers = {}
      counted = 0
      wrap('setTimeout', set)
      wrap('setInterval', (original, self, args) => set(original, self, args, true))
      wrap('clearTimeout', clear)
      wrap('clearInterval', clear)
      wrap('attachShadow', announceRoot, Element.prototype)
    },
    /** How many timers were set, the shortest delay of those that are left, when the first is due, and whether one has just fired. */
    pending() {
      let shortest = -1
      let dueIn = -1
      for (const id in timers) {
        const left = timers[id].due - clock.now()
        if (shortest < 0 || timers[id].delay < shortest) shortest = timers[id].delay
        if (dueIn < 0 || left < dueIn) dueIn = left > 0 ? left : 0
      }
      const result = { counted, shortest, dueIn, fired }
      fired = false
      return result
    },
  }
}
