package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/coder/websocket"
)

// Endpoint is the address of a running browser. Its path, query and login may each be a token, so it prints none.
type Endpoint struct{ url url.URL }

// ParseEndpoint takes a ws, wss, http or https address, HOST:PORT, or a port of this machine.
func ParseEndpoint(address string) (Endpoint, bool) {
	address = strings.TrimSpace(address)
	if _, err := strconv.ParseUint(address, 10, 16); err == nil {
		address = "127.0.0.1:" + address
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || socketSchemes[parsed.Scheme] == "" {
		return Endpoint{}, false
	}
	return Endpoint{*parsed}, true
}

var socketSchemes = map[string]string{"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}

func (e Endpoint) String() string { return e.url.Scheme + "://" + e.url.Host }

// RefusedError is the HTTP status with which an endpoint has answered in place of a connection.
type RefusedError int

func (e RefusedError) Error() string {
	return fmt.Sprint("it answered ", int(e), " ", http.StatusText(int(e)))
}

var errNoBrowser = errors.New("what answers there is not a browser's debugging endpoint")

// Dial connects to the browser. No error holds the address.
func (e Endpoint) Dial(ctx context.Context) (conn *websocket.Conn, err error) {
	socket := e.url
	if strings.HasPrefix(socket.Scheme, "http") {
		socket, err = e.discover(ctx)
	}
	if err == nil {
		var response *http.Response
		conn, response, err = websocket.Dial(ctx, socket.String(), nil) //nolint:bodyclose // Dial closes it
		if err != nil && response != nil {
			err = RefusedError(response.StatusCode)
		}
	}
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	return conn, err
}

// discover asks an HTTP endpoint for the path of its WebSocket.
func (e Endpoint) discover(ctx context.Context) (socket url.URL, err error) {
	asked := e.url
	asked.Path, asked.RawPath = strings.TrimSuffix(strings.TrimRight(asked.Path, "/"), "/json/version")+"/json/version", ""
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, asked.String(), nil)
	if err != nil {
		return socket, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return socket, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return socket, RefusedError(response.StatusCode)
	}
	var version struct{ WebSocketDebuggerURL string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) // anything else leaves it empty
	told, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || told.Host == "" {
		return socket, errNoBrowser
	}
	// Behind a proxy or in a container a browser names its own side, and the token must go to no other host.
	socket = e.url
	socket.Scheme, socket.Path, socket.RawPath, socket.RawQuery = socketSchemes[socket.Scheme], told.Path, told.RawPath, cmp.Or(told.RawQuery, socket.RawQuery)
	return socket, nil
}
