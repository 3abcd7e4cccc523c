/**
 * Sets items of the local storage, removes those that are null, and returns all that it had. If one does not fit,
 * nothing changes.
 * @param {Document} _ the one whose origin it is
 * @param {[string, string | null][] | null} items
 * @returns {[string, string | null][]}
 */
export function swapItems(_, items) {
  /** @param {[string, string | null]} item */
  const put = ([name, value]) => (value === null ? localStorage.removeItem(name) : localStorage.setItem(name, value))
  /** @type {[string, string | null][]} */
  const before = Array.from({ length: localStorage.length }, (_none, index) => {
    const name = localStorage.key(index) ?? ''
    return [name, localStorage.getItem(name)]
  })
  try {
    items?.forEach(put)
  } catch (error) {
    localStorage.clear()
    before.forEach(put)
    throw error
  }
  return before
}
