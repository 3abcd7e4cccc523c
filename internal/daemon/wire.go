package daemon

import (
	"encoding/binary"
	"io"
	"net"
)

// A connection carries one request and its reply, as frames: a kind, a length, and that many bytes.
// A reply can be megabytes of text, which JSON would have to escape and unescape.
const (
	frameRequest  = 'r'
	frameProgress = 'p'
	frameStdout   = 'o'
	frameStderr   = 'e'
	frameExit     = 'x' // the exit code
	frameLast     = 'z' // likewise, from a daemon that now ends
)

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
	payload = make([]byte, binary.BigEndian.Uint32(head[1:]))
	_, err = io.ReadFull(from, payload)
	return head[0], payload, err
}
