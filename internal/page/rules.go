package page

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Rule is where a style comes from.
type Rule struct {
	// Selector is empty for the element's style attribute.
	Selector string `json:"selector"`
	// Source is the style sheet and line.
	Source string `json:"source"`
}

// RuleOf returns the rule that sets a property of an element, or nil if none does. A script cannot read
// the sheets of other origins, so the debugger is asked.
func (t *Tab) RuleOf(ctx context.Context, key snapshot.Key, property string) (*Rule, error) {
	w, err := t.worldAt(key.Document)
	if err != nil {
		return nil, err
	}
	element, release, err := w.objectOf(ctx, key.ID)
	if err != nil {
		return nil, err
	}
	defer release()
	sheets := map[protocol.StyleSheetID]*css.StyleSheetHeader{}
	on(t.browser, w.session, css.StyleSheetAdded, func(e css.EventStyleSheetAdded) { sheets[e.Header.StyleSheetID] = e.Header })
	cdp.Send(w.session, dom.GetDocument, dom.GetDocumentParams{})
	enabled := cdp.Send(w.session, css.Enable, protocol.Empty{})
	defer func() {
		// Otherwise the browser would go on telling of every change to these nodes and sheets.
		cdp.Send(w.session, css.Disable, protocol.Empty{})
		cdp.Send(w.session, dom.Disable, protocol.Empty{})
		cdp.Send(w.session, dom.Enable, dom.EnableParams{})
	}()
	if _, err := enabled.Wait(ctx); err != nil { // it loads the sheets first
		return nil, asGone(err)
	}
	node, err := cdp.Call(ctx, w.session, dom.RequestNode, dom.RequestNodeParams{ObjectID: element})
	if err != nil {
		return nil, asGone(err)
	}
	matched, err := cdp.Call(ctx, w.session, css.GetMatchedStylesForNode, css.GetMatchedStylesForNodeParams{NodeID: node.NodeID})
	if err != nil {
		return nil, asGone(err)
	}

	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	var winner *Rule
	important := false
	// The rules come in the order of the cascade, so a later one wins unless an earlier one is important.
	consider := func(style *css.Style, rule Rule) {
		if style == nil {
			return
		}
		for _, declared := range style.CSSProperties {
			if declared.Name == property && !declared.Disabled && (declared.Important || !important) {
				winner, important = &rule, declared.Important
			}
		}
	}
	for match := range slices.Values(matched.MatchedCSSRules) {
		consider(match.Rule.Style, Rule{match.Rule.SelectorList.Text, sourceOf(match.Rule, sheets[match.Rule.StyleSheetID])})
	}
	consider(matched.InlineStyle, Rule{Source: "its style attribute"})
	return winner, nil
}

func sourceOf(rule *css.Rule, sheet *css.StyleSheetHeader) string {
	if sheet == nil {
		return "the browser's own styles"
	}
	address, _, _ := strings.Cut(sheet.SourceURL, "?")
	name := path.Base(address)
	if sheet.IsInline || address == "" {
		name = "<style>"
	}
	if rule.Style.Range == nil {
		return name
	}
	return fmt.Sprintf("%s:%d", name, int64(sheet.StartLine)+rule.Style.Range.StartLine+1)
}
