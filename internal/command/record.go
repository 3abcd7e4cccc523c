package command

// recorder is the part of a session that writes a flow.
type recorder struct{}

// recording reports whether a flow is being written.
func (*recorder) recording() bool { return false }
