package cdp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/coder/websocket"
)

// MaxMessage is the most bytes that the browser may send in one message.
const MaxMessage = 128 << 20

// Transport carries messages to and from a browser.
type Transport interface {
	// Receive returns the next message. Of one over MaxMessage it keeps only a little more than that.
	Receive() ([]byte, error)
	// Send takes messages that each end in a NUL.
	Send(messages []byte) error
	io.Closer
}

type pipe struct {
	reader   *bufio.Reader
	replies  io.Closer
	commands io.WriteCloser
}

// Pipe is the debugging pipe of a browser that this program has started.
func Pipe(replies io.ReadCloser, commands io.WriteCloser) Transport {
	return &pipe{bufio.NewReaderSize(replies, 64<<10), replies, commands}
}

func (p *pipe) Receive() (message []byte, err error) {
	for {
		part, err := p.reader.ReadSlice(0)
		if len(message) <= MaxMessage {
			message = append(message, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSuffix(message, []byte{0}), err
		}
	}
}

func (p *pipe) Send(messages []byte) error {
	_, err := p.commands.Write(messages)
	return err
}

func (p *pipe) Close() error { return errors.Join(p.commands.Close(), p.replies.Close()) }

type socket struct{ conn *websocket.Conn }

// Socket is the WebSocket of a browser that runs elsewhere.
func Socket(conn *websocket.Conn) Transport {
	conn.SetReadLimit(-1)
	return socket{conn}
}

func (s socket) Receive() ([]byte, error) {
	_, reader, err := s.conn.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	message, err := io.ReadAll(io.LimitReader(reader, MaxMessage+1))
	if err == nil && len(message) > MaxMessage {
		_, err = io.Copy(io.Discard, reader)
	}
	return message, err
}

func (s socket) Send(messages []byte) error {
	for message := range bytes.SplitSeq(bytes.TrimSuffix(messages, []byte{0}), []byte{0}) {
		if err := s.conn.Write(context.Background(), websocket.MessageText, message); err != nil {
			return err
		}
	}
	return nil
}

func (s socket) Close() error { return s.conn.CloseNow() }
