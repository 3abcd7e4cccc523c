package pagelens

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// Witness is told what an action did, in terms that hold in another visit too.
type Witness struct {
	// Mask hides the secrets in a text, before any of it is picked for Shown.
	Mask func(string) string

	// Target is what was acted on, and To where it was dragged.
	Target, To *Durable
	// Address is that of the target's document.
	Address string
	// Secret says that the keys went into a password, card or one-time-code field.
	Secret bool
	// Moved says that the path of the page's address is another.
	Moved bool
	// Shown is words that the action brought onto the screen, if it brought any that are likely to come again.
	Shown string
}

type witnessKey struct{}

// Attend makes it the witness of the action that runs under the returned context.
func (w *Witness) Attend(ctx context.Context) context.Context {
	return context.WithValue(ctx, witnessKey{}, w)
}

// tellTarget runs before the input, which may end the element.
func (s *step) tellTarget(ctx context.Context) (err error) {
	w, attended := ctx.Value(witnessKey{}).(*Witness)
	if !attended || s.node == nil {
		return nil
	}
	w.Address, w.Secret = s.doc.AddressOf(s.node), s.secret
	// A pane to scroll is given by --in, which takes no flags of its own.
	w.Target, err = s.page.durable(ctx, s.doc, s.node, s.search, s.target != s.options.within)
	if s.drop != nil && err == nil {
		w.To, err = s.page.durable(ctx, s.drop.doc, s.drop.node(), search{}, false)
	}
	return err
}

func (s *step) tellEffect(ctx context.Context) {
	w, attended := ctx.Value(witnessKey{}).(*Witness)
	if !attended || s.before == nil {
		return
	}
	path := func(doc *snapshot.Document) string { return doc.URL[:strings.IndexAny(doc.URL+"?", "?#")] }
	if w.Secret, w.Moved = s.secret, path(s.before) != path(s.after); len(s.pending) > 0 {
		return // what shows now may only say that it is loading
	}
	tests := []func(*snapshot.Node) bool{
		(*snapshot.Node).IsNotice,
		func(n *snapshot.Node) bool { return n.Class == snapshot.Heading },
		func(n *snapshot.Node) bool {
			return n.Class == snapshot.Text && !w.Moved && n.Closest(isControl) == nil
		},
	}
	before := snapshot.Canonical(w.Mask(s.before.Root.Content()) + " .")
	for _, test := range tests {
		for _, n := range s.after.Nodes {
			if !n.Is(snapshot.OnScreen) || n.Key.Document != s.after.Root.Key.Document || !test(n) {
				continue
			}
			if words := lasting(w.Mask(n.Content())); words != "" && !strings.Contains(before, snapshot.Canonical(words)) {
				w.Shown = words
				return
			}
		}
	}
}

// lasting returns a text's first few words up to one with a number or a secret, as those differ in each visit.
func lasting(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	varies := func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit) || strings.Contains(word, "{{")
	}
	words := strings.Fields(line)
	for len(words) > 0 && varies(words[0]) {
		words = words[1:]
	}
	if end := slices.IndexFunc(words, varies); end >= 0 {
		words = words[:end]
	}
	// A word after a number may be "item" today and "items" tomorrow, and a short one proves little.
	if kept := strings.Join(words[:min(len(words), 4)], " "); len(snapshot.Gist(kept)) >= 5 && len(kept) <= 120 && (len(words) > 1 || strings.HasPrefix(line, kept)) {
		return strings.Clone(kept)
	}
	return ""
}
