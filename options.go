package pagelens

import (
	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

type options struct {
	snapshot.Options
	within                                   *Target
	stamp, quiet, terse, styles, marks, full bool
	progress                                 func(rows int)
}

// Option changes what a view, or an action's reply, shows.
type Option func(*options)

func gather(list []Option) *options {
	o := &options{}
	for _, option := range list {
		option(o)
	}
	return o
}

func (o *options) capture() page.CaptureOptions { return page.CaptureOptions{URLs: o.URLs} }

// limit is the most tokens that a reply may have.
func (o *options) limit() int {
	if o.Budget > 0 {
		return o.Budget
	}
	return snapshot.DefaultBudget
}

// Budget uses up to so many tokens, by the count of o200k_base, for what is most salient.
func Budget(tokens int) Option { return func(o *options) { o.Budget = tokens } }

// All shows everything, with no budget and no folds.
func All() Option { return func(o *options) { o.All = true } }

// Interactive shows only controls, and the headings, alerts and field errors needed to use them.
func Interactive() Option { return func(o *options) { o.Interactive = true } }

// URLs adds the targets of links.
func URLs() Option { return func(o *options) { o.URLs = true } }

// Positions adds the middle of each item, in the viewport.
func Positions() Option { return func(o *options) { o.Positions = true } }

// Stamp writes each ref into the page, as the attribute data-pagelens-ref.
func Stamp() Option { return func(o *options) { o.stamp = true } }

// Within limits a view to one element, or opens a fold. For [Page.Scroll] it names the pane.
func Within(target Target) Option { return func(o *options) { o.within = &target } }

// Styles adds boxes and computed styles to SiFR.
func Styles() Option { return func(o *options) { o.styles = true } }

// Marks draws the refs of the controls on a screenshot.
func Marks() Option { return func(o *options) { o.marks = true } }

// FullPage takes a screenshot of the whole page, and not just of the viewport.
func FullPage() Option { return func(o *options) { o.full = true } }

// Progress is told how many rows [Page.Table] has collected, as it scrolls.
func Progress(report func(rows int)) Option { return func(o *options) { o.progress = report } }

// Quiet leaves what changed out of an action's reply. [Page.Diff] tells it later.
func Quiet() Option { return func(o *options) { o.quiet = true } }

// Terse is [Quiet] for one of many steps. If the step has done just what it was told, its verdict has only the
// target's ref, and the path of a page that it led to.
func Terse() Option { return func(o *options) { o.quiet, o.terse = true, true } }
