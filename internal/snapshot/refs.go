package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Counter gives out the numbers of a session. Its pages share it, so that no number is used twice.
type Counter struct {
	mu   sync.Mutex
	last int
}

// Refs remember what each number meant when the caller was last shown it, for one page.
type Refs struct {
	counter  *Counter
	byNumber map[int]*meaning
	byKey    map[Key]*meaning
	byRun    map[run]*meaning
	// orphans are controls that have left the document, and may be rendered again.
	orphans []*meaning
}

type meaning struct {
	number  int
	key     Key
	control bool
	twin    twinKey
	kind    string
	record  *fingerprint
	shared  bool // other controls had its name
	// newest is the highest id in its document at that time. A twin is newer.
	newest int32
	run    *run
}

// run is a stretch of the page that a fold stands for.
type run struct {
	within      Key
	first, last anchor
}

// anchor finds an item again in a later capture: an element, or a piece of one of its texts.
type anchor struct {
	key         Key
	text, piece int32 // text counts from 1
}

// NewRefs returns an empty table.
func NewRefs(counter *Counter) *Refs {
	return &Refs{counter: counter, byNumber: map[int]*meaning{}, byKey: map[Key]*meaning{}, byRun: map[run]*meaning{}}
}

// Number is the ref that an element has, or 0.
func (r *Refs) Number(n *Node) int {
	if m := r.byKey[n.Key]; m != nil {
		return m.number
	}
	return 0
}

// Show returns the ref of an element that the caller is about to be shown, and remembers what it says now.
func (r *Refs) Show(d *Document, n *Node) int {
	r.counter.mu.Lock()
	defer r.counter.mu.Unlock()
	return r.show(d, n)
}

// current returns an element's ref, or nil if it needs a new one. A control that a list has reused for another entry
// does: with its old number, a second action planned from the same snapshot would hit the wrong row.
func (r *Refs) current(d *Document, n *Node) *meaning {
	m := r.byKey[n.Key]
	if m == nil || m.record == nil || n.Class != Control || n.IsField() && !n.IsToggle() || !m.shared {
		return m
	}
	if s, ok := d.record(n); ok && d.fingerprint(s).head != m.record.head && !d.belongs(n, m.record) {
		return nil
	}
	return m
}

func (r *Refs) show(d *Document, n *Node) int {
	m := r.current(d, n)
	if m == nil {
		m = r.add(n.Key)
		r.byKey[n.Key] = m
	}
	// The strings of a capture share its memory, which a ref must not keep alive.
	if kind := n.Kind(); m.kind != kind || m.twin != n.twinKey() {
		m.kind, m.twin = strings.Clone(kind), twinKey{strings.Clone(n.Role), strings.Clone(n.Name)}
	}
	m.control, m.record = n.Class == Control, nil
	if m.control {
		m.shared = len(d.Twins(n)) > 1
		m.newest = int32(len(d.frames[n.Key.Document].byID) - 1)
		if s, ok := d.record(n); ok {
			m.record = d.fingerprint(s)
		}
	}
	return m.number
}

// Preview returns the refs that some elements would have if they were shown in this order.
func (r *Refs) Preview(nodes []*Node) []int {
	r.counter.mu.Lock()
	defer r.counter.mu.Unlock()
	numbers, next := make([]int, len(nodes)), r.counter.last
	for index, n := range nodes {
		if numbers[index] = r.Number(n); numbers[index] == 0 {
			next++
			numbers[index] = next
		}
	}
	return numbers
}

// ShowRest returns the ref of a fold that reaches from a piece of a node to the end of a scope.
func (r *Refs) ShowRest(d *Document, scope Scope, from *Node, piece int) int {
	r.counter.mu.Lock()
	defer r.counter.mu.Unlock()
	rest := run{within: scope.Node.Key, first: anchorOf(from, int32(piece))}
	if scope.run != nil {
		rest.last = anchorOf(d.Nodes[min(int(scope.run.last.index), len(d.Nodes)-1)], scope.run.last.piece)
	}
	return r.showRun(rest)
}

func (r *Refs) showRun(stretch run) int {
	m := r.byRun[stretch]
	if m == nil {
		m = r.add(stretch.within)
		m.run, r.byRun[stretch] = &stretch, m
	}
	return m.number
}

func (r *Refs) add(key Key) *meaning {
	r.counter.last++
	m := &meaning{number: r.counter.last, key: key}
	r.byNumber[m.number] = m
	return m
}

// Forget drops the refs of the documents that are gone.
func (r *Refs) Forget(gone []int32) {
	if len(gone) == 0 {
		return
	}
	kept := NewRefs(r.counter) // a map never gives its memory back
	for number, m := range r.byNumber {
		if slices.Contains(gone, m.key.Document) {
			continue
		}
		if kept.byNumber[number] = m; m.run != nil {
			kept.byRun[*m.run] = m
		} else if r.byKey[m.key] == m {
			kept.byKey[m.key] = m
		}
	}
	kept.orphans = slices.DeleteFunc(r.orphans, func(m *meaning) bool { return kept.byNumber[m.number] == nil })
	*r = *kept
}

const maxOrphans = 2000

