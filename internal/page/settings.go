package page

import (
	"net/url"
	"slices"
	"strings"
)

// Settings say how the tabs of a connection behave.
type Settings struct {
	// Downloads is the folder for them.
	Downloads string
	// Headed says that a person may use the browser's windows too.
	Headed bool
	// Guest says that the browser is someone else's, so that only the tabs opened or chosen here are touched.
	Guest bool
	// Remote says that it may have none of this machine's files.
	Remote bool

	UserAgent         string
	IgnoreHTTPSErrors bool
	Hosts             Hosts
	// Proxy and Logins are addresses that may have a user and a password.
	Proxy  *url.URL
	Logins []*url.URL
}

// Hosts are those that pages may reach, by name or as "*.example.com". With none, all are allowed.
type Hosts []string

// Allow reports whether an address may be asked for.
func (h Hosts) Allow(address string) bool {
	scheme, rest, _ := strings.Cut(address, ":")
	if len(h) == 0 || !slices.Contains([]string{"http", "https", "ws", "wss"}, strings.ToLower(scheme)) {
		return true
	}
	rest = strings.TrimLeft(rest, `/\`)
	parsed, err := url.Parse("//" + rest[:strings.IndexAny(rest+"/", `/\?#`)])
	if err != nil {
		return false
	}
	host := strings.ToLower(parsed.Hostname())
	return slices.ContainsFunc(h, func(allowed string) bool {
		return host == allowed || allowed[0] == '*' && strings.HasSuffix(host, allowed[1:])
	})
}

// deadEnd is a proxy that nothing can be: no such name exists, and none could have its certificate.
const deadEnd = "blocked.invalid:1"

// proxyRules returns the browser's proxy and what bypasses it. Interception does not see WebSockets, nor the
// connections made ahead of a request, so hosts that are not allowed are sent to a dead end.
func (s *Settings) proxyRules() (server, bypass string) {
	const loopbackToo = "<-loopback>"
	if s.Proxy != nil {
		server = s.Proxy.Scheme + "://" + s.Proxy.Host
		if len(s.Hosts) > 0 {
			// No rule picks a proxy by host. Requests are intercepted, and WebSockets take the SOCKS one.
			server = "http=" + server + ";https=" + server + ";socks=" + deadEnd
		}
		return server, loopbackToo
	}
	if len(s.Hosts) == 0 {
		return "", ""
	}
	rules := []string{loopbackToo}
	for _, host := range s.Hosts {
		if strings.Contains(host, ":") {
			host = "[" + host + "]"
		}
		rules = append(rules, host)
	}
	return "https://" + deadEnd, strings.Join(rules, ";")
}

// Flags is the part of the settings that a browser takes at its start, and so applies to its workers too.
func (s *Settings) Flags() (flags []string) {
	if server, bypass := s.proxyRules(); server != "" {
		flags = append(flags, "--proxy-server="+server, "--proxy-bypass-list="+bypass)
	}
	if len(s.Hosts) > 0 {
		// A name that is looked up is a message too, and WebRTC goes around a proxy.
		resolved := slices.Clone(s.Hosts)
		if s.Proxy != nil {
			resolved = Hosts{s.Proxy.Hostname()}
		}
		flags = append(flags, "--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE "+strings.Join(resolved, ", EXCLUDE "),
			"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp")
	}
	if s.UserAgent != "" {
		flags = append(flags, "--user-agent="+s.UserAgent)
	}
	if s.IgnoreHTTPSErrors {
		flags = append(flags, "--ignore-certificate-errors")
	}
	return flags
}
