package pagelens

// Browser returns the browser that the tab is in.
func (p *Page) Browser() *Browser { return p.browser }

// Opened is how many tabs it has had, and so the number of the newest.
func (b *Browser) Opened() int {
	b.Pages() // numbers those that pages have opened
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lastPage
}
