package snapshot

import "strings"

// AddressOf is the address of the document that a node is in. A frame that its parent has written goes by the parent's.
func (d *Document) AddressOf(n *Node) (address string) {
	for at := range n.Lineage() {
		if f := d.frames[at.Key.Document]; f != nil {
			if address = f.header.URL; !strings.HasPrefix(address, "about:") {
				break
			}
		}
	}
	return address
}
