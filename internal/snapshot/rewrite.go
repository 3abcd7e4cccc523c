package snapshot

// Rewrite passes all that the page says through a function.
func (d *Document) Rewrite(change func(string) string) {
	d.Title = change(d.Title)
	for _, n := range d.Nodes {
		if n.Name = change(n.Name); n.Detail != noDetail {
			n.Value, n.Placeholder, n.Href = change(n.Value), change(n.Placeholder), change(n.Href)
		}
	}
}
