// Package collector sets the pace of Go's garbage collector for a server.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapBudget is what the heap may grow to, for as long as minPercent allows that.
	heapBudget = 110 << 20
	// These are values of GOGC.
	minPercent, maxPercent = 50, 400
)

// Tune trades memory for speed under load, unless the operator has chosen: the live heap is small, so by
// default collecting it would take a seventh of intake's time. It sets no memory limit, because a live
// heap near a limit is collected without pause.
func Tune() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		adjust(0)
	}
	debug.FreeOSMemory() // what start-up needed
}

// adjust runs again after each collection.
func adjust(present int) {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(sizes)
	inUse := sizes[0].Value.Uint64() + sizes[1].Value.Uint64()
	percent := min(max(int(100*heapBudget/inUse)-100, minPercent), maxPercent)
	if percent != present {
		debug.SetGCPercent(percent) // which stops the world for a moment
	}
	runtime.AddCleanup(new(*byte), adjust, percent)
}
