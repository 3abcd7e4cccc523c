package daemon

import (
	"bytes"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/pagelens/pagelens/internal/relay"
)

func FuzzRequest(f *testing.F) {
	f.Add(true, []byte("1\x002\x00/home\x00PAGELENS_JSON=1\x00\x00fill\x00@1\x00\x00"))
	f.Add(false, []byte(`{"args":["status"],"sent":1}`))
	f.Fuzz(func(t *testing.T, raw bool, payload []byte) {
		var sent bytes.Buffer
		_ = writeFrames(&sent, frame(map[bool]byte{true: relay.Raw, false: relay.Request}[raw], payload))
		r, err := readRequest(&sent)
		if err == nil && raw && len(r.Args) > 0 && !bytes.Contains(payload, []byte("\x00\x00"+strings.Join(r.Args, "\x00")+"\x00")) {
			t.Errorf("its arguments are %q", r.Args)
		}
	})
}

func TestRelayStartsBeforeAllElse(t *testing.T) {
	imports, err := exec.Command("go", "list", "-f", "{{.Imports}}", "../relay").Output()
	if err != nil || !regexp.MustCompile(`^\[(runtime syscall)?\]\n$`).Match(imports) {
		t.Errorf("it imports %s (%v)", imports, err)
	}
}
