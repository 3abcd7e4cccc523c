/**
 * Gives an input files by their content, for a browser that is on another machine.
 * @this {HTMLInputElement}
 * @param {{name: string, type: string, modified: number, content: string}[]} files
 */
export function giveFiles(files) {
  const transfer = new DataTransfer()
  for (const { name, type, modified, content } of files) {
    const text = atob(content)
    const bytes = new Uint8Array(text.length)
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index)
    transfer.items.add(new File([bytes], name, { type, lastModified: modified }))
  }
  this.files = transfer.files
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  this.dispatchEvent(new Event('change', { bubbles: true }))
}
