// Package redact keeps known secrets out of text that is shown.
package redact

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Set is the secrets of one browser. It is safe for concurrent use.
type Set struct {
	mu     sync.Mutex
	values []string
}

const (
	// shortest is the length below which a secret cannot be told from other text.
	shortest = 4
	most     = 200
)

// Add makes a secret known.
func (s *Set) Add(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if secret != "" && !slices.Contains(s.values, secret) {
		s.values = append(s.values[max(0, len(s.values)+1-most):], secret)
	}
}

// Values returns them, longest first, as one may hold another.
func (s *Set) Values() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(slices.Values(s.values), func(a, b string) int { return len(b) - len(a) })
}

// Mask replaces them in a message, also where they are written as in an address.
func (s *Set) Mask(text string) string {
	return masker(slices.DeleteFunc(s.Values(), func(secret string) bool { return len(secret) < shortest }))(text)
}

// ForPages returns what masks a page's own text, or nil if nothing need. It leaves alone a secret that may be there by
// chance: masking "Forgot password?" would make the page false, and give the secret away.
func (s *Set) ForPages() func(string) string {
	distinct := slices.DeleteFunc(s.Values(), func(secret string) bool {
		_, tail := utf8.DecodeRuneInString(secret)
		return len(secret) < 2*shortest || !strings.ContainsFunc(secret[tail:], func(r rune) bool { return !unicode.IsLower(r) })
	})
	if len(distinct) == 0 {
		return nil
	}
	return masker(distinct)
}

func masker(secrets []string) func(string) string {
	var forms []string
	for _, secret := range secrets {
		forms = append(forms, secret, url.QueryEscape(secret), url.PathEscape(secret))
	}
	forms = slices.Compact(forms)
	return func(text string) string {
		for _, form := range forms {
			text = strings.ReplaceAll(text, form, "•••")
		}
		return text
	}
}

// MaskAddress drops the login of an address, and replaces each parameter that holds a secret with "filled".
func (s *Set) MaskAddress(address string) string {
	secrets := s.Values()
	return maskParameters(address, func(_, value string) bool {
		return slices.ContainsFunc(secrets, func(secret string) bool {
			return value == secret || len(secret) >= 2*shortest && strings.Contains(value, secret)
		})
	})
}

// Tokens masks the parameters of an address whose names say that they are secret.
func Tokens(address string) string {
	return maskParameters(address, func(name, value string) bool {
		name = strings.ToLower(name)
		return value != "" && (slices.Contains([]string{"code", "sig", "sid", "pw", "otp", "pin", "cvc", "cvv"}, name) || strings.HasSuffix(name, "key") ||
			slices.ContainsFunc([]string{"token", "secret", "pass", "pwd", "auth", "session", "signature", "credential", "jwt", "csrf"}, func(word string) bool {
				return strings.Contains(name, word) && !strings.HasPrefix(name, "author") || name == "authorization"
			}))
	})
}

func maskParameters(address string, isSecret func(name, value string) bool) string {
	if scheme, rest, ok := strings.Cut(address, "://"); ok && !strings.Contains(scheme, ":") {
		host := rest[:strings.IndexAny(rest+"/", "/?#")]
		address = scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
	}
	var masked strings.Builder
	for at := strings.IndexAny(address, "?#"); at >= 0; at = strings.IndexAny(address, "?#&") {
		masked.WriteString(address[:at+1])
		address = address[at+1:]
		pair := address[:strings.IndexAny(address+"&", "#&")]
		name, value, _ := strings.Cut(pair, "=")
		if plain, err := url.QueryUnescape(value); err == nil && isSecret(name, plain) {
			masked.WriteString(name + "=filled")
			address = address[len(pair):]
		}
	}
	return masked.String() + address
}
