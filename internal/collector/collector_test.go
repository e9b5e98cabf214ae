package collector_test

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/collector"
)

const mebibyte = 1 << 20

func read(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestTheHeapAlwaysHasRoomToGrowAndALargeOneOnlyByAThird(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	collector.Tune()

	// The last shows that the limit comes back.
	for _, heap := range []struct{ live, minGoal, maxGoal uint64 }{
		{10, 50, 60}, {50, 100, 140}, {135, 170, 185}, {300, 380, 405}, {50, 100, 140},
	} {
		live := make([]byte, heap.live*mebibyte)
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			runtime.GC()
			goal := read("/gc/heap/goal:bytes") / mebibyte
			assert.GreaterOrEqual(t, goal, heap.minGoal)
			assert.LessOrEqual(t, goal, heap.maxGoal)
		}, time.Minute, 10*time.Millisecond, "with %d MiB live", heap.live)
		runtime.KeepAlive(live)
	}
}
