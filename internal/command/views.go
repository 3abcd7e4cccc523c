package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pagelens/pagelens"
)

// Scoping is the arguments of a view of the page, or of one element.
type Scoping struct {
	Target string `arg:"[TARGET]"`
	Narrowing
	scope []pagelens.Option
}

func (s *Scoping) Check(*Call) error {
	if s.Target == "" && s.Narrowing == (Narrowing{}) {
		return nil
	}
	target, err := s.narrow(s.Target)
	s.scope = []pagelens.Option{pagelens.Within(target)}
	return err
}

type snapshotArgs struct {
	Scoping
	Sizing
	Interactive bool   `flag:"interactive" short:"i" help:"only controls, and the headings, alerts and field errors needed to use them"`
	Diff        bool   `flag:"diff" help:"only what has changed since the last view"`
	URLs        bool   `flag:"urls" help:"add the targets of links"`
	Positions   bool   `flag:"positions" help:"add the middle of each item, in the viewport"`
	Stamp       bool   `flag:"stamp" help:"write each ref into the page as data-pagelens-ref"`
	Format      string `flag:"format" value:"tree|list|sifr" help:"the tree (the default), a flat list of controls, or semantic JSON"`
	Styles      bool   `flag:"styles" help:"add boxes and computed styles to SiFR"`
}

func (a *snapshotArgs) Check(c *Call) (err error) {
	if a.Format, err = oneOf("a format of snapshot", cmp.Or(a.Format, "tree"), "tree", "list", "sifr"); err != nil {
		return err
	}
	switch {
	case a.Styles && a.Format != "sifr":
		return usage("--styles is for SiFR", "add --format sifr, or use `inspect TARGET`")
	case a.Diff && a.Format != "tree":
		return usage("--diff is for the tree", "leave out --format")
	case a.Format == "sifr" && (a.Interactive || a.Positions || a.Stamp):
		return usage("SiFR does not take -i, --positions or --stamp", "--styles adds boxes, and each element has a selector")
	}
	return a.Scoping.Check(c)
}

type viewData struct {
	Title  string           `json:"title"`
	URL    string           `json:"url"`
	Status int              `json:"status,omitzero"`
	Nodes  []*pagelens.Item `json:"nodes"`
}

func dataOf(view *pagelens.Snapshot) *viewData {
	return &viewData{view.Title, view.URL, view.Status, view.Items()}
}

func snapshot(ctx context.Context, _ *Call, args *snapshotArgs, page *pagelens.Page) (Result, error) {
	options := when(append(args.options(), args.scope...), map[*bool]pagelens.Option{
		&args.Interactive: pagelens.Interactive(), &args.URLs: pagelens.URLs(), &args.Positions: pagelens.Positions(), &args.Stamp: pagelens.Stamp(),
		&args.Styles: pagelens.Styles(),
	})
	take := page.Snapshot
	switch {
	case args.Diff:
		take = page.Diff
	case args.Format == "list":
		take = page.List
	case args.Format == "sifr":
		document, err := page.SiFR(ctx, options...)
		if err != nil {
			return Result{}, err
		}
		return result(document.Text, json.RawMessage(document.Text)), nil
	}
	view, err := take(ctx, options...)
	if err != nil {
		return Result{}, err
	}
	return Result{Text: view.Text, Data: func() any { return dataOf(view) }}, nil
}

type findArgs struct {
	Text string `arg:"[TEXT]"`
	Narrowing
	Sizing
	URLs bool `flag:"urls" help:"add the targets of links"`
}

func (a *findArgs) Check(*Call) error {
	if a.Text == "" && a.Role == "" {
		return usage("find needs a text or a role", "write `find lamp`, or `find --role button`")
	}
	return nil
}

func find(ctx context.Context, _ *Call, args *findArgs, page *pagelens.Page) (Result, error) {
	target, err := args.narrow(args.Text)
	if err != nil {
		return Result{}, err
	}
	found, err := page.Find(ctx, target, when(args.options(), map[*bool]pagelens.Option{&args.URLs: pagelens.URLs()})...)
	if err != nil {
		return Result{}, err
	}
	return result(found.Text, found), nil
}

type readArgs struct {
	Scoping
	Sizing
}

func read(ctx context.Context, _ *Call, args *readArgs, page *pagelens.Page) (Result, error) {
	reading, err := page.Read(ctx, append(args.options(), args.scope...)...)
	if err != nil {
		return Result{}, err
	}
	return result(reading.Markdown, reading), nil
}

type tableArgs struct {
	Scoping
	Format string `flag:"format" value:"csv|json" help:"CSV (the default), or a JSON array of rows"`
	All    bool   `flag:"all" help:"scroll through a virtual or endless list, for up to a minute or --timeout"`
	URLs   bool   `flag:"urls" help:"add columns with the targets of links"`
}

func (a *tableArgs) Check(c *Call) (err error) {
	if a.Format, err = oneOf("a format of table", cmp.Or(a.Format, "csv"), "csv", "json"); err != nil {
		return err
	}
	if a.All && c.Timeout == 0 {
		c.Timeout = Duration(pagelens.CollectTimeout)
	}
	return a.Scoping.Check(c)
}

func table(ctx context.Context, c *Call, args *tableArgs, page *pagelens.Page) (Result, error) {
	progress := pagelens.Progress(func(rows int) { c.Progress(fmt.Sprint(rows, " rows so far")) })
	rows, err := page.Table(ctx, when(append(args.scope, progress), map[*bool]pagelens.Option{&args.All: pagelens.All(), &args.URLs: pagelens.URLs()})...)
	if err != nil {
		return Result{}, err
	}
	r := result(rows.CSV(), rows)
	if args.Format == "json" {
		lines := make([]string, len(rows.Rows))
		for index, row := range rows.Rows {
			line, err := encode(row)
			if err != nil {
				return Result{}, err
			}
			lines[index] = string(line)
		}
		r.Text = "[" + strings.Join(lines, ",\n ") + "]"
	}
	if rows.Partial != "" {
		r.Note = fmt.Sprintf("Partial, with %d rows: %s", len(rows.Rows)-rows.HeaderRows, rows.Partial)
	}
	return r, nil
}

type inspectArgs struct {
	Target string `arg:"TARGET"`
	Narrowing
}

func inspect(ctx context.Context, _ *Call, args *inspectArgs, page *pagelens.Page) (Result, error) {
	target, err := args.narrow(args.Target)
	if err != nil {
		return Result{}, err
	}
	inspection, err := page.Inspect(ctx, target)
	if err != nil {
		return Result{}, err
	}
	return result(inspection.String(), inspection), nil
}

type schemaArgs struct {
	Format string `arg:"sifr"`
}

func schema(_ context.Context, _ *Call, args *schemaArgs) (Result, error) {
	if _, err := oneOf("a format with a schema", args.Format, "sifr"); err != nil {
		return Result{}, err
	}
	return result(strings.TrimSpace(string(pagelens.SiFRSchema())), pagelens.SiFRSchema()), nil
}
