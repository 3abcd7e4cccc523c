package page

import (
	"sync"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/pagelens/pagelens/internal/cdp"
)

// process is the frames that one session reaches: a tab's, or those of a frame in a process of its own.
type process struct {
	session           *cdp.Session
	root              *frame
	census            census
	interceptsChooser bool
	hangs             atomic.Bool
}

type frame struct {
	id protocol.FrameID
	// creating is held while its world is made.
	creating sync.Mutex

	// Guarded by the browser's lock.
	parent     *frame
	process    *process
	generation int // counts its documents
	world      *world
}

func (t *Tab) frame(id protocol.FrameID) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{id: id}
	}
	return t.frames[id]
}

// dropDocument forgets a frame's document.
func (f *frame) dropDocument(t *Tab) {
	if f.world != nil {
		t.goneDocs = append(t.goneDocs, f.world.document)
	}
	f.world = nil
	f.generation++
}

func (f *frame) moveTo(t *Tab, proc *process) {
	if f.process != proc {
		f.dropDocument(t)
		f.process = proc
	}
}

func (t *Tab) removeChildren(parent *frame) {
	for id, f := range t.frames {
		if f.parent == parent {
			t.removeChildren(f)
			f.dropDocument(t)
			delete(t.frames, id)
		}
	}
}

func (t *Tab) watchFrames(proc *process) {
	b, s := t.browser, proc.session
	on(b, s, page.FrameAttached, func(e page.EventFrameAttached) {
		f := t.frame(e.FrameID)
		if f.parent = t.frame(e.ParentFrameID); f != proc.root {
			f.moveTo(t, proc)
		}
	})
	on(b, s, page.FrameDetached, func(e page.EventFrameDetached) {
		// A frame that is swapped lives on in another process.
		if f := t.frames[e.FrameID]; f != nil && f != t.main && e.Reason == page.FrameDetachedReasonRemove {
			t.removeChildren(f)
			f.dropDocument(t)
			delete(t.frames, e.FrameID)
		}
	})
	on(b, s, page.FrameNavigated, func(e page.EventFrameNavigated) {
		f := t.frame(e.Frame.ID)
		t.space.noteOrigin(e.Frame.SecurityOrigin)
		t.removeChildren(f)
		f.moveTo(t, proc)
		f.dropDocument(t)
		if f == t.main {
			t.commit(e.Frame)
		}
	})
	if proc.root == t.main {
		t.watchLoading(s)
	}
}

// catchUp adds the frames that were there before the session's events began.
func (t *Tab) catchUp(proc *process, tree *page.FrameTree) {
	t.space.noteOrigin(tree.Frame.SecurityOrigin)
	for _, child := range tree.ChildFrames {
		if f := t.frame(child.Frame.ID); f.process == nil {
			f.parent, f.process = t.frame(tree.Frame.ID), proc
		}
		t.catchUp(proc, child)
	}
}

// framesWhere returns the frames that have a session and pass a test.
func (t *Tab) framesWhere(test func(*frame) bool) (found []*frame) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	for _, f := range t.frames {
		if f.process != nil && test(f) {
			found = append(found, f)
		}
	}
	return found
}

// TakeGoneDocuments returns the documents that have ended since the last call.
func (t *Tab) TakeGoneDocuments() (gone []int32) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	gone, t.goneDocs = t.goneDocs, nil
	return gone
}
