package export_test

import (
	"flag"
	"io"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/export"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

var benchRows = flag.Int("rows", 100_000, "how many enquiries BenchmarkExport writes")

// BenchmarkExport reports the most memory that the process held during an export, above what it held before.
func BenchmarkExport(b *testing.B) {
	kit := testkit.New(b, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	fill(kit, lagoon, *benchRows)
	kit.Exec(`ANALYZE enquiries`)
	measure := func(name string, write func() error) {
		b.Run(name, func(b *testing.B) {
			extra := watchMemory()
			for b.Loop() {
				require.NoError(b, write())
			}
			b.ReportMetric(extra()/1e6, "extra-MB")
			b.ReportMetric(float64(*benchRows*b.N)/b.Elapsed().Seconds(), "rows/s")
		})
	}

	for _, format := range []export.Format{export.JSONLines, export.CSV, export.XLSX} {
		measure(string(format), func() error {
			return kit.App.Exports.Enquiries(b.Context(), testkit.Scope(lagoon), inbox.Filter{}, format, io.Discard)
		})
	}
	measure("everything", func() error { return kit.App.Exports.Everything(b.Context(), testkit.Scope(lagoon), io.Discard) })
}

// watchMemory samples all that the runtime has taken from the system and not given back, garbage included.
func watchMemory() (stop func() float64) {
	held := func() float64 {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		metrics.Read(samples)
		return float64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
	}
	debug.FreeOSMemory()
	before, result := held(), make(chan float64)
	go func() {
		for peak := before; ; peak = max(peak, held()) {
			select {
			case result <- max(peak, held()) - before:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	return func() float64 { return <-result }
}
