package pagelens_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pagelens/pagelens"
)

// A capture keeps what it has read of the DOM, so each way of changing that must show in the next.
func TestACaptureIsNeverStale(t *testing.T) {
	const html = `<div id=box><p id=text>Old</p><a id=link href=/x>Link</a></div><div id=other>Other</div>
		<details id=more><summary>More</summary>Inside</details><div id=host><b id=light slot=one>Light</b></div>`
	const slots = `(window.root = host.attachShadow({mode: 'open'})).innerHTML = 'Bare<p><slot name=one>Empty</slot></p>'`
	site := serve(t, map[string]string{"/": html})
	page := ok(launch(t).NewPage(t.Context()))(t)
	for _, c := range []struct {
		name        string
		steps       []string
		shows, left string
	}{
		{"text", []string{`text.firstChild.data = 'New'`}, `"New"`, "Old"},
		{"a link's text", []string{`link.firstChild.appendData('ed')`}, `"Linked"`, `"Link"`},
		{"a role", []string{`text.role = 'button'`}, `[button] "Old"`, "Missing"},
		{"a link's target", []string{`link.removeAttribute('href')`}, "Link", "[a]"},
		{"out of the document", []string{`window.kept = box; box.remove()`, `kept.firstChild.firstChild.data = 'New'`, `document.body.prepend(kept)`}, `"New"`, "Old"},
		{"back in a new parent", []string{`window.kept = box; box.remove()`, `kept.firstChild.append('er')`,
			`window.outer = document.createElement('div'); outer.append(kept); document.body.prepend(outer)`}, `"Older"`, `"Old"`},
		{"while hidden", []string{`box.hidden = true`, `text.textContent = 'New'`, `box.hidden = false`}, `"New"`, "Old"},
		{"after a move", []string{`other.append(text)`, `text.firstChild.data = 'New'`}, "New", "Old"},
		{"details", []string{`more.open = true`}, "Inside", "collapsed"},
		{"a new root", []string{`other.attachShadow({mode: 'open'}).append('Shadow')`}, "Shadow", "Other"},
		{"text in a root", []string{slots, `root.firstChild.data = 'New'`}, "New", "Bare"},
		{"slotted text", []string{slots, `light.firstChild.data = 'New'`}, "New", "Light"},
		{"another slot", []string{slots, `light.slot = 'two'`}, "Empty", "Light"},
		{"a rewritten document", []string{`document.open(); document.write('<p id=text>Written</p>'); document.close()`, `text.firstChild.data = 'New'`}, "New", "Written"},
		{"a style alone", []string{`window.sheet = new CSSStyleSheet; document.adoptedStyleSheets = [sheet]`, `sheet.insertRule('#text {display: none}')`}, "Link", "Old"},
	} {
		t.Run(c.name, func(t *testing.T) {
			ok(page.Goto(t.Context(), site.URL))(t)
			var view *pagelens.Snapshot
			for _, step := range c.steps {
				eval(t, page, step+"; 0")
				view = ok(page.Snapshot(t.Context()))(t)
			}
			if contains(t, view, c.shows); strings.Contains(view.Text, c.left) {
				t.Errorf("%q is still in:\n%v", c.left, view)
			}
		})
	}
}

func TestACaptureFollowsTheParser(t *testing.T) {
	site := serve(t, map[string]string{"/": `<iframe src=/stream></iframe>`})
	more := make(chan struct{})
	site.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, "<p>First half")
		check(t, http.NewResponseController(w).Flush())
		select {
		case <-more:
			fmt.Fprint(w, ", second half")
		case <-r.Context().Done():
		}
	})
	page := ok(launch(t).Open(t.Context(), site.URL))(t)
	shows := func(text string) func() bool {
		return func() bool { return strings.Contains(ok(page.Snapshot(t.Context()))(t).Text, text) }
	}
	eventually(t, shows("First half"))
	close(more)
	eventually(t, shows("First half, second half"))
}

