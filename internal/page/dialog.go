package page

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/page"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Dialog is a confirm, prompt or leave-page dialog that waits for an answer. As an error, it is what
// keeps the page from answering.
type Dialog struct {
	// Type is "confirm", "prompt" or "beforeunload".
	Type    string `json:"type"`
	Message string `json:"message"`
	// Default is the text that a prompt proposes.
	Default string `json:"default,omitzero"`
}

// LeavesPage reports whether it asks for leave to quit the page.
func (d *Dialog) LeavesPage() bool { return d.Type == string(page.DialogTypeBeforeunload) }

func (d *Dialog) String() string {
	if d.LeavesPage() {
		return "leave-page (changes may not be saved)"
	}
	text := d.Type + " " + snapshot.Quote(snapshot.Shorten(d.Message, 300))
	if d.Default != "" {
		text += " value=" + snapshot.Quote(snapshot.Shorten(d.Default, 100))
	}
	return text
}

func (d *Dialog) Error() string { return fmt.Sprint("a dialog is open: ", d.String()) }

func (t *Tab) watchDialogs() {
	on(t.browser, t.session, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		if e.Type == page.DialogTypeAlert {
			if !t.leaving {
				t.report(EventAlert, "Alert (accepted): "+t.quote(e.Message, 300))
			}
			cdp.Send(t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			return
		}
		if t.leaving && e.Type != page.DialogTypeBeforeunload {
			cdp.Send(t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
			return
		}
		t.dialog = &Dialog{Type: string(e.Type), Message: t.space.secrets.Mask(e.Message), Default: e.DefaultPrompt}
		t.interrupt(t.dialog)
	})
	on(t.browser, t.session, page.JavascriptDialogClosed, func(e page.EventJavascriptDialogClosed) {
		if t.dialog != nil && t.dialog.LeavesPage() {
			if t.destination = ""; e.Result {
				t.expect("the next page")
			}
		}
		t.dialog = nil
	})
}

// Dialog returns the dialog that waits for an answer, or nil.
func (t *Tab) Dialog() *Dialog {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.dialog
}

// Answer closes a dialog.
func (t *Tab) Answer(ctx context.Context, dialog *Dialog, accept bool, text string) error {
	if err := cdp.Do(ctx, t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}); err != nil {
		return err
	}
	return t.browser.await(ctx, func() bool { return t.dialog != dialog })
}
