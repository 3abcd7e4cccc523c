package flow

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/secret"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// helpers are the functions that a test may need, with a blank line between them.
//
//go:embed helpers.mjs
var helpers string

// Playwright returns a test that does what the flow does. Every text of the flow goes into it as a string literal.
func (f *Flow) Playwright(title string) string {
	var body []string
	has := func(command string) bool {
		return slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Command == command })
	}
	if has("dialog") {
		body = append(body, "const answers = answering(page.context())")
	}
	if has("tab") {
		body = append(body, "const tab = numbering(page.context())")
	}
	cause := len(body)
	for _, step := range f.Steps {
		// An action does not return until its dialog is answered, so the answer is given first.
		if step.Command == "dialog" {
			body = slices.Insert(body, cause, step.statement())
			cause++
		} else if body = append(body, step.statement()); step.Command != "wait" {
			cause = len(body) - 1
		}
	}
	test := fmt.Sprintf("import { test, expect } from '@playwright/test'\n\ntest(%s, async ({ page }) => {\n  %s\n})\n", snapshot.Quote(title), strings.Join(body, "\n  "))
	// A helper uses only those before it.
	for _, helper := range slices.Backward(strings.Split(strings.TrimSpace(helpers), "\n\n")) {
		name := regexp.MustCompile(`function (\w+)\(`).FindStringSubmatch(helper)[1]
		if strings.Contains(test, name+"(") || strings.Contains(test, "("+name+",") {
			test += "\n" + strings.Replace(helper, "export ", "", 1) + "\n"
		}
	}
	return test
}

// text is an expression for a text, with its secrets read from the environment.
func (s Step) text(text string) string {
	literal := snapshot.Quote(text)
	if s.Literal {
		return literal
	}
	literal = secret.Replace(literal, func(name, _ string) string { return `" + secret("` + name + `") + "` })
	return strings.TrimSuffix(strings.TrimPrefix(literal, `"" + `), ` + ""`)
}

