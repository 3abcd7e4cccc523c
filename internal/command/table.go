package command

import (
	"github.com/pagelens/pagelens"
)

// Commands returns the table. A front end may add commands of its own.
func Commands() Table {
	const load = pagelens.LoadTimeout
	return Table{
		Define("open", "Load a page and show it; starts the session if need be", open).At(Starts).Within(load),
		Define("snapshot", "Show the page, one element of it, or what a fold holds", onPage(snapshot)),
		Define("find", "List what matches a text anywhere on the page, with refs", onPage(find)),
		Define("read", "Show the main content as Markdown", onPage(read)),
		Define("table", "Print a table, grid or list of cards as CSV or JSON", onPage(table)),
		Define("screenshot", "Save a PNG of the viewport, the page or an element", onPage(screenshot)).Within(load),
		Define("inspect", "Say why an element is hidden, covered or clipped; its box, styles and selectors", onPage(inspect)),
		Define("report", "Save one HTML page with the screenshot beside the snapshot", onPage(report)).Within(load),
		Define("pdf", "Print the page to a PDF", onPage(pdf)).Within(load),

		Define("click", "Click an element", onTarget((*pagelens.Page).Click)),
		Define("dblclick", "Double-click an element", onTarget((*pagelens.Page).DoubleClick)),
		Define("hover", "Move the pointer over an element", onTarget((*pagelens.Page).Hover)),
		Define("fill", "Replace the value of a field or editor, and read it back", withText((*pagelens.Page).Fill)),
		Define("type", "Add text to a field with real keystrokes", withText((*pagelens.Page).Type)),
		Define("press", "Press a key, such as Enter or Control+A", press),
		Define("select", "Choose options in a native or custom list", choose),
		Define("check", "Turn a checkbox, radio button or switch on", onTarget((*pagelens.Page).Check)),
		Define("uncheck", "Turn a checkbox or switch off", onTarget((*pagelens.Page).Uncheck)),
		Define("upload", "Give files to a file input, or to a button that asks for them", upload),
		Define("drag", "Drag one element onto another", drag),
		Define("scroll", "Scroll down, up, left, right, top, bottom, or to a target", scroll),
		Define("back", "Go to the previous page", navigating((*pagelens.Page).Back)).Within(load),
		Define("forward", "Go to the next page", navigating((*pagelens.Page).Forward)).Within(load),
		Define("reload", "Load the page again", navigating((*pagelens.Page).Reload)).Within(load),
		Define("dialog", "Answer a confirm, prompt or leave-page dialog", dialog),
		Define("wait", "Wait for a time, a target, a text, an address or an idle page", wait),
		Define("batch", "Run commands, given as arguments or lines of stdin, until one fails", batch),

		Define("get", "Print text, value, html, attr, box, selector, count or visible of a target, or url or title", onPage(get)),
		Define("eval", "Run JavaScript in the page and print its value as JSON; - reads stdin", onPage(eval)),
		Define("tabs", "List the tabs", tabs),
		Define("tab", "Switch to tab N, open a new one, or close one", tab).Within(load),
		Define("viewport", "Set the size of the tabs, in pixels", viewport).At(Starts),
		Define("console", "Show the tab's latest console messages and uncaught errors", onPage(console)),
		Define("requests", "Show the tab's latest requests", onPage(requests)),
		Define("cookies", "List the page's cookies, set one, or clear them", cookies),
		Define("state", "Save or load cookies and local storage, as Playwright's storage state", state).Within(load),

		Define("status", "Say whether the session is running; starts nothing", status),
		Define("close", "End the session's browser and daemon", closeSession),
		Define("doctor", "Check that a browser can be found, started and driven", doctor).At(Local).Within(load),
		Define("install", "Install a browser with the system's package manager, if there is none", install).At(Local).Within(30 * load),
		Define("completion", "Print a shell's script for completing commands and flags", completion).At(Local),
		Define("schema", "Print the JSON Schema of SiFR", schema).At(Local),
		Define("version", "Print the version", version).At(Local),
		Define("help", "Show the commands, or the flags of one", help).At(Local),
	}
}
