package secret

import (
	"net/url"
	"slices"
	"strings"
)

// MaskTokens drops the login, and masks the parameters of an address whose names say that they are secret.
func MaskTokens(address string) string {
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
