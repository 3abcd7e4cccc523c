// Runs in the page's own world, on the result of `eval`. The page may have replaced any built-in, so it uses few.

/** The value as plain data, with what JSON lacks in the form that a reader expects. @param {unknown} result */
export async function plainData(result) {
  /** @typedef {{value: unknown, outer?: Path}} Path */
  /** @param {any} value @param {Path} [path] @returns {unknown} */
  function plain(value, path) {
    const kind = {}.toString.call(value).slice(8, -1)
    if (/^(?:BigInt|Symbol|Error|RegExp|DOMException|.*Function)$/.test(kind)) return String(value)
    if (typeof value !== 'object' || value === null) return value
    for (let at = path; at; at = at.outer) if (at.value === value) return '[circular]'
    if (value instanceof Node || kind === 'Window') return `[${kind}]`
    const here = { value, outer: path }
    /** @type {any} */
    const copy = value[Symbol.iterator] && kind !== 'Map' ? [] : {}
    if (kind === 'Map') for (const [key, item] of value) copy[key] = plain(item, here)
    else if (value[Symbol.iterator]) for (const item of value) copy[copy.length] = plain(item, here)
    else if (typeof value.toJSON === 'function') return plain(value.toJSON(), here)
    else for (const key in value) if (typeof value[key] !== 'function') copy[key] = plain(value[key], here)
    return copy
  }
  return plain(await result)
}
