package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pagelens/pagelens/internal/cdp"
)

// JournalSize is how many console messages, and how many requests, a tab keeps.
const JournalSize = 500

// longestEntry is the most bytes that it keeps of a message or an address.
const longestEntry = 2000

// Message is a line of the console.
type Message struct {
	// Level is "log", "info", "debug", "warning" or "error". An uncaught exception is an error.
	Level string `json:"level"`
	Text  string `json:"text"`
}

// Request is one that a page has made. It has no headers and no body, as those hold secrets.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Type is such as "document", "fetch" or "image".
	Type string `json:"type"`
	// Status is 0 until there is an answer.
	Status  int    `json:"status"`
	Failure string `json:"failure,omitzero"`

	id string
}

// journal is the latest of what a tab has logged and asked for.
type journal struct {
	messages []Message
	asked    []Request
}

func keepLatest[T any](list []T, entry T) []T {
	return append(list[max(0, len(list)+1-JournalSize):], entry)
}

func clip(text string) string {
	if len(text) <= longestEntry {
		return text
	}
	return strings.ToValidUTF8(strings.Clone(text[:longestEntry]), "") + "…"
}

func (j *journal) log(level, text string) {
	j.messages = keepLatest(j.messages, Message{level, clip(text)})
}

func (j *journal) logCall(e runtime.EventConsoleAPICalled) {
	level := string(e.Type)
	if level == "assert" {
		level = "error"
	} else if !slices.Contains([]string{"info", "debug", "warning", "error"}, level) {
		level = "log"
	}
	parts := make([]string, len(e.Args))
	for index, arg := range e.Args {
		parts[index] = describeValue(arg)
	}
	j.log(level, strings.Join(parts, " "))
}

func describeValue(value *runtime.RemoteObject) (text string) {
	if preview := value.Preview; preview != nil && (value.Subtype == "" || value.Subtype == "array") {
		var fields []string
		for _, property := range preview.Properties {
			if value.Subtype == "array" {
				fields = append(fields, property.Value)
			} else {
				fields = append(fields, property.Name+": "+property.Value)
			}
		}
		if preview.Overflow {
			fields = append(fields, "…")
		}
		if value.Subtype == "array" {
			return "[" + strings.Join(fields, ", ") + "]"
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	if value.Type == "string" && cdp.Unmarshal(value.Value, &text) == nil {
		return text
	}
	return cmp.Or(value.Description, string(value.Value), string(value.Type))
}

func (j *journal) noteSent(e networkEvent) {
	if status := e.Redirect.Status; status != 0 {
		j.amend(e.ID, func(r *Request) { r.Status = status })
	}
	if !strings.HasPrefix(e.Request.URL, "data:") {
		j.asked = keepLatest(j.asked, Request{Method: e.Request.Method, URL: clip(e.Request.URL), Type: strings.ToLower(cmp.Or(e.Kind, "other")), id: e.ID})
	}
}

func (j *journal) amend(id string, change func(*Request)) {
	for index := range slices.Backward(j.asked) {
		if j.asked[index].id == id {
			change(&j.asked[index])
			return
		}
	}
}

// Messages returns the console's latest, oldest first, and forgets them if told to.
func (t *Tab) Messages(forget bool) []Message { return read(t, &t.messages, forget) }

// Requests returns the latest, oldest first, and forgets them if told to.
func (t *Tab) Requests(forget bool) []Request { return read(t, &t.asked, forget) }

func read[T any](t *Tab, list *[]T, forget bool) []T {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	entries := append([]T{}, *list...)
	if forget {
		*list = nil
	}
	return entries
}
