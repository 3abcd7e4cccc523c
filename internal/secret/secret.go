// Package secret stands placeholders in for values that a model, a flow and a reply must not hold.
package secret

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Placeholder is what stands for the secret of this name.
func Placeholder(name string) string { return "{{" + name + "}}" }

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ ?[A-Za-z_]\w* ?\}\}`) })

// IsName reports whether a secret can have this name.
func IsName(name string) bool {
	return !strings.Contains(name, " ") && placeholder().FindString(Placeholder(name)) == Placeholder(name)
}

// Replace rewrites each {{NAME}} of a text.
func Replace(text string, with func(name, written string) string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return placeholder().ReplaceAllStringFunc(text, func(written string) string { return with(strings.Trim(written, "{ }"), written) })
}

// Grant is the secrets of one task, by name, and the sites where they may be typed.
type Grant struct {
	Values map[string]string
	Sites  []string
}

// Expand puts the values in. It also returns the name of a secret that it has used, and of one that it lacks.
// Only a name in capitals is missed, as {{name}} may be the text of a template.
func (g *Grant) Expand(text string) (expanded, used, missing string) {
	expanded = Replace(text, func(name, written string) string {
		if value, ok := g.Values[name]; ok {
			used = name
			return value
		}
		for known, value := range g.Values {
			if strings.EqualFold(known, name) {
				used = known
				return value
			}
		}
		if name == strings.ToUpper(name) {
			missing = name
		}
		return written
	})
	return expanded, used, missing
}

// Site is the origin of an address, or "" if it has none. All local files are one site.
func Site(address string) string {
	scheme, rest, _ := strings.Cut(strings.ToLower(address), "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end] // a browser takes more in a path than Go does
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	switch {
	case err != nil:
	case scheme == "file":
		return "file://"
	case scheme == "http" && parsed.Host != "":
		return "http://" + strings.TrimSuffix(parsed.Host, ":80")
	case scheme == "https" && parsed.Host != "":
		return "https://" + strings.TrimSuffix(parsed.Host, ":443")
	}
	return ""
}

// Allows reports whether a document at this address may be given a secret. A site may have moved to HTTPS.
func (g *Grant) Allows(address string) bool {
	site := Site(address)
	return site != "" && slices.ContainsFunc(g.Sites, func(allowed string) bool {
		allowed = Site(allowed)
		return site == allowed || site == strings.Replace(allowed, "http:", "https:", 1)
	})
}

type grantKey struct{}

// With makes the actions under a context type secrets in place of their placeholders.
func With(ctx context.Context, grant *Grant) context.Context {
	return context.WithValue(ctx, grantKey{}, grant)
}

// From returns the grant of a context, or nil.
func From(ctx context.Context) *Grant {
	grant, _ := ctx.Value(grantKey{}).(*Grant)
	return grant
}
