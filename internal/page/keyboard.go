package page

import (
	"context"
	"fmt"
	goruntime "runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// key is a key of a US keyboard.
type key struct {
	name, code string
	virtual    int64
	text       string
	modifier   int64
}

const (
	alt = 1 << iota
	control
	meta
	shift
)

var namedKeys = []key{
	{"Alt", "AltLeft", 18, "", alt}, {"Control", "ControlLeft", 17, "", control},
	{"Meta", "MetaLeft", 91, "", meta}, {"Shift", "ShiftLeft", 16, "", shift},
	{"Enter", "Enter", 13, "\r", 0}, {"Tab", "Tab", 9, "", 0}, {"Escape", "Escape", 27, "", 0}, {" ", "Space", 32, " ", 0},
	{"Backspace", "Backspace", 8, "", 0}, {"Delete", "Delete", 46, "", 0}, {"Insert", "Insert", 45, "", 0},
	{"Home", "Home", 36, "", 0}, {"End", "End", 35, "", 0}, {"PageUp", "PageUp", 33, "", 0}, {"PageDown", "PageDown", 34, "", 0},
	{"ArrowLeft", "ArrowLeft", 37, "", 0}, {"ArrowUp", "ArrowUp", 38, "", 0},
	{"ArrowRight", "ArrowRight", 39, "", 0}, {"ArrowDown", "ArrowDown", 40, "", 0}, {"ContextMenu", "ContextMenu", 93, "", 0},
}

// symbolKeys have their two characters as their text.
var symbolKeys = []key{
	{"", "Backquote", 192, "`~", 0}, {"", "Minus", 189, "-_", 0}, {"", "Equal", 187, "=+", 0}, {"", "BracketLeft", 219, "[{", 0},
	{"", "BracketRight", 221, "]}", 0}, {"", "Backslash", 220, `\|`, 0}, {"", "Semicolon", 186, ";:", 0}, {"", "Quote", 222, `'"`, 0},
	{"", "Comma", 188, ",<", 0}, {"", "Period", 190, ".>", 0}, {"", "Slash", 191, "/?", 0},
}

func keyAlias(name string) string {
	switch name {
	case "ctrl":
		return "control"
	case "cmd", "command":
		return "meta"
	case "controlormeta", "mod":
		if goruntime.GOOS == "darwin" {
			return "meta"
		}
		return "control"
	case "option":
		return "alt"
	case "esc":
		return "escape"
	case "return", "\n":
		return "enter"
	case "\t":
		return "tab"
	case "del":
		return "delete"
	case "left", "up", "right", "down":
		return "arrow" + name
	}
	return name
}

// keyNamed returns a key, and whether its character needs Shift.
func keyNamed(name string) (found key, shifted, ok bool) {
	wanted := keyAlias(strings.ToLower(name))
	for _, named := range namedKeys {
		if strings.EqualFold(named.name, wanted) || strings.EqualFold(named.code, wanted) {
			return named, false, true
		}
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(wanted, "f")); err == nil && wanted[0] == 'f' && number >= 1 && number <= 12 {
		return key{name: strings.ToUpper(name), code: strings.ToUpper(name), virtual: int64(111 + number)}, false, true
	}
	r, size := utf8.DecodeRuneInString(name)
	if size == 0 || size != len(name) {
		return key{}, false, false
	}
	found = key{name: name, text: name}
	if upper := unicode.ToUpper(r); upper >= 'A' && upper <= 'Z' {
		found.code, found.virtual, shifted = "Key"+string(upper), int64(upper), r == upper
	} else if at := strings.IndexRune("0123456789)!@#$%^&*(", r); at >= 0 {
		found.code, found.virtual, shifted = "Digit"+strconv.Itoa(at%10), int64('0'+at%10), at >= 10
	}
	for _, symbol := range symbolKeys {
		if at := strings.IndexRune(symbol.text, r); at >= 0 {
			found.code, found.virtual, shifted = symbol.code, symbol.virtual, at == 1
		}
	}
	return found, shifted, true
}

// Chord is keys that are held together, such as Control+Shift+K.
type Chord struct {
	keys    []key
	shifted bool
}

// ParseChord reads key names joined by "+", in any letter case.
func ParseChord(text string) (Chord, error) {
	names := strings.Split(text, "+")
	if text == "+" || strings.HasSuffix(text, "++") {
		names = append(names[:len(names)-2], "+")
	}
	var chord Chord
	var held int64
	for index, name := range names {
		if len(name) == 1 && held != 0 { // Control+A means the key, and not its capital
			if name = strings.ToLower(name); held&shift != 0 {
				name = strings.ToUpper(name)
			}
		}
		found, shifted, ok := keyNamed(name)
		if !ok || index < len(names)-1 && found.modifier == 0 {
			return Chord{}, fmt.Errorf("%q is not a key", text)
		}
		chord.keys, chord.shifted = append(chord.keys, found), shifted
		held |= found.modifier
	}
	return chord, nil
}

// On macOS the system, and not the browser, turns these shortcuts into edits.
var macCommands = map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyV": "paste", "KeyX": "cut", "KeyZ": "undo"}

func (t *Tab) sendChord(chord Chord) (sent []sentInput) {
	var modifiers int64
	if chord.shifted {
		modifiers = shift
	}
	event := func(kind input.DispatchKeyEventType, k key) input.DispatchKeyEventParams {
		return input.DispatchKeyEventParams{Type: kind, Modifiers: modifiers, Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.virtual}
	}
	for _, k := range chord.keys {
		modifiers |= k.modifier
		down := event(input.DispatchKeyEventTypeRawKeyDown, k)
		if k.text != "" && modifiers&^shift == 0 {
			down.Type, down.Text = input.DispatchKeyEventTypeKeyDown, k.text
		}
		if command, ok := macCommands[k.code]; ok && modifiers == meta && goruntime.GOOS == "darwin" {
			down.Commands = []string{command}
		}
		sent = append(sent, cdp.Send(t.session, input.DispatchKeyEvent, down))
	}
	for index := len(chord.keys) - 1; index >= 0; index-- {
		modifiers &^= chord.keys[index].modifier
		sent = append(sent, cdp.Send(t.session, input.DispatchKeyEvent, event(input.DispatchKeyEventTypeKeyUp, chord.keys[index])))
	}
	return sent
}

// Press presses keys where the focus is.
func (t *Tab) Press(ctx context.Context, chord Chord) error {
	return awaitInput(ctx, t.sendChord(chord)...)
}

// PressNamed presses a chord whose name is known to be valid.
func (t *Tab) PressNamed(ctx context.Context, name string) error {
	chord, err := ParseChord(name)
	if err != nil {
		return err
	}
	return t.Press(ctx, chord)
}

// Type sends a keystroke for each character to a focused field.
func (t *Tab) Type(ctx context.Context, field snapshot.Key, text string) (Outcome, error) {
	return t.guardedText(ctx, field, func() error {
		for _, r := range text {
			found, shifted, _ := keyNamed(string(r))
			// Each is awaited, so that a mask can move the caret before the next.
			if err := t.Press(ctx, Chord{[]key{found}, shifted}); err != nil {
				return err
			}
		}
		return nil
	})
}

// Insert replaces the selection in a focused field, as pasting does.
func (t *Tab) Insert(ctx context.Context, field snapshot.Key, text string) (Outcome, error) {
	return t.guardedText(ctx, field, func() error {
		if text == "" {
			return t.PressNamed(ctx, "Backspace")
		}
		// Many pages filter a list or fill in another field on keyup. This one is a phone keyboard's, which names no key.
		release := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: "Unidentified", WindowsVirtualKeyCode: 229}
		return awaitInput(ctx, cdp.Send(t.session, input.InsertText, input.InsertTextParams{Text: text}), cdp.Send(t.session, input.DispatchKeyEvent, release))
	})
}

func (t *Tab) guardedText(ctx context.Context, field snapshot.Key, sendInput func() error) (Outcome, error) {
	w, err := t.worldAt(field.Document)
	if err != nil {
		return Stopped, err
	}
	return t.guarded(ctx, []*world{w}, "guardText", field.ID, nil, sendInput)
}