// Follow hands the refs of removed controls to their re-rendered twins. It must see every capture.
func (r *Refs) Follow(d *Document) {
	for _, key := range d.removed {
		if m := r.byKey[key]; m != nil && m.control {
			r.orphans = append(r.orphans, m)
		}
	}
	d.removed = nil
	for len(r.orphans) > maxOrphans {
		delete(r.byNumber, r.orphans[0].number)
		delete(r.byKey, r.orphans[0].key)
		r.orphans = r.orphans[1:]
	}
	if len(r.orphans) == 0 {
		return
	}
	heirs, claims := map[*meaning]*Node{}, map[*Node]int{}
	found := twinFinder{d, map[twinKey]map[uint64][]*Node{}}
	for _, m := range slices.Backward(r.orphans) {
		if d.Node(m.key) != nil {
			heirs[m] = nil // it is back
		} else if twin := found.only(m); twin != nil && twin.Key.ID > m.newest && r.byKey[twin.Key] == nil {
			heirs[m] = twin
			claims[twin]++
		}
	}
	maps.DeleteFunc(heirs, func(_ *meaning, twin *Node) bool { return claims[twin] > 1 })
	for m, twin := range heirs {
		if twin != nil {
			delete(r.byKey, m.key)
			m.key, r.byKey[twin.Key] = twin.Key, m
		}
	}
	r.orphans = slices.DeleteFunc(r.orphans, func(m *meaning) bool {
		_, settled := heirs[m]
		return settled
	})
}

// twinFinder indexes controls by name and record, so that a list of thousands that is rendered again takes linear time.
type twinFinder struct {
	d      *Document
	byHead map[twinKey]map[uint64][]*Node
}

func (f twinFinder) only(m *meaning) *Node {
	twins := f.d.controlsNamed(m.twin)
	if len(twins) > 1 && m.record != nil {
		if f.byHead[m.twin] == nil {
			f.byHead[m.twin] = map[uint64][]*Node{}
			for _, n := range twins {
				if s, ok := f.d.record(n); ok {
					head := f.d.fingerprint(s).head
					f.byHead[m.twin][head] = append(f.byHead[m.twin][head], n)
				}
			}
		}
		twins = f.byHead[m.twin][m.record.head]
	}
	var only *Node
	for _, n := range twins {
		if n.Key.Document == m.key.Document && n.Kind() == m.kind && f.d.belongs(n, m.record) {
			if only != nil {
				return nil
			}
			only = n
		}
	}
	return only
}

// Stale is why a ref no longer means what the caller was shown.
type Stale struct {
	Reason string
	// Candidates are the elements that the caller may want instead.
	Candidates []*Node
	// Unseen is set if the element is not in the capture: it is hidden, or gone.
	Unseen *Key
}

// Issued reports whether a number has ever been a ref in this session.
func (r *Refs) Issued(number int) bool {
	r.counter.mu.Lock()
	defer r.counter.mu.Unlock()
	return number >= 1 && number <= r.counter.last
}

// Resolve returns what a ref stands for now: an element or, for a fold, a scope.
func (r *Refs) Resolve(d *Document, number int) (Scope, *Stale) {
	m := r.byNumber[number]
	if m == nil {
		if !r.Issued(number) {
			return Scope{}, &Stale{Reason: "no snapshot has shown it"}
		}
		return Scope{}, &Stale{Reason: "it belongs to an earlier page, or to another tab"}
	}
	if m.run != nil {
		if scope, ok := d.scopeOf(*m.run); ok {
			return scope, nil
		}
		return Scope{}, &Stale{Reason: "what it folded has changed"}
	}
	n := d.Node(m.key)
	if n == nil {
		was := "[" + m.kind + "]"
		if m.twin.name != "" {
			was += " " + Quote(Shorten(m.twin.name, 60))
		}
		if m.record != nil && m.record.label != "" && m.record.label != m.twin.name {
			was += " of " + Quote(m.record.label)
		}
		return Scope{}, &Stale{Reason: was + " is gone", Candidates: d.controlsNamed(m.twin), Unseen: &m.key}
	}
	if reason := m.changedIn(d, n); reason != "" {
		others := slices.DeleteFunc(slices.Clone(d.controlsNamed(m.twin)), func(twin *Node) bool { return twin == n || !d.belongs(twin, m.record) })
		return Scope{}, &Stale{Reason: reason, Candidates: append(others, n)}
	}
	return Scope{Node: n}, nil
}

// changedIn says how a control differs from what the caller was shown, if it does.
func (m *meaning) changedIn(d *Document, n *Node) string {
	switch {
	case !m.control:
		return ""
	case m.twin.name != n.Name && (!n.Is(ticking) || withoutNumbers(m.twin.name) != withoutNumbers(n.Name)):
		return fmt.Sprintf("it said %s and now says %s", Quote(Shorten(m.twin.name, 60)), Quote(Shorten(n.Name, 60)))
	case n.Class == Control && !d.belongs(n, m.record):
		return fmt.Sprintf("it was in the row or card of %s, which now shows something else", Quote(m.record.label))
	}
	return ""
}

// misleads reports whether an element has a ref that no longer means what the caller was shown.
func (r *Refs) misleads(d *Document, n *Node) bool {
	m := r.byKey[n.Key]
	return m != nil && m.changedIn(d, n) != ""
}
