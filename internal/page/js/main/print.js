/**
 * Blanks a field while the page is printed. An animation changes nothing that the page's observers see.
 * @param {Element} field
 */
export function blankForPrint(field) {
  const blank = field.animate({ visibility: ['hidden', 'hidden'] }, { duration: 60_000 })
  addEventListener('afterprint', () => blank.cancel(), { once: true })
}
