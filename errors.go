package pagelens

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/redact"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Error is a failure that has a code and a next step.
type Error interface {
	error
	// Code is the code of the CLI's --json output, such as "not_found".
	Code() string
	// Hint says what to try.
	Hint() string
}

// Element names an element in an error or a result.
type Element struct {
	Ref  int    `json:"ref"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Context is the row or card that tells it from others of its name.
	Context string `json:"context,omitzero"`

	item string
}

// String prints it as a snapshot does.
func (e Element) String() string {
	if e.Context != "" {
		return e.item + " in " + snapshot.Quote(e.Context)
	}
	return e.item
}

func listed(elements []Element, separator string) string {
	items := make([]string, len(elements))
	for index, element := range elements {
		items[index] = element.String()
	}
	return strings.Join(items, separator)
}

// RefError says that a ref no longer means what the caller was shown, or never did.
type RefError struct {
	Ref        int
	Reason     string
	Candidates []Element
}

func (e *RefError) Error() string { return fmt.Sprintf("Ref not found: @%d: %s", e.Ref, e.Reason) }

// Code is "ref_not_found".
func (e *RefError) Code() string { return "ref_not_found" }

// Hint lists the candidates.
func (e *RefError) Hint() string {
	if len(e.Candidates) == 0 {
		return "take a snapshot for the current refs"
	}
	return "the page now has " + listed(e.Candidates, ", ")
}

// NotFoundError says that nothing matched a target before the deadline.
type NotFoundError struct {
	// What is the target, or the thing that was looked for.
	What    string
	Nearest []Element
	// Advice replaces the usual hint.
	Advice string
}

func (e *NotFoundError) Error() string { return "nothing matches " + e.What }

// Code is "not_found".
func (e *NotFoundError) Code() string { return "not_found" }

// Hint lists the nearest names.
func (e *NotFoundError) Hint() string {
	switch {
	case len(e.Nearest) > 0:
		return "the nearest are " + listed(e.Nearest, ", ")
	case e.Advice != "":
		return e.Advice
	}
	return "take a snapshot, or use `find` with a part of the name"
}

// AmbiguousError says that several elements match a target.
type AmbiguousError struct {
	Target Target
	Count  int
	// Candidates are the first of them.
	Candidates []Element
}

func (e *AmbiguousError) Error() string {
	text := fmt.Sprintf("%d elements match %v:\n  %s", e.Count, e.Target, listed(e.Candidates, "\n  "))
	if more := e.Count - len(e.Candidates); more > 0 {
		text += fmt.Sprintf("\n  and %d more", more)
	}
	return text
}

// Code is "ambiguous".
func (e *AmbiguousError) Code() string { return "ambiguous" }

// Hint names the ways to narrow a target.
func (e *AmbiguousError) Hint() string { return "use a ref, or narrow it with --in, --role or --nth" }

// NotActionableError says that an element cannot take an action. Nothing was done.
type NotActionableError struct {
	Element Element
	// Reason completes "it is …", such as "disabled".
	Reason string
	// Obstacle is what covers it, if anything does.
	Obstacle *Element
	Advice   string
}

func (e *NotActionableError) Error() string {
	if e.Obstacle != nil {
		return fmt.Sprintf("%v is %s by %v", e.Element, e.Reason, e.Obstacle)
	}
	return fmt.Sprintf("%v is %s", e.Element, e.Reason)
}

// Code is "not_actionable".
func (e *NotActionableError) Code() string { return "not_actionable" }

// Hint says how to get at it.
func (e *NotActionableError) Hint() string { return e.Advice }

// NotAppliedError says that the page did not take a value or a state.
type NotAppliedError struct {
	Element Element
	// Reason completes "it …", such as "rejected the value".
	Reason string
	Advice string
}

func (e *NotAppliedError) Error() string { return fmt.Sprintf("%v %s", e.Element, e.Reason) }

// Code is "not_applied".
func (e *NotAppliedError) Code() string { return "not_applied" }

// Hint says what the page would take, or what it has said.
func (e *NotAppliedError) Hint() string { return e.Advice }

// Dialog is a confirm, prompt or leave-page dialog that waits for an answer.
type Dialog = page.Dialog

// DialogError says that a dialog keeps the page from answering.
type DialogError struct{ Dialog *Dialog }

func (e *DialogError) Error() string { return e.Dialog.Error() }

// Code is "dialog_open".
func (e *DialogError) Code() string { return "dialog_open" }

// Hint names the commands that answer it.
func (e *DialogError) Hint() string { return dialogAdvice(e.Dialog) }

func dialogAdvice(dialog *Dialog) string {
	if dialog.Type == "prompt" {
		return "answer with `dialog accept TEXT` or `dialog dismiss`"
	}
	return "answer with `dialog accept` or `dialog dismiss`"
}

// TimeoutError says that a deadline has passed. It wraps context.DeadlineExceeded.
type TimeoutError struct {
	// Waiting completes "timed out waiting for …".
	Waiting string
	Advice  string
}

func (e *TimeoutError) Error() string { return "timed out waiting for " + e.Waiting }

func (e *TimeoutError) Unwrap() error { return context.DeadlineExceeded }

// Code is "timeout".
func (e *TimeoutError) Code() string { return "timeout" }

// Hint says how to go on.
func (e *TimeoutError) Hint() string {
	if e.Advice != "" {
		return e.Advice
	}
	return "allow longer with --timeout; if the page hangs, `open` leaves it"
}

// NavigationError says that a page did not load.
type NavigationError struct{ URL, Reason string }

func (e *NavigationError) Error() string {
	if e.URL == "" {
		return e.Reason
	}
	return fmt.Sprintf("could not load %s: %s", snapshot.BareURL(redact.Tokens(e.URL)), e.Reason)
}

// Code is "navigation_failed", or "denied" if the user's settings forbid the address.
func (e *NavigationError) Code() string {
	if e.Reason == page.Blocked || e.Reason == accessDenied {
		return "denied"
	}
	return "navigation_failed"
}

const accessDenied = "net::ERR_ACCESS_DENIED"

// Hint says what to check.
func (e *NavigationError) Hint() string {
	switch {
	case e.URL == "":
		return "`open` a page by its address"
	case e.Reason == page.Blocked:
		return "the user can add its host with --allow-domain, when the session starts"
	case e.Reason == accessDenied:
		return "check the file's permissions; a model needs the user's --allow-files DIR"
	case strings.Contains(e.Reason, "PROXY") || strings.Contains(e.Reason, "TUNNEL") || strings.Contains(e.Reason, "SOCKS"):
		return "check that the proxy is up, and its login: --proxy http://USER:PASSWORD@HOST:PORT"
	case strings.Contains(e.Reason, "_AUTH_"):
		return "the site or the proxy wants a login: open https://USER:PASSWORD@HOST, or use --http-login or --proxy"
	case strings.HasPrefix(e.Reason, "net::ERR_SSL_PROTOCOL"):
		return "if the server has no TLS, write http:// before the address"
	case strings.HasPrefix(e.Reason, "net::ERR_CERT"):
		return "the site's certificate is not trusted; check the address, or for a site of your own start with --ignore-https-errors"
	}
	return "check the address, and that the server is up and can be reached from here"
}

// GoneError says that there is no browser or tab to use: none could be started, or it has closed or crashed.
type GoneError struct{ Reason, Advice string }

func (e *GoneError) Error() string { return e.Reason }

// Code is "browser_gone".
func (e *GoneError) Code() string { return "browser_gone" }

// Hint says how to get one.
func (e *GoneError) Hint() string {
	if e.Advice != "" {
		return e.Advice
	}
	return "`open` a page to start again"
}

// DeniedError says that the user's settings, or the system, do not allow something.
type DeniedError struct{ Reason, Advice string }

func (e *DeniedError) Error() string { return e.Reason }

// Code is "denied".
func (e *DeniedError) Code() string { return "denied" }

// Hint says who can allow it, and how.
func (e *DeniedError) Hint() string { return e.Advice }

// LimitError says that something is larger, or takes more steps, than pagelens allows.
type LimitError struct{ Reason, Advice string }

func (e *LimitError) Error() string { return e.Reason }

// Code is "limit".
func (e *LimitError) Code() string { return "limit" }

// Hint says how to stay within the limit.
func (e *LimitError) Hint() string { return e.Advice }

// UsageError says that an argument is wrong, whatever the page.
type UsageError struct{ Reason, Advice string }

func (e *UsageError) Error() string { return e.Reason }

// Code is "usage".
func (e *UsageError) Code() string { return "usage" }

// Hint says what is expected.
func (e *UsageError) Hint() string { return e.Advice }

// ScriptError is an exception thrown by the script given to [Page.Eval].
type ScriptError struct{ Message string }

func (e *ScriptError) Error() string { return "the script threw " + snapshot.Quote(e.Message) }

// Code is "not_applied".
func (e *ScriptError) Code() string { return "not_applied" }

// Hint says what a script is.
func (e *ScriptError) Hint() string {
	return "the script runs as in the browser's console, and its last expression is the result"
}

// explain turns the errors of the layers below into an Error.
func explain(err error) error {
	if _, explained := errors.AsType[Error](err); explained || err == nil {
		return err
	}
	if dialog, ok := errors.AsType[*page.Dialog](err); ok {
		return &DialogError{dialog}
	}
	if failed, ok := errors.AsType[*page.NavigationError](err); ok {
		return &NavigationError{failed.URL, failed.Reason}
	}
	if small, ok := errors.AsType[*snapshot.BudgetError](err); ok {
		return &UsageError{small.Error(), fmt.Sprintf("use --budget %d or more", small.Least)}
	}
	if missing, ok := errors.AsType[*chrome.NotFoundError](err); ok {
		return &GoneError{missing.Error(), "install one with `pagelens install`, or set PAGELENS_BROWSER to its path"}
	}
	if setup, ok := errors.AsType[*chrome.SetupError](err); ok {
		return &GoneError{setup.Reason, setup.Advice}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &TimeoutError{Waiting: "the page to answer"}
	case errors.Is(err, cdp.ErrClosed):
		return &GoneError{Reason: "the browser has crashed or was closed, or its connection was lost"}
	case errors.Is(err, cdp.ErrTooLarge):
		return &LimitError{err.Error(), "ask for less"}
	case errors.Is(err, page.ErrTooManyElements), errors.Is(err, page.ErrTooDeep):
		return &LimitError{err.Error(), "open a smaller view of it, such as one page of its list; `eval` still works"}
	case errors.Is(err, page.ErrLargeUpload):
		return &LimitError{err.Error(), "upload fewer files at a time, or use a browser on this machine"}
	case errors.Is(err, page.ErrTabCrashed), errors.Is(err, page.ErrTabClosed):
		return &GoneError{Reason: err.Error()}
	case errors.Is(err, page.ErrNoHistory):
		return &NavigationError{Reason: err.Error()}
	case errors.Is(err, page.ErrDocumentGone):
		return &NavigationError{Reason: "the page was replaced while the command ran"}
	}
	return err
}
