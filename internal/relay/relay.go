// Package relay is the short way to a running daemon. Starting the packages of the whole program takes 2 ms, which is a
// quarter of a small snapshot. This one imports only runtime and syscall, so it starts before them, and if the daemon can run the
// command line as it is, the process ends here. In any other case the CLI goes on as if it had not been tried.
package relay

// A connection carries one request and its reply, as frames: a kind, a length in four bytes, and that many bytes.
// A reply can be megabytes of text, which JSON would have to escape and unescape.
const (
	Request  = 'r' // JSON, from a CLI that has parsed it
	Raw      = 'w' // from here, with a NUL after each of: the time, the program's size, the folder, variables, "", the arguments
	Beat     = 'b' // the daemon is alive
	Refused  = 'n' // the request was not run, and may be sent again
	Progress = 'p'
	Stdout   = 'o'
	Stderr   = 'e'
	Exit     = 'x' // the exit code
	Last     = 'z' // likewise, from a daemon that now ends
)

// Silence is the seconds without a beat after which a daemon counts as hung.
const Silence = 6

var (
	tried   string
	failure error
)

// Failure is set if a request was sent to a session, and then neither answered nor refused. It must not be sent again.
func Failure(session string) error {
	if session != tried {
		return nil
	}
	return failure
}

// Head begins a frame.
func Head(kind byte, size int) []byte {
	return []byte{kind, byte(size >> 24), byte(size >> 16), byte(size >> 8), byte(size)}
}

// Size reads the length in a frame's head.
func Size(head []byte) int {
	return int(head[1])<<24 | int(head[2])<<16 | int(head[3])<<8 | int(head[4])
}
