package daemon

import (
	"runtime"
	"runtime/debug"
)

// memoryLimit is what the heap keeps to, since a daemon runs for hours and many may run at once.
const memoryLimit = 26 << 20

// tuneMemory sets the limit anew after each collection: a page too large for it must not make them endless.
func tuneMemory() {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	limit := int64(memoryLimit)
	if size := int64(stats.HeapAlloc); size > limit {
		limit = 2 * size
	}
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new([64]byte), func(struct{}) { tuneMemory() }, struct{}{})
}
