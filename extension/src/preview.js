// Shows a capture. It is only ever text: the page that it came from is not trusted.

/** Laying out more would hold up the popup. */
const LIMIT = 60_000

// Strings are matched too, so that nothing in them is taken for a ref or a kind.
const STRING = String.raw`"(?:[^"\\]|\\.)*"`
/** @type {Record<string, RegExp | undefined>} */
const TINTS = {
  snapshot: new RegExp(String.raw`${STRING}|(?<ref>@\d+)|(?<kind>\[[a-z][^\]\n]*\]|folded: [^@"|\n]*)`, 'g'),
  list: /(?<ref>^\[\d+\])|(?<kind>(?<=^\[\d+\] )<[^>\n]*>|→ \S+)/gm,
  sifr: new RegExp(String.raw`(?<ref>"[a-z]{3}\d{3,}")|(?<kind>${STRING}:)|${STRING}`, 'g'),
}

/** @param {HTMLElement} preview @param {string} whole @param {string} view */
export function showText(preview, whole, view) {
  const text = whole.slice(0, LIMIT)
  const tint = TINTS[view]
  let shown = 0
  preview.replaceChildren()
  for (const { 0: part, index, groups } of tint ? text.matchAll(tint) : []) {
    if (!groups?.ref && !groups?.kind) continue
    preview.append(text.slice(shown, index), tinted(part, groups.ref ? 'ref' : 'kind'))
    shown = index + part.length
  }
  if (text) preview.append(text.slice(shown))
  if (whole.length > LIMIT) preview.append(tinted('\n\nThe preview ends here. Copy and Save give all of it.', 'ref'))
  preview.scrollTop = 0
}

/** @param {string} textContent @param {string} className */
function tinted(textContent, className) {
  return Object.assign(document.createElement('span'), { textContent, className })
}
