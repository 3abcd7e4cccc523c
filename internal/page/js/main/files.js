/**
 * Gives an input files by their content, for a browser that is on another machine.
 * @param {HTMLInputElement} input
 * @param {{name: string, type: string, modified: number, content: string}[]} files
 */
export function giveFiles(input, files) {
  const transfer = new DataTransfer()
  for (const { name, type, modified, content } of files) {
    const text = atob(content)
    const bytes = new Uint8Array(text.length)
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index)
    transfer.items.add(new File([bytes], name, { type, lastModified: modified }))
  }
  input.files = transfer.files
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  input.dispatchEvent(new Event('change', { bubbles: true }))
}
