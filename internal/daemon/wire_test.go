package daemon

import (
	"bytes"
	"testing"
)

func FuzzFrames(f *testing.F) {
	f.Add([]byte("o\x00\x00\x00\x02hi"))
	f.Fuzz(func(t *testing.T, data []byte) {
		kind, payload, err := readFrame(bytes.NewReader(data))
		var again bytes.Buffer
		if err == nil && (writeFrames(&again, frame(kind, payload)) != nil || !bytes.HasPrefix(data, again.Bytes())) {
			t.Errorf("it is written as %q", again.Bytes())
		}
	})
}
