package command

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pagelens/pagelens"
)

// Globals are the flags of every command.
type Globals struct {
	SessionName string   `flag:"session" value:"NAME" setting:"" help:"the session to use (default \"default\")"`
	JSON        bool     `flag:"json" setting:"" help:"reply with one line of JSON"`
	Timeout     Duration `flag:"timeout" value:"TIME" setting:"" help:"the deadline, such as 5s or 500 (default 10s; 30s to load a page)"`
	Help        bool     `flag:"help" short:"h" help:"show help"`
	Launch
}

// Duration is a time on the command line, where a bare number is milliseconds.
type Duration int64

// Set implements pflag.Value.
func (d *Duration) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "ms"
	}
	parsed, err := time.ParseDuration(strings.ToLower(text))
	if err != nil || parsed <= 0 {
		return errors.New("it must be a time such as 500, 5s or 2m")
	}
	*d = Duration(parsed)
	return nil
}

func (d *Duration) String() string { return time.Duration(*d).String() }

// Type implements pflag.Value.
func (*Duration) Type() string { return "duration" }

// Narrowing are the flags that narrow a target.
type Narrowing struct {
	Role string `flag:"role" value:"ROLE" help:"only elements of this role, such as button"`
	In   string `flag:"in" value:"TARGET" help:"only elements in this row, card or element"`
	Nth  int    `flag:"nth" value:"N" help:"the Nth of several matches, from 1"`
}

// narrow reads a target and applies the flags to it. With no text it is anything that they allow.
func (n Narrowing) narrow(text string) (target pagelens.Target, err error) {
	if target = pagelens.Name(""); text != "" || n.Role == "" {
		if target, err = pagelens.ParseTarget(text); err != nil {
			return target, err
		}
	}
	if n.In != "" {
		around, err := pagelens.ParseTarget(n.In)
		if err != nil {
			return target, err
		}
		target = target.Inside(around)
	}
	return target.Role(n.Role).Nth(n.Nth), nil
}

// Sizing are the flags that say how much a reply shows.
type Sizing struct {
	Budget int  `flag:"budget" value:"N" setting:"" help:"use up to N tokens"`
	All    bool `flag:"all" help:"no budget and no folds"`
}

func (s Sizing) options() []pagelens.Option {
	if s.All {
		return []pagelens.Option{pagelens.All()}
	}
	return []pagelens.Option{pagelens.Budget(s.Budget)}
}

// Replying are the flags of an action's reply.
type Replying struct {
	Sizing
	Quiet       bool `flag:"quiet" short:"q" help:"leave out what changed"`
	Interactive bool `flag:"interactive" short:"i" help:"only controls, and what is needed to use them"`
	URLs        bool `flag:"urls" help:"add the targets of links"`
}

func (r Replying) options(c *Call) []pagelens.Option {
	return when(r.Sizing.options(), map[*bool]pagelens.Option{
		new(r.Quiet || c.batched): pagelens.Quiet(), &r.Interactive: pagelens.Interactive(), &r.URLs: pagelens.URLs(),
	})
}

// when adds the options whose flags are set.
func when[O any](options []O, flagged map[*bool]O) []O {
	for set, option := range flagged {
		if *set {
			options = append(options, option)
		}
	}
	return options
}

func oneOf(what, given string, choices ...string) (string, error) {
	for _, choice := range choices {
		if strings.EqualFold(given, choice) {
			return choice, nil
		}
	}
	return "", usage(fmt.Sprintf("%q is not %s", given, what), "use one of: "+strings.Join(choices, ", "))
}
