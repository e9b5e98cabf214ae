package budget_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const largest = 256 << 10

func getsIn(v budget.Verdict) bool { return v == budget.Fits || v == budget.Rationed }

func TestWhateverIsSentTheHeaviestGoFirstAndTheTotalIsBounded(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		b := budget.Budget{Enquiries: rapid.Int64Range(1, 40).Draw(t, "enquiries"), Bytes: rapid.Int64Range(1, 4).Draw(t, "MiB") << 20}
		var use budget.Use
		var count, bytes int64
		for _, size := range rapid.SliceOfN(rapid.IntRange(1, largest), 100, 400).Draw(t, "sizes") {
			if !getsIn(b.Judge(use, size)) {
				continue
			}
			require.True(t, getsIn(b.Judge(use, size/2)), "a lighter one would have got in too")
			if use, count = b.Add(use, 1, size), count+1; size > budget.Small {
				bytes += int64(size)
			}
		}
		require.LessOrEqual(t, count, 2*b.Enquiries)
		require.LessOrEqual(t, bytes, 2*b.Bytes)
	})
}

func TestAFloodOfOneSizeLeavesRoomForALighterEnquiry(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		meter, hotel, now := budget.NewMeter(budget.Budget{Enquiries: 5000, Bytes: 32 << 20}), id.New[tenant.Hotel](), time.Now()
		size := rapid.IntRange(budget.Small+100, largest).Draw(t, "size")
		for getsIn(meter.Take(hotel, size, now)) {
			continue
		}
		require.True(t, getsIn(meter.Take(hotel, budget.Small, now)))
	})
}

func TestAnyFloodIsWorkedOffInADayEvenUnderALoweredBudget(t *testing.T) {
	t.Parallel()
	b, now := budget.Budget{Enquiries: 100, Bytes: 1 << 20}, time.Now()
	use := budget.Use{Enquiries: 10_000, Bytes: 64 << 20, At: now}

	require.Equal(t, budget.Full, b.Judge(b.Drained(use, now), 1))
	require.True(t, b.IsPast(b.Drained(use, now.Add(23*time.Hour))))
	require.False(t, b.IsPast(b.Drained(use, now.Add(24*time.Hour))))
}

func TestWithNoCountSmallEnquiriesAreNeverLimited(t *testing.T) {
	t.Parallel()
	b := budget.Budget{Bytes: 1 << 20}
	require.False(t, b.IsPast(b.Add(budget.Use{}, 1_000_000, budget.Small)))
	require.Equal(t, budget.Fits, b.Judge(b.Add(budget.Use{}, 1000, largest), budget.Small))
}
