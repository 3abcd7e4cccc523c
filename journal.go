package pagelens

import (
	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/redact"
)

// Message is a line of a tab's console.
type Message = page.Message

// Request is one that a tab has made, without its headers and body.
type Request = page.Request

// Console returns the tab's last 500 messages and uncaught errors, oldest first, with known secrets masked.
// With forget, the next call has only newer ones.
func (p *Page) Console(forget bool) []Message {
	messages := p.tab().Messages(forget)
	for index := range messages {
		messages[index].Text = p.browser.space.Secrets().Mask(messages[index].Text)
	}
	return messages
}

// Requests returns the tab's last 500 requests, oldest first, with known secrets and what looks like a token masked.
// With forget, the next call has only newer ones.
func (p *Page) Requests(forget bool) []Request {
	requests := p.tab().Requests(forget)
	for index := range requests {
		requests[index].URL = p.browser.space.Secrets().Mask(redact.Tokens(requests[index].URL))
	}
	return requests
}
