package daemon

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/relay"
)

const (
	largestFrame = 256 << 20
	// A daemon beats while it works.
	beat    = time.Second
	silence = relay.Silence * time.Second
)

type request struct {
	*command.Request
	Build build `json:"build"`
	// Sent is in milliseconds since 1970.
	Sent int64 `json:"sent"`
	// raw says that it has come by the relay, which can only print the reply.
	raw bool
}

// build tells one binary from another. A version alone does not, while they are being worked on.
type build struct {
	Version string `json:"version"`
	Size    int64  `json:"size"`
}

func ownBuild() build {
	b := build{Version: command.Version()}
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		b.Size = info.Size()
	}
	return b
}

var errMalformed = errors.New("the request is malformed")

func readRequest(from io.Reader) (request, error) {
	r := request{Request: &command.Request{Env: map[string]string{}}}
	kind, payload, err := readFrame(from)
	if err != nil {
		return r, err
	}
	if r.raw = kind == relay.Raw; !r.raw {
		return r, json.Unmarshal(payload, &r)
	}
	words := strings.Split(string(payload), "\x00")
	end := slices.Index(words, "")
	if end < 3 || end == len(words)-1 {
		return r, errMalformed
	}
	r.Sent, _ = strconv.ParseInt(words[0], 10, 64) // a wrong one is refused as too old
	r.Build.Size, _ = strconv.ParseInt(words[1], 10, 64)
	r.Dir, r.Args = words[2], words[end+1:len(words)-1]
	for _, variable := range words[3:end] {
		name, value, _ := strings.Cut(variable, "=")
		r.Env[name] = value
	}
	return r, nil
}

func frame(kind byte, payload []byte) net.Buffers {
	return net.Buffers{relay.Head(kind, len(payload)), payload}
}

func writeFrames(to io.Writer, frames ...net.Buffers) error {
	all := slices.Concat(frames...)
	_, err := all.WriteTo(to)
	return err
}

func readFrame(from io.Reader) (kind byte, payload []byte, err error) {
	head := relay.Head(0, 0)
	if _, err := io.ReadFull(from, head); err != nil {
		return 0, nil, err
	}
	if relay.Size(head) > largestFrame {
		return 0, nil, errMalformed
	}
	payload = make([]byte, relay.Size(head))
	if _, err := io.ReadFull(from, payload); err != nil {
		return 0, nil, err
	}
	return head[0], payload, nil
}
