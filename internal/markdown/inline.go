package markdown

import (
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/snapshot"
)

var emphasis = map[string]string{"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}

// inline writes nodes as the text of one paragraph.
func (w *writer) inline(nodes []*snapshot.Node) string {
	var text strings.Builder
	spaced := false
	for _, n := range nodes {
		own := w.inlineNode(n)
		apart := n.Is(snapshot.SpaceBefore) || !n.Is(snapshot.Inline)
		if own == "" {
			spaced = spaced || apart
			continue
		}
		switch {
		case text.Len() == 0:
		case n.Is(snapshot.BreakBefore) && n.Is(snapshot.Inline):
			text.WriteString("  \n")
		case spaced || apart || n.IsLink() && own[0] == '[' && own[1] != '\\' && strings.HasSuffix(text.String(), ")") || own[0] == '*' && strings.HasSuffix(text.String(), "*"),
			own[0] == '[' && strings.HasSuffix(text.String(), "!"): // or it would be a picture
			text.WriteByte(' ')
		}
		text.WriteString(own)
		spaced = !n.Is(snapshot.Inline)
	}
	return text.String()
}

func (w *writer) inlineNode(n *snapshot.Node) string {
	switch {
	case isAside(n):
		return ""
	case n.Is(snapshot.Struck) && n.Closest(func(at *snapshot.Node) bool { return emphasis[at.Tag] == "~~" }) == nil:
		return "~~" + escape(n.Name) + "~~"
	case n.Class == snapshot.Text:
		return strings.ReplaceAll(escape(n.Name), "\n", "  \n")
	case n.Class == snapshot.Image:
		if n.Name == "" || n.Is(snapshot.Redundant) {
			return ""
		}
		return "(image: " + escape(n.Name) + ")"
	case n.IsLink():
		return w.link(n)
	case n.IsToggle() && n.States.Has(snapshot.Checked):
		return "[x]"
	case n.IsToggle():
		return "[ ]"
	case n.IsField() && !n.Is(snapshot.Editor):
		return escape(snapshot.OneLine(n.Value))
	case n.Role == "button" && n.Tag != "summary" && !n.States.Has(snapshot.Expanded|snapshot.Collapsed) && !isInSentence(n):
		return ""
	case n.Tag == "code" || n.Tag == "kbd":
		return codeSpan(snapshot.OneLine(n.Content()))
	case n.Class == snapshot.Control && len(n.Children) == 0:
		return escape(n.Content())
	}
	text := strings.TrimSpace(w.inline(n.Children))
	if mark := emphasis[n.Tag]; snapshot.HasWord(text) {
		return mark + text + mark
	}
	return text
}

// isInSentence reports whether a button is a part of the text, and not a tool beside it.
func isInSentence(button *snapshot.Node) bool {
	around := button.Parent
	return around.Class == snapshot.Heading || around.IsCell() ||
		slices.ContainsFunc(around.Children, func(n *snapshot.Node) bool { return n.Class == snapshot.Text && snapshot.HasWord(n.Name) })
}

var addressEscapes = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", `"`, "%22")

func (w *writer) link(n *snapshot.Node) string {
	text := escape(n.Content())
	if len(n.Children) > 0 && text != "" {
		text = w.inline(n.Children)
	} else if text == "" && !n.Is(snapshot.Hinted|snapshot.Redundant) {
		text = escape(n.Name)
	}
	text = snapshot.OneLine(text)
	scheme, _, _ := strings.Cut(n.Href, ":")
	// A link within the page leads a reader nowhere, and one of another scheme could run a script.
	if base, _, _ := strings.Cut(n.Href, "#"); text == "" || base == w.page || !strings.Contains(" http https mailto tel file ", " "+scheme+" ") || n.Href == "" {
		return text
	}
	return "[" + text + "](" + addressEscapes.Replace(n.Href) + ")"
}

func codeSpan(code string) string {
	if code == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	if fence != "`" {
		code = " " + code + " "
	}
	return fence + code + fence
}

// escape keeps page text from being read as Markdown or HTML.
func escape(text string) string {
	if !strings.ContainsAny(text, "\\`*_[]<&~\x1b") {
		return text
	}
	var escaped strings.Builder
	isWord := func(at int) bool { return at >= 0 && at < len(text) && snapshot.HasWord(text[at:at+1]) }
	for at := range len(text) {
		switch c := text[at]; {
		case c == '_' && isWord(at-1) && isWord(at+1), c == '&' && !strings.Contains(text[at:min(len(text), at+10)], ";"):
		case c == '\x1b':
			continue // it would be a command to a terminal
		case strings.IndexByte("\\`*_[]<&~", c) >= 0:
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[at])
	}
	return escaped.String()
}

// escapeLineStarts keeps a line of text from being read as a heading, a list, a quotation or code.
func escapeLineStarts(text string) string {
	lines := strings.Split(text, "\n")
	for index, line := range lines {
		line = strings.TrimLeft(line, " \t")
		rest := strings.TrimLeft(line, "0123456789")
		switch {
		case line == "":
		case strings.ContainsRune("#>+-=|", rune(line[0])):
			line = `\` + line
		case rest != line && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")):
			line = line[:len(line)-len(rest)] + `\` + rest
		}
		lines[index] = line
	}
	return strings.Join(lines, "\n")
}
