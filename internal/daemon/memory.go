package daemon

import "runtime/debug"

// tuneMemory trades a little speed for a small resident size: a daemon runs for hours, and many may run at once.
func tuneMemory() {
	debug.SetGCPercent(40)
}
