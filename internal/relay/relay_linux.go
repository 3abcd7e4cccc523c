package relay

import (
	"runtime"
	"syscall"
)

func init() {
	line := readAll("/proc/self/cmdline")
	tried = sessionIn(line)
	socket := dial(tried)
	if socket < 0 {
		return
	}
	defer syscall.Close(socket)
	if request := requestFor(line); request != "" && write(socket, append(Head(Raw, len(request)), request...)) == nil {
		runtime.GOMAXPROCS(1) // with a processor to spare, Go's monitor wakes fifty times during the wait
		failure = copyReply(socket)
	}
}

// sessionIn guesses without the table of commands. The daemon refuses what is another session's.
func sessionIn(line string) string {
	session, previous := variable("PAGELENS_SESSION", "default"), ""
	for word, rest := cut(line); line != ""; word, rest = cut(line) {
		if previous == "--session" {
			session = word
		} else if len(word) > 10 && word[:10] == "--session=" {
			session = word[10:]
		} else if word == "__daemon" {
			return ""
		}
		previous, line = word, rest
	}
	return session
}

// isPlain reports whether a name stays in its folder.
func isPlain(name string) bool {
	for _, c := range name {
		if c == '/' {
			return false
		}
	}
	return name != ""
}

// dial returns -1 unless a daemon of this user listens in the usual place.
func dial(session string) int {
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return -1
	}
	path := variable("XDG_RUNTIME_DIR", variable("TMPDIR", "/tmp")) + "/pagelens-" + decimal(int64(syscall.Getuid())) + "/" + session + ".sock"
	patience := &syscall.Timeval{Sec: Silence}
	if isPlain(session) && syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, patience) == nil &&
		syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, patience) == nil && syscall.Connect(socket, &syscall.SockaddrUnix{Name: path}) == nil {
		if peer, err := syscall.GetsockoptUcred(socket, syscall.SOL_SOCKET, syscall.SO_PEERCRED); err == nil && int(peer.Uid) == syscall.Geteuid() {
			return socket
		}
	}
	_ = syscall.Close(socket) // nothing was written
	return -1
}

func requestFor(line string) string {
	const longest = 64 << 10 // what a socket takes without waiting
	var now syscall.Timeval
	var program syscall.Stat_t
	folder, err := syscall.Getwd()
	if err != nil || syscall.Gettimeofday(&now) != nil || syscall.Stat("/proc/self/exe", &program) != nil || len(line) > longest {
		return ""
	}
	request := decimal(now.Nano()/1e6) + "\x00" + decimal(program.Size) + "\x00" + folder + "\x00"
	for _, setting := range syscall.Environ() {
		if len(setting) > 9 && setting[:9] == "PAGELENS_" {
			request += setting + "\x00"
		}
	}
	_, arguments := cut(line)
	return request + "\x00" + arguments
}

// copyReply prints the reply and ends the process. It returns nil if the request was not run.
func copyReply(socket int) error {
	var unwritten error
	for {
		head, err := read(socket, 5)
		if err == syscall.ECONNRESET {
			return nil
		} else if err != nil {
			return err
		}
		payload, err := read(socket, Size(head))
		if err != nil {
			return err
		}
		switch head[0] {
		case Refused:
			return nil
		case Stdout:
			unwritten = write(1, payload)
		case Stderr:
			_ = write(2, payload) // there is no one else to tell
		case Last:
			_, _ = read(socket, 1) // the connection ends with its process
			fallthrough
		case Exit:
			if unwritten != nil {
				_, payload[0] = write(2, []byte("Error: "+unwritten.Error()+"\n")), 1
			}
			syscall.Exit(int(payload[0]))
		}
	}
}
