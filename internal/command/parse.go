package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"github.com/pagelens/pagelens"
)

// Table is a list of commands.
type Table []*Command

func (t Table) find(name string) *Command {
	if at := slices.IndexFunc(t, func(c *Command) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
		return t[at]
	}
	return nil
}

// parameter is a positional argument.
type parameter struct {
	// name is as help shows it, and field as a tool takes it.
	name, field    string
	optional, text bool
	value          reflect.Value
}

// syntax is the flags and parameters of a command, bound to the structs that they fill.
type syntax struct {
	flags      *pflag.FlagSet
	parameters []parameter
}

func newSyntax(structs ...any) *syntax {
	s := &syntax{flags: pflag.NewFlagSet("", pflag.ContinueOnError)}
	s.flags.SortFlags = false
	for _, bound := range structs {
		s.bind(reflect.ValueOf(bound).Elem())
	}
	return s
}

func (s *syntax) bind(bound reflect.Value) {
	for index := range bound.NumField() {
		field, value := bound.Type().Field(index), bound.Field(index)
		tag := field.Tag
		if name, ok := tag.Lookup("arg"); ok {
			_, text := tag.Lookup("text")
			s.parameters = append(s.parameters, parameter{name, strings.ToLower(field.Name), strings.HasPrefix(name, "["), text, value})
		} else if field.Anonymous {
			s.bind(value)
		} else if name, ok := tag.Lookup("flag"); ok && s.flags.Lookup(name) == nil {
			short, help := tag.Get("short"), tag.Get("help")
			switch into := value.Addr().Interface().(type) {
			case pflag.Value:
				s.flags.VarP(into, name, short, help)
			case *bool:
				s.flags.BoolVarP(into, name, short, *into, help)
			case *int:
				s.flags.IntVarP(into, name, short, *into, help)
			case *string:
				s.flags.StringVarP(into, name, short, *into, help)
			case *[]string:
				s.flags.StringArrayVarP(into, name, short, *into, help)
			}
			annotations := map[string][]string{"value": {tag.Get("value")}}
			if _, ok := tag.Lookup("setting"); ok {
				annotations["variable"] = []string{"PAGELENS_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))}
			}
			s.flags.Lookup(name).Annotations = annotations
		}
	}
}

// lookup returns the flag that a word is, and how many words it takes up.
func (s *syntax) lookup(word string) (flag *pflag.Flag, words int) {
	name, _, hasValue := strings.Cut(word, "=")
	name = unaliasFlag(name)
	if long, ok := strings.CutPrefix(name, "--"); ok {
		flag = s.flags.Lookup(long)
	} else if len(name) == 2 && name[0] == '-' {
		flag = s.flags.ShorthandLookup(name[1:])
	}
	if flag == nil || hasValue || flag.NoOptDefVal != "" {
		return flag, 1
	}
	return flag, 2
}

func looksLikeFlag(word string) bool {
	name := strings.TrimLeft(word, "-")
	return name != word && name != "" && (name[0] < '0' || name[0] > '9') && name[0] != '.' && !strings.Contains(word, " ")
}

// globalSyntax is only for looking flags up.
var globalSyntax = sync.OnceValue(func() *syntax { return newSyntax(&Globals{}) })

// commandIn returns the index of the command's name among the words, or -1.
func (t Table) commandIn(words []string) int {
	known, all := globalSyntax(), false
	for at := 0; at < len(words); {
		if !strings.HasPrefix(words[at], "-") {
			return at
		}
		flag, size := known.lookup(words[at])
		if flag == nil && !all {
			// Any command's flag may stand before it.
			known = newSyntax(&Globals{})
			for _, command := range t {
				known.bind(reflect.ValueOf(command.newArgs()).Elem())
			}
			all = true
			continue
		}
		if flag == nil {
			return at // reported as the unknown flag that it is
		}
		at += size
	}
	return -1
}

// Parse reads a command line. The call is never nil, so that even an error can be given as JSON.
func (t Table) Parse(request *Request) (*Call, error) {
	call := &Call{Request: request, Table: t, given: map[string]bool{}, Progress: func(string) {}}
	err := t.parse(call)
	if err != nil {
		call.JSON = call.JSON || slices.Contains(request.Args, "--json")
	}
	return call, err
}

// Split cuts a command line into words, as a shell does.
func Split(line string) ([]string, error) {
	words, err := shellquote.Split(line)
	if err != nil {
		return nil, usage(strings.ToLower(err.Error()), `quote as in a shell: fill Name "O'Brien"`)
	}
	if len(words) > 1 && words[0] == "pagelens" {
		words = words[1:]
	}
	return words, nil
}

// RunSafely turns a panic into an error, for a process that must keep its browser.
func (c *Call) RunSafely(ctx context.Context) (result Result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(os.Stderr, "%v\n%s", fault, debug.Stack())
			err = fmt.Errorf("a fault in pagelens: %v", fault)
		}
	}()
	return c.Run(ctx)
}

