/**
 * Blanks a field while the page is printed. An animation changes nothing that the page's observers see.
 * @this {Element}
 */
export function blankForPrint() {
  const blank = this.animate({ visibility: ['hidden', 'hidden'] }, { duration: 60_000 })
  addEventListener('afterprint', () => blank.cancel(), { once: true })
}
