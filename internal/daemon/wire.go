package daemon

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/pagelens/pagelens/internal/command"
)

// A connection carries one request and its reply, as frames: a kind, a length, and that many bytes.
// A reply can be megabytes of text, which JSON would have to escape and unescape.
const (
	frameRequest  = 'r'
	frameBeat     = 'b' // the daemon is alive
	frameRefused  = 'n' // the request was not run, and may be sent again
	frameProgress = 'p'
	frameStdout   = 'o'
	frameStderr   = 'e'
	frameExit     = 'x' // the exit code
	frameLast     = 'z' // likewise, from a daemon that now ends
)

const largestFrame = 256 << 20

// A daemon beats while it works. One that is silent for long hangs.
const (
	beat    = time.Second
	silence = 6 * time.Second
)

type request struct {
	*command.Request
	Build string `json:"build"`
	// Sent is in milliseconds since 1970.
	Sent int64 `json:"sent"`
}

// build tells one binary from another. A version alone does not, while they are being worked on.
func build() string {
	program, _ := os.Executable()
	if info, err := os.Stat(program); err == nil {
		return fmt.Sprintf("%s (%d bytes)", command.Version(), info.Size())
	}
	return command.Version()
}

// isUnread reports whether the other side has closed a connection with the request still unread.
func isUnread(err error) bool { return errors.Is(err, syscall.ECONNRESET) }

func frame(kind byte, payload []byte) net.Buffers {
	return net.Buffers{binary.BigEndian.AppendUint32([]byte{kind}, uint32(len(payload))), payload}
}

func writeFrames(to io.Writer, frames ...net.Buffers) error {
	var all net.Buffers
	for _, one := range frames {
		all = append(all, one...)
	}
	_, err := all.WriteTo(to)
	return err
}

func readFrame(from io.Reader) (kind byte, payload []byte, err error) {
	var head [5]byte
	if _, err := io.ReadFull(from, head[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint32(head[1:])
	if size > largestFrame {
		return 0, nil, errors.New("the message is too large")
	}
	payload = make([]byte, size)
	if _, err := io.ReadFull(from, payload); err != nil {
		return 0, nil, err
	}
	return head[0], payload, nil
}