func TestWhatThePageRemovesIsFreed(t *testing.T) {
	site := serve(t, map[string]string{"/": `<div id=list><p><button>Old</button> row</p></div>`})
	page := ok(launch(t, pagelens.BrowserArgs("--js-flags=--expose-gc")).Open(t.Context(), site.URL))(t)
	eval(t, page, `window.removed = new WeakRef(list.querySelector('button')); list.innerHTML = '<p><button>New</button> row</p>'`)
	eventually(t, func() bool {
		contains(t, ok(page.Snapshot(t.Context()))(t), "New")
		return eval(t, page, `await gc({type: 'major', execution: 'async'}); removed.deref() === undefined`) == "true"
	})
}

// A question about one element walks only that, and must give what a walk of the whole page does.
func TestOneElementIsReadAsInTheWholePage(t *testing.T) {
	site := serve(t, map[string]string{"/frame": `<p class=framed>In a frame</p>`, "/": `<p>Before</p>
		<div style="opacity:0"><p id=faded>Faded</p></div>
		<div style="height:0;overflow:hidden"><p id=clipped>Clipped</p></div>
		<table><tr id=row><td>Lamp<td id=price>12 <b>EUR</b><tr><td>Desk<td>90</table>
		<label><input id=drawn type=checkbox checked hidden>Gift</label>
		<div id=host><i id=slotted>Slotted</i><i id=unslotted slot=none>Unslotted</i></div><iframe src=/frame></iframe>
		<script>host.attachShadow({mode: 'closed'}).innerHTML = '<p class=closed>Closed <slot></slot></p>'</script>`})
	page := ok(launch(t).Open(t.Context(), site.URL))(t)
	for selector, want := range map[string]string{
		"#price": "12 EUR", "#row": "Lamp\t12 EUR", "#slotted": "Slotted", ".closed": "Closed Slotted", ".framed": "In a frame",
		"iframe >>> p": "In a frame",
	} {
		if got := ok(page.Text(t.Context(), pagelens.CSS(selector)))(t); got != want {
			t.Errorf("%s has the text %q, not %q", selector, got, want)
		}
	}
	for selector, want := range map[string]bool{"#faded": false, "#clipped": false, "#unslotted": false, "#drawn": true, "html": true} {
		if got := ok(page.Visible(t.Context(), pagelens.CSS(selector)))(t); got != want {
			t.Errorf("%s is visible: %v", selector, got)
		}
	}
}

func TestReadingOneElementKeepsTheRestTrue(t *testing.T) {
	site := serve(t, map[string]string{"/": `<h1 id=heading>Cart</h1><p id=note>Old</p><button onclick="heading.textContent = 'Paid'">Pay</button>`})
	page := ok(launch(t).Open(t.Context(), site.URL))(t)
	before := ok(page.Snapshot(t.Context()))(t)
	contains(t, ok(page.Text(t.Context(), pagelens.Name("Cart")))(t), "Cart")
	if after := ok(page.Snapshot(t.Context()))(t); after.Text != before.Text {
		t.Errorf("the view was\n%v\nand is\n%v", before, after)
	}

	eval(t, page, `note.textContent = 'New'`)
	contains(t, ok(page.Text(t.Context(), pagelens.CSS("#note")))(t), "New")
	earlier, own, _ := strings.Cut(ok(page.Click(t.Context(), pagelens.CSS("button")))(t).String(), "clicked")
	contains(t, earlier, "New")
	if contains(t, own, "Paid"); strings.Contains(own, "New") {
		t.Errorf("the click is said to have done more than it did:\n%v", own)
	}

	eval(t, page, `document.body.insertAdjacentHTML('beforeend', '<button>Pay</button>')`)
	_, err := page.Text(t.Context(), pagelens.Name("Pay"))
	if _, is := errors.AsType[*pagelens.AmbiguousError](err); !is {
		t.Errorf("one of two buttons was read: %v", err)
	}
}
