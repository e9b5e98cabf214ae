// Package collector sets the pace of Go's garbage collector for a server.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minLimit is the soft limit on memory for as long as the live heap is small.
const minLimit = 140 << 20

// Tune trades memory for speed under load, unless the operator has chosen: the
// live heap is small, so by default collecting it would take a seventh of intake's time.
func Tune() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		followHeap(0)
	}
	debug.FreeOSMemory() // what start-up needed
}

// followHeap runs again after each collection, and leaves the live heap room to grow by a third.
// Under a fixed limit, a heap that came near it would be collected without pause.
func followHeap(present uint64) {
	const class = "/memory/classes/"
	sizes := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: class + "heap/stacks:bytes"}, {Name: class + "total:bytes"},
		{Name: class + "heap/objects:bytes"}, {Name: class + "heap/free:bytes"}, {Name: class + "heap/released:bytes"},
	}
	metrics.Read(sizes)
	size := func(i int) uint64 { return sizes[i].Value.Uint64() }
	live, stacks, besideHeap := size(0), size(1), size(2)-size(3)-size(4)-size(5)
	limit := max(minLimit, besideHeap+live+(live+stacks)/3)
	if limit != present {
		debug.SetMemoryLimit(int64(limit)) // which stops the world for a moment
	}
	runtime.AddCleanup(new(*byte), followHeap, limit)
}
