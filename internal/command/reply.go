package command

import (
	"errors"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/pagelens/pagelens"
)

// Reply is what a caller's process prints, and its exit code.
type Reply struct {
	Stdout, Stderr string
	Exit           int
}

func encode(value any) ([]byte, error) { return jsonv2.Marshal(value, jsonv2.AllowInvalidUTF8(true)) }

// Explain returns the code and the hint of any error.
func Explain(err error) (code, hint string) {
	if known, ok := errors.AsType[pagelens.Error](err); ok {
		return known.Code(), known.Hint()
	}
	return "not_applied", "`pagelens doctor` checks the set-up"
}

// Reply puts a command's outcome in the form that the caller asked for. A batch that fails has a result too.
func (c *Call) Reply(r Result, err error) Reply {
	var reply Reply
	var envelope struct {
		Success bool   `json:"success"`
		Error   string `json:"error,omitzero"`
		Code    string `json:"code,omitzero"`
		Hint    string `json:"hint,omitzero"`
		Data    any    `json:"data,omitzero"`
	}
	if envelope.Success = err == nil; err != nil {
		envelope.Error = err.Error()
		envelope.Code, envelope.Hint = Explain(err)
		if reply.Exit = 1; envelope.Code == "usage" {
			reply.Exit = 2
		}
	}
	if c.JSON {
		if r.Data != nil {
			envelope.Data = r.Data()
		}
		line, err := encode(envelope)
		if err != nil {
			return c.Reply(Result{}, err)
		}
		reply.Stdout = Printable(string(line)) + "\n"
		return reply
	}
	if r.Text != "" || err == nil {
		reply.Stdout = Printable(r.Text) + "\n"
	}
	if r.Note != "" {
		reply.Stderr = Printable(r.Note) + "\n"
	}
	if err != nil {
		reply.Stderr += Printable("Error: " + envelope.Error + "\nHint: " + envelope.Hint + "\n")
	}
	return reply
}
