package snapshot

import (
	"fmt"
	"strings"
)

const listURL = 60

// RenderList makes the flat view: a numbered line for each control, with no budget.
func RenderList(d *Document, refs *Refs, o Options) *View {
	head, scope := d.Header()+"\n", Scope{Node: d.Root}
	if o.Scope.Node != nil {
		head, scope = "", o.Scope
	}
	o.URLs = true
	v := &View{layout: &layout{doc: d}, options: &o}
	text := []byte(head)
	for _, n := range d.Within(scope.Node) {
		if n.Class != Control || n.Is(Redundant) || !scope.Holds(n) {
			continue
		}
		index := int32(len(v.parts))
		v.layout.atoms = append(v.layout.atoms, atom{node: n, parent: -1, end: index + 1, form: cutName})
		v.parts = append(v.parts, part{atom: index, number: refs.Show(d, n)})
		text = appendListed(fmt.Appendf(text, "[%d] ", v.parts[index].number), n, &o)
		// A link's target tells it from the others of its name.
		if n.Href == "" && d.hasLookalike(n) {
			if context := d.Context(n); context != "" {
				text = appendQuoted(append(text, " in "...), context)
			}
		}
		text = append(text, '\n')
	}
	if v.Text = strings.TrimSuffix(string(text), "\n"); len(v.parts) == 0 {
		v.Text = head + "(no controls)"
	}
	return v
}

func appendListed(to []byte, n *Node, o *Options) []byte {
	attribute := func(name, value string) {
		if value != "" {
			to = appendQuoted(append(append(append(to, ' '), name...), '='), Shorten(value, listName))
		}
	}
	to = appendEscaped(append(to, '<'), n.Tag)
	if native := n.Tag == "input" || n.Tag == "select" || n.Tag == "textarea" || n.Tag == "summary"; !native && n.Kind() != n.Tag {
		attribute("role", n.Role)
	}
	attribute("type", n.Type)
	attribute("name", n.FieldName)
	attribute("placeholder", n.Placeholder)
	attribute("value", n.Value)
	if to = append(to, '>'); n.Name != "" {
		// The name is not quoted here, so it must not be able to pass for a new line or a link's target.
		name := strings.ReplaceAll(Shorten(n.Name, listName), "→", "->")
		to = append(append(to, ' '), strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0x9f || r == '\u2028' || r == '\u2029' }), " ")...)
	}
	if n.Href != "" {
		to = append(append(to, " → "...), Shorten(BareURL(n.Href), listURL)...)
	}
	if states := n.States.Names(); len(states) > 0 {
		to = fmt.Appendf(to, " (%s)", strings.Join(states, ", "))
	}
	if n.Tag == "select" && len(n.Children) > 0 {
		to = append(to, " options:"...)
		for _, choice := range n.Children[:min(fewOptions, len(n.Children))] {
			to = appendQuoted(append(to, ' '), Shorten(choice.Name, listName))
		}
		if more := len(n.Children) - fewOptions; more > 0 {
			to = fmt.Appendf(to, " and %d more", more)
		}
	}
	return appendPosition(to, n, o)
}
