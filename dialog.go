package pagelens

import "context"

// Dialog returns the dialog that waits for an answer, or nil. An alert never does: it is accepted and reported.
func (p *Page) Dialog() *Dialog { return p.tab().Dialog() }

// AcceptDialog says yes to the open dialog. A prompt gets the text, or keeps its own proposal if there is none.
func (p *Page) AcceptDialog(ctx context.Context, text *string, options ...Option) (*Change, error) {
	return p.answer(ctx, true, text, options)
}

// DismissDialog says no to the open dialog.
func (p *Page) DismissDialog(ctx context.Context, options ...Option) (*Change, error) {
	return p.answer(ctx, false, nil, options)
}

func (p *Page) answer(ctx context.Context, accept bool, text *string, options []Option) (*Change, error) {
	return inTurn(ctx, p, DefaultTimeout, func(ctx context.Context) (*Change, error) {
		tab := p.tab()
		dialog := tab.Dialog()
		if dialog == nil {
			return nil, &NotFoundError{What: "an open dialog", Advice: "alerts are accepted at once; a dialog drawn by the page has buttons to click"}
		}
		s := &step{action: action{verdict: "dismissed the dialog"}, page: p, options: gather(options), before: p.settled}
		if accept {
			s.verdict = "accepted the dialog"
		}
		if held := p.interrupted; held != nil {
			s.before, s.watch, s.scrolled = held.before, held.watch, held.scrolled
		} else {
			s.watch = tab.WatchLoad()
		}
		if p.interrupted = nil; text == nil {
			text = &dialog.Default
		}
		if err := tab.Answer(ctx, dialog, accept, *text); err != nil {
			return nil, err
		}
		entered, leave, err := tab.Enter(ctx)
		if err != nil {
			return s.finish(ctx, err) // the page may ask again at once
		}
		defer leave()
		return s.finish(entered, nil)
	})
}