// Step reads a command that runs on behalf of this call: in its session, and from its global flags and its access.
func (c *Call) Step(words []string) (*Call, error) {
	request := &Request{Args: words, Dir: c.Dir, Env: c.Env, Getenv: c.Getenv}
	step := &Call{Request: request, Globals: c.Globals, Table: c.Table, Access: c.Access, Session: c.Session, Progress: c.Progress, given: maps.Clone(c.given)}
	delete(step.given, "budget")
	if err := c.Table.parse(step); err != nil {
		return step, err
	}
	if step.SessionName != c.SessionName {
		return step, usage("a step cannot name another session", "leave out --session")
	}
	if c.Access != nil && !reflect.DeepEqual(step.Launch, c.Launch) {
		return step, &pagelens.DeniedError{Reason: "only the user may set launch flags", Advice: "leave them out, or ask the user to start pagelens with them"}
	}
	return step, nil
}

const sessionCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

func (t Table) parse(call *Call) error {
	words, name := slices.Clone(call.Args), "help"
	if at := t.commandIn(words); at >= 0 {
		own := unalias(words[at:])
		name, words = own[0], append(words[:at:at], own[1:]...)
	}
	if name == "--version" || name == "-v" {
		name = "version"
	} else if looksLikeFlag(name) {
		return globalSyntax().unknownFlag(name, "pagelens", "help")
	}
	if call.Command = t.find(name); call.Command == nil {
		return t.unknownCommand(name)
	}
	call.args = call.Command.newArgs()
	s := newSyntax(&call.Globals, call.args)
	values, err := s.setFlags(words, call)
	if err != nil {
		return err
	}
	if call.Help && name != "help" {
		call.Command, call.args = t.find("help"), &helpArgs{Command: name}
		return nil
	}
	if err := s.setFromEnvironment(call); err != nil {
		return err
	}
	if err := s.setParameters(values, call.Command); err != nil {
		return err
	}
	call.SessionName = cmp.Or(call.SessionName, "default")
	if len(call.SessionName) > 64 || strings.Trim(call.SessionName, sessionCharacters) != "" {
		return usage("that is not a session name", "use up to 64 letters, digits, - and _")
	}
	if err := call.permit(); err != nil {
		return err
	}
	if checked, ok := call.args.(interface{ Check(*Call) error }); ok {
		return checked.Check(call)
	}
	return nil
}

