package pagelens

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// stateVersion is that of the files that are written. Playwright's have none, and it ignores ours.
const stateVersion = 1

// State is a browser's sign-ins. As JSON it is Playwright's storage state.
type State struct {
	Version int           `json:"version,omitzero"`
	Cookies []Cookie      `json:"cookies"`
	Origins []OriginState `json:"origins"`
}

// OriginState is what one origin has stored.
type OriginState struct {
	Origin       string       `json:"origin"`
	LocalStorage []StoredItem `json:"localStorage"`
	// IndexedDB is in Playwright's files on request. It is neither saved nor loaded here.
	IndexedDB []json.RawMessage `json:"indexedDB,omitzero"`
}

// StoredItem is an item of local storage.
type StoredItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// ParseState reads a state file. No error quotes it, as it holds secrets.
func ParseState(data []byte) (*State, error) {
	var s State
	err := json.Unmarshal(data, &s)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, damagedState(fmt.Sprintf("it is not JSON from byte %d on, or is cut off", syntax.Offset))
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, damagedState(cmp.Or(wrong.Field, "the whole") + " has the wrong type")
	}
	if s.Version > stateVersion {
		return nil, &UsageError{fmt.Sprint("the state is of version ", s.Version), "upgrade pagelens"}
	}
	if err != nil || s.Cookies == nil && s.Origins == nil {
		return nil, damagedState("it has neither cookies nor origins")
	}
	return &s, s.check()
}

func damagedState(why string) error {
	return &UsageError{"the state is damaged: " + why, "nothing was loaded; sign in again, and write a new file with `state save FILE`"}
}

func (s *State) check() error {
	for index, cookie := range s.Cookies {
		if _, err := cookie.param(); err != nil {
			return damagedState(fmt.Sprintf("cookie %d %v", index+1, err))
		}
	}
	for index, stored := range s.Origins {
		if address, err := url.Parse(stored.Origin); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return damagedState(fmt.Sprintf("origin %d is not an http or https one", index+1))
		}
	}
	return nil
}

// State returns the cookies, and the local storage of the origins that its tabs have shown or that were loaded.
// Of a browser that is someone's own, it takes the cookies of those origins alone.
func (b *Browser) State(ctx context.Context) (*State, error) {
	ctx, cancel := withDeadline(ctx, LoadTimeout)
	defer cancel()
	cookies, err := b.Cookies(ctx)
	if err != nil {
		return nil, err
	}
	s := &State{stateVersion, cookies, []OriginState{}}
	return s, b.withStores(ctx, func(stores *page.Stores) error {
		for _, origin := range b.space.Origins() {
			items, err := stores.Swap(ctx, origin, nil)
			if err != nil {
				return err
			}
			stored := OriginState{Origin: origin}
			for _, name := range slices.Sorted(maps.Keys(items)) {
				stored.LocalStorage = append(stored.LocalStorage, StoredItem{name, *items[name]})
			}
			if len(items) > 0 {
				s.Origins = append(s.Origins, stored)
			}
		}
		return nil
	})
}

// LoadState adds a state to what the browser has. If it fails, the browser keeps what it had. A page that is
// open may need a reload to notice.
func (b *Browser) LoadState(ctx context.Context, s *State) error {
	ctx, cancel := withDeadline(ctx, LoadTimeout)
	defer cancel()
	if err := s.check(); err != nil {
		return err
	}
	return b.withStores(ctx, func(stores *page.Stores) (err error) {
		for _, stored := range s.Origins {
			address, _ := url.Parse(stored.Origin) // it has been checked
			origin, items := page.Origin(address), map[string]*string{}
			if !b.tabs.Hosts.Allow(origin) {
				continue
			}
			for _, item := range stored.LocalStorage {
				items[item.Name] = &item.Value
			}
			before, failure := stores.Swap(ctx, origin, items)
			if thrown, ok := errors.AsType[*page.ScriptError](failure); ok {
				return damagedState(fmt.Sprintf("the browser refuses the storage of %s (%s)", snapshot.BareURL(origin), thrown.Class))
			} else if failure != nil {
				return failure
			}
			defer func() {
				if err != nil {
					for name := range items {
						items[name] = before[name]
					}
					ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
					defer cancel()
					_, _ = stores.Swap(ctx, origin, items) // the first failure is the one to tell
				}
			}()
		}
		err = b.setCookies(ctx, s.Cookies)
		if _, refused := errors.AsType[*cdp.Error](err); refused {
			return damagedState("the browser refuses one of its cookies")
		}
		return err
	})
}

func (b *Browser) withStores(ctx context.Context, use func(*page.Stores) error) error {
	stores, err := b.space.OpenStores(ctx)
	if err == nil {
		err = use(stores)
	}
	if stores != nil {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		err = cmp.Or(err, stores.Close(closing))
	}
	return explain(err)
}
