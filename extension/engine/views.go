//go:build js

package main

import (
	"errors"
	"strings"
	"time"

	"github.com/pagelens/pagelens/internal/markdown"
	"github.com/pagelens/pagelens/internal/sifr"
	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/table"
	"github.com/pagelens/pagelens/internal/tokens"
)

// request is Request in src/engine.js.
type request struct {
	View        string
	Budget      int
	All, Styles bool
	Picked      *int64
	Status      int
	// Protected is set if the browser lets no script into the page.
	Protected *struct{ Title, URL string }
}

type capture struct {
	Text   string `json:"text"`
	Tokens int    `json:"tokens"`
	// Missing says what the page shows and the capture lacks. Text says it too.
	Missing string `json:"missing"`
}

// A subject is what a view is made of.
type subject struct {
	*request
	tab     *tab
	doc     *snapshot.Document
	within  *snapshot.Node
	refs    *snapshot.Refs
	options snapshot.Options
	missing string
}

// Each view walks the page as the CLI's does, and has its own way to add a note.
var views = map[string]struct {
	walk         walkOptions
	write        func(*subject) (string, error)
	lead, ending string
}{
	"snapshot": {walkOptions{}, (*subject).tree, "\nNote: ", ""},
	"list":     {walkOptions{URLs: true}, (*subject).list, "\nNote: ", ""},
	"sifr":     {walkOptions{}, (*subject).sifr, "", ""},
	"markdown": {walkOptions{URLs: true, Markup: true}, (*subject).markdown, "\n\n<!-- Partial: ", " -->"},
	"table":    {walkOptions{Classes: true}, (*subject).table, "\n# Partial: ", ""},
}

func (r *request) take(ask asker) (*capture, error) {
	if page := r.Protected; page != nil {
		const missing = "the browser protects this page, so no extension can read it"
		text := (&snapshot.Document{Title: page.Title, URL: page.URL}).Header() + "Note: " + missing
		return &capture{text, tokens.Count(text), missing}, nil
	}
	view, known := views[r.View]
	if !known {
		return nil, errors.New("there is no such view")
	}
	s := &subject{request: r, tab: &tab{ask: ask, picked: r.Picked}, refs: snapshot.NewRefs(&snapshot.Counter{})}
	if err := s.look(view.walk); err != nil {
		return nil, err
	}
	note := func() string {
		if s.missing == "" || view.lead == "" {
			return ""
		}
		return view.lead + s.missing + view.ending
	}
	s.options.Budget, s.options.All, s.options.Spent = r.Budget, r.All, tokens.Count(note())
	text, err := view.write(s)
	if err != nil {
		return nil, err
	}
	text += note()
	return &capture{text, tokens.Count(text), s.missing}, nil
}

func (s *subject) look(options walkOptions) error {
	facts, err := s.tab.walk(document{}, options)
	if err != nil {
		return err
	}
	s.doc = snapshot.Build(facts, options.Markup)
	s.doc.Status, s.within = s.Status, s.doc.Root
	if s.Picked != nil {
		if len(s.doc.Matches) == 0 || s.doc.Node(s.doc.Matches[0]) == nil {
			return errors.New("the picked element is gone, or has nothing to see; pick another")
		}
		s.within = s.doc.Node(s.doc.Matches[0]).Element()
		s.options.Scope.Node = s.within
	}
	unread := 0
	for _, n := range s.doc.Within(s.within) {
		if n.IsUnread() {
			unread++
		}
	}
	if unread > 0 {
		s.missing = "the browser kept the extension out of " + snapshot.Plural(unread, "frame")
	}
	return nil
}

func (s *subject) tree() (string, error) {
	view, err := snapshot.Render(s.doc, s.refs, s.options)
	if err != nil {
		return "", err
	}
	return view.Text, nil
}

func (s *subject) list() (string, error) {
	return snapshot.RenderList(s.doc, s.refs, s.options).Text, nil
}

func (s *subject) markdown() (string, error) {
	reading, err := markdown.Read(s.doc, s.refs, s.options)
	return reading.Text, err
}

func (s *subject) sifr() (string, error) {
	draft := sifr.Plan(s.doc, sifr.Options{Budget: s.Budget, All: s.All, Styles: s.Styles, Scope: s.options.Scope, Now: time.Now(), Missing: s.missing})
	selectors, err := s.tab.selectors(draft.Keys())
	var looks []sifr.Looks
	if err == nil && s.Styles {
		looks, err = askEach[sifr.Looks](s.tab, draft.Keys(), "looks")
	}
	if err != nil {
		return "", err
	}
	_, text, err := draft.Finish(s.refs, selectors, looks)
	return text, err
}

func (s *subject) table() (string, error) {
	list := table.Find(s.doc, s.within)
	if list == nil {
		return "", errors.New(both("there is no table, grid or list of cards here", s.missing))
	}
	var seen table.Sighting
	var body table.Collector
	seen.See(s.doc, list)
	body.Append(seen.Window)
	if seen.IsVirtual() {
		s.missing = both("the page draws only some of this list's rows at a time", s.missing)
	}
	return table.CSV(seen.Whole(body.Rows)), nil
}

func both(first, second string) string { return strings.TrimSuffix(first+"; "+second, "; ") }