// setFlags sets the flags among the words, and returns the others.
func (s *syntax) setFlags(words []string, call *Call) (values []string, err error) {
	for at := 0; at < len(words); {
		word := words[at]
		if word == "--" {
			return append(values, words[at+1:]...), nil
		}
		flag, size := s.lookup(word)
		if flag == nil {
			isText := len(s.parameters) > 0 && s.parameters[min(len(values), len(s.parameters)-1)].text
			if at++; !looksLikeFlag(word) || isText && len(values) < len(s.parameters) {
				values = append(values, word)
			} else if unaliasFlag(word) != "" {
				return nil, s.unknownFlag(word, call.Command.Name, "help "+call.Command.Name)
			}
			continue
		}
		if at+size > len(words) {
			return nil, usage(word+" needs a value", fmt.Sprintf("write %s %s", word, flag.Annotations["value"][0]))
		}
		value := flag.NoOptDefVal
		if _, inline, ok := strings.Cut(word, "="); ok {
			value = inline
		} else if size == 2 {
			value = words[at+1]
		}
		if err := set(flag, "--"+flag.Name, value); err != nil {
			return nil, err
		}
		call.given[flag.Name], at = true, at+size
	}
	return values, nil
}

func set(flag *pflag.Flag, source, value string) error {
	err := flag.Value.Set(value)
	if number, _ := strconv.Atoi(value); flag.Value.Type() == "int" && (err != nil || number < 1) {
		err = errors.New("it must be a whole number from 1")
	} else if err != nil && flag.Value.Type() == "bool" {
		err = errors.New("it must be true or false")
	}
	if err != nil {
		return usage(fmt.Sprintf("%q is not a value for %s", value, source), err.Error())
	}
	return nil
}

func (s *syntax) setFromEnvironment(call *Call) (err error) {
	s.flags.VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations["variable"] {
			values := []string{strings.TrimSpace(call.Env[variable])}
			if values[0] == "" || call.given[flag.Name] {
				return
			}
			if flag.Value.Type() == "stringArray" {
				values = strings.Fields(values[0])
			}
			for _, value := range values {
				err = cmp.Or(err, set(flag, variable, value))
			}
			call.given[flag.Name] = true
		}
	})
	return err
}

// setParameters names no value in its errors, as one may be a password.
func (s *syntax) setParameters(values []string, command *Command) error {
	for _, p := range s.parameters {
		switch {
		case len(values) == 0 && !p.optional:
			return usage(fmt.Sprintf("%s needs %s", command.Name, strings.TrimSuffix(p.name, "...")), "usage: pagelens "+command.Usage())
		case len(values) == 0:
		case p.value.Kind() == reflect.Slice:
			p.value.Set(reflect.ValueOf(values))
			values = nil
		case p.value.Kind() == reflect.Pointer:
			p.value.Set(reflect.ValueOf(&values[0]))
			values = values[1:]
		default:
			p.value.SetString(values[0])
			values = values[1:]
		}
	}
	if len(values) > 0 {
		return usage("too many arguments for "+command.Name, "quote a value that has spaces; usage: pagelens "+command.Usage())
	}
	return nil
}

func nearest(word string, choices []string) (best string) {
	least := max(2, len(word)/3+1)
	for _, choice := range choices {
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), choice); distance <= least && distance < len(word) && (best == "" || distance < least) {
			best, least = choice, distance
		}
	}
	return best
}

func (t Table) unknownCommand(name string) error {
	var names []string
	for _, command := range t {
		names = append(names, command.Name)
	}
	advice := "`pagelens help` lists the commands"
	if near := nearest(name, names); near != "" {
		advice = fmt.Sprintf("did you mean `%s`? %s", near, advice)
	}
	return usage(fmt.Sprintf("unknown command %q", name), advice)
}

func (s *syntax) flagNames() (names []string) {
	s.flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

func (s *syntax) unknownFlag(word, owner, help string) error {
	name, _, _ := strings.Cut(word, "=")
	advice := fmt.Sprintf("`pagelens %s` lists its flags", help)
	if near := nearest(strings.TrimLeft(name, "-"), s.flagNames()); near != "" {
		advice = fmt.Sprintf("did you mean --%s? %s", near, advice)
	}
	return usage(fmt.Sprintf("%s has no flag %s", owner, name), advice)
}
