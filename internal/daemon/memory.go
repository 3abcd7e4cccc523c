package daemon

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// memoryLimit is what the heap keeps to, since a daemon runs for hours and many may run at once.
const memoryLimit = 28 << 20

// tuneMemory sets the limit anew after each collection: a page too large for it must not make them endless.
func tuneMemory() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	limit := int64(memoryLimit)
	if size := int64(live[0].Value.Uint64()); size > limit*9/10 {
		limit = 2 * size
	}
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new([64]byte), func(struct{}) { tuneMemory() }, struct{}{})
}