func (s Step) list(texts []string) string {
	var items []string
	for _, text := range texts {
		items = append(items, s.text(text))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// split returns the form of a target, which is "" for a name, and its value.
func split(target string) (form, value string) {
	form, value, found := strings.Cut(target, "=")
	if form = strings.ToLower(form); !found || !slices.Contains(strings.Fields("css xpath label placeholder text testid"), form) {
		return "", target
	}
	return form, value
}

// name is an expression for a name. To wait for something or scroll to it, a part is enough.
func (s Step) name(text string) string {
	if !s.Aims() {
		return s.text(text)
	}
	return "named(" + s.text(text) + ")"
}

// locator is an expression for a target.
func (s Step) locator(target, role string) string {
	form, value := split(target)
	name := s.name(value)
	roles := map[string]string{"a": "link", "input": "textbox", "textarea": "textbox", "select": "combobox", "nav": "navigation", "h1": "heading", "h2": "heading", "h3": "heading"}
	role = strings.ToLower(role)
	switch {
	case form == "css" && strings.Contains(value, " >>> "):
		return "(await through(page, " + s.text(value) + "))"
	case form == "css" || form == "xpath":
		return "page.locator(" + s.text(form+"="+value) + ")"
	case form == "testid":
		return "page.locator(" + s.text(pagelens.TestID(value).CSS()) + ")"
	case form == "placeholder":
		return "page.getByPlaceholder(" + name + ")"
	case role != "" && role != "clickable" && value == "":
		return "page.getByRole(" + snapshot.Quote(cmp.Or(roles[role], role)) + ")"
	case role != "" && role != "clickable":
		return fmt.Sprintf("page.getByRole(%s, { name: %s })", snapshot.Quote(cmp.Or(roles[role], role)), name)
	case form == "text" || role == "clickable" || s.Command == "drag":
		return "page.getByText(" + name + ").filter({ visible: true })"
	case !s.Aims():
		return fmt.Sprintf("control(page, %s).or(page.getByText(%[1]s))", name)
	}
	return "control(page, " + name + ")"
}

// target is an expression for what the step acts on.
func (s Step) target() string {
	if s.Selector != "" {
		return s.locator("css="+s.Selector, "")
	}
	found := s.locator(append(s.Args, "")[0], s.Role)
	if form, value := split(s.In); form == "css" || form == "xpath" || form == "testid" {
		found = s.locator(s.In, "") + ".locator(" + found + ")"
	} else if value != "" {
		found = fmt.Sprintf("within(page, %s, %s)", s.name(value), found)
	}
	if nth, err := strconv.Atoi(s.Nth); err == nil {
		found += fmt.Sprintf(".nth(%d)", nth-1)
	}
	return found
}

func (s Step) statement() string {
	switch s.Command {
	case "open":
		return "await page.goto(" + s.text(s.Args[0]) + ")"
	case "back":
		return "await page.goBack()"
	case "forward":
		return "await page.goForward()"
	case "reload":
		return "await page.reload()"
	case "press":
		return "await page.keyboard.press(" + snapshot.Quote(keyNames(s.Args[0])) + ")"
	case "fill":
		return fmt.Sprintf("await %s.fill(%s)", s.target(), s.text(s.Args[1]))
	case "type":
		return fmt.Sprintf("await %s.press(\"ControlOrMeta+End\")\n  await page.keyboard.type(%s)", s.target(), s.text(s.Args[1]))
	case "check", "uncheck":
		return fmt.Sprintf("await toggle(%s, %t)", s.target(), s.Command == "check")
	case "select":
		return fmt.Sprintf("await choose(page, %s, %s)", s.target(), s.list(s.Args[1:]))
	case "upload":
		return fmt.Sprintf("await upload(page, %s, %s)", s.target(), s.list(s.Args[1:]))
	case "drag":
		return fmt.Sprintf("await %s.dragTo(%s)", s.target(), s.locator(s.Args[1], ""))
	case "dialog":
		if len(s.Args) > 1 && strings.EqualFold(s.Args[0], "accept") {
			return "answers.push(" + s.text(s.Args[1]) + ")"
		}
		return fmt.Sprintf("answers.push(%t)", strings.EqualFold(s.Args[0], "accept"))
	case "scroll":
		return s.scroll()
	case "wait":
		return s.wait()
	case "tab":
		return s.tab()
	}
	return fmt.Sprintf("await %s.%s()", s.target(), s.Command)
}

// keyNames spells a chord as Playwright does, which knows no other case and no short names.
func keyNames(chord string) string {
	names := map[string]string{"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "esc": "Escape", "return": "Enter", "del": "Delete"}
	for name := range strings.FieldsSeq("Up Down Left Right") {
		names[strings.ToLower(name)], names["arrow"+strings.ToLower(name)] = "Arrow"+name, "Arrow"+name
	}
	names["pageup"], names["pagedown"], names["controlormeta"] = "PageUp", "PageDown", "ControlOrMeta"
	keys := strings.Split(chord, "+")
	for at, key := range keys {
		if lower := strings.ToLower(key); len([]rune(key)) > 1 {
			keys[at] = cmp.Or(names[lower], strings.ToUpper(lower[:1])+lower[1:])
		}
	}
	return strings.Join(keys, "+")
}

func (s Step) scroll() string {
	pixels, _ := strconv.Atoi(append(s.Args, "")[1]) // none is most of a screen
	pixels = cmp.Or(pixels, 600)
	by, ok := map[string][2]int{
		"down": {0, pixels}, "up": {0, -pixels}, "right": {pixels, 0}, "left": {-pixels, 0}, "bottom": {0, 1e9}, "top": {0, -1e9},
	}[strings.ToLower(s.Args[0])]
	if !ok {
		return "await " + s.target() + ".first().scrollIntoViewIfNeeded()"
	}
	return fmt.Sprintf("await %s.first().evaluate(scrollPane, [%d, %d])", s.locator(cmp.Or(s.In, "css=:root"), ""), by[0], by[1])
}

func (s Step) wait() string {
	timeout := fmt.Sprintf("{ timeout: %d }", cmp.Or(milliseconds(s.Timeout), pagelens.DefaultTimeout.Milliseconds()))
	switch {
	case s.Idle:
		return `await page.waitForLoadState("networkidle")`
	case s.Text != "":
		return fmt.Sprintf("await expect(page.getByText(%s).filter({ visible: true }).first()).toBeVisible(%s)", s.text(s.Text), timeout)
	case s.URL != "":
		pattern := strings.ReplaceAll(regexp.QuoteMeta(s.URL), `\*`, ".*")
		if strings.Contains(s.URL, "*") {
			pattern += "$"
		}
		return fmt.Sprintf("await expect(page).toHaveURL(new RegExp(%s), %s)", snapshot.Quote(pattern), timeout)
	case s.Gone:
		return fmt.Sprintf("await expect(%s.filter({ visible: true })).toHaveCount(0, %s)", s.target(), timeout)
	case s.Enabled:
		return fmt.Sprintf("await expect(%s.filter({ visible: true }).first()).toBeEnabled(%s)", s.target(), timeout)
	case len(s.Args) > 0 && (s.Args[0] == "0" || milliseconds(s.Args[0]) > 0):
		return fmt.Sprintf("await page.waitForTimeout(%d)", milliseconds(s.Args[0]))
	}
	return fmt.Sprintf("await expect(%s.filter({ visible: true }).first()).toBeVisible(%s)", s.target(), timeout)
}

func milliseconds(text string) int64 {
	withUnit, _ := time.ParseDuration(strings.ToLower(text)) // at most one of the two is a time
	bare, _ := strconv.ParseFloat(text, 64)
	return max(withUnit.Milliseconds(), int64(bare))
}

func (s Step) tab() string {
	number, _ := strconv.Atoi(s.Args[len(s.Args)-1])
	switch what := strings.ToLower(s.Args[0]); {
	case what == "new":
		return "page = await page.context().newPage()\n  await page.goto(" + s.text(s.Args[1]) + ")"
	case what == "close" && number > 0:
		return fmt.Sprintf("await (await tab(%d)).close()", number)
	case what == "close":
		return "await page.close()\n  page = (await page.opener()) ?? page.context().pages().at(-1)"
	}
	return fmt.Sprintf("page = await tab(%d)", number)
}
