package command

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/flow"
	"github.com/pagelens/pagelens/internal/secret"
)

// Confiding are the flags with which a user gives secrets to a model or a flow.
type Confiding struct {
	Secrets     []string `flag:"secret" value:"NAME" help:"type the variable NAME's value in place of {{NAME}}, and show it nowhere; may be repeated"`
	SecretSites []string `flag:"secret-site" value:"SITE" help:"let secrets be typed on this site too, and not only on the first; may be repeated"`
}

// Grant reads the secrets from the caller's environment. Its errors quote no name, as one may be a value by mistake.
func (f Confiding) Grant(c *Call) (_ *secret.Grant, err error) {
	if c.Access != nil && len(f.Secrets)+len(f.SecretSites) > 0 {
		return nil, &pagelens.DeniedError{Reason: "only the user may give secrets", Advice: "ask the user to run this in a terminal"}
	}
	grant := &secret.Grant{Values: map[string]string{}}
	for _, name := range f.Secrets {
		if secret.IsName(name) {
			// A variable from a file with CRLF ends in a carriage return.
			grant.Values[name] = strings.TrimRight(c.Variable(name), "\r\n")
		}
		if grant.Values[name] == "" {
			return nil, usage("--secret names a variable that is not set, or is empty", "export the variable, and give its name and not its value: `--secret PASSWORD`")
		}
	}
	grant.Sites, err = flow.Sites(f.SecretSites)
	return grant, err
}

// Mask has the secrets that the session has been given. No later reply shows them, as a page may echo one at any time.
func (s *Session) Mask() *secret.Mask { return &s.mask }

// masked takes the secrets out of an outcome.
func masked(mask *secret.Mask, r Result, err error) (Result, error) {
	if mask.Empty() {
		return r, err
	}
	r.Text, r.Note = mask.Apply(r.Text), mask.Apply(r.Note)
	if data := r.Data; data != nil {
		r.Data = func() any { return maskedData(mask, data()) }
	}
	return r, Masked(mask, err)
}

func maskedData(mask *secret.Mask, data any) any {
	line, err := encode(data)
	if err != nil {
		return data // the reply fails in the same way
	}
	clean := regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`).ReplaceAllStringFunc(string(line), func(literal string) string {
		var text string
		if json.Unmarshal([]byte(literal), &text) != nil {
			return literal // a key
		}
		again, _ := encode(mask.Apply(text)) // any string can be encoded
		return string(again)
	})
	if clean == string(line) {
		return data
	}
	return json.RawMessage(clean)
}

// Masked returns an error of the same code without secrets.
func Masked(mask *secret.Mask, err error) error {
	if err == nil {
		return nil
	}
	code, hint := Explain(err)
	if clean := (&maskedError{mask.Apply(err.Error()), code, mask.Apply(hint), err}); clean.text != err.Error() || clean.hint != hint {
		return clean
	}
	return err
}

// maskedError does not unwrap, since the errors in it have the secrets.
type maskedError struct {
	text, code, hint string
	inner            error
}

func (e *maskedError) Error() string        { return e.text }
func (e *maskedError) Code() string         { return e.code }
func (e *maskedError) Hint() string         { return e.hint }
func (e *maskedError) Is(target error) bool { return errors.Is(e.inner, target) }
