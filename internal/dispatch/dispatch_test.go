package dispatch_test

import (
	"errors"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/dispatch"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

// tally is a step that counts how often it has seen each name.
type tally struct {
	mu   sync.Mutex
	seen map[string]int
}

func (t *tally) step(_ postgres.Tx, batch []enquiry.Enquiry) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seen == nil {
		t.seen = map[string]int{}
	}
	for _, e := range batch {
		t.seen[e.Name]++
	}
	return nil
}

func dispatcher(kit *testkit.Kit, announce ...dispatch.Step) *dispatch.Dispatcher {
	d := dispatch.New(kit.App.DB, slog.New(slog.DiscardHandler), kit.Now)
	d.Announce = announce
	kit.T.Cleanup(d.Close)
	return d
}

func TestRacingDispatchersAnnounceEachEnquiryOnce(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	kit.Exec(`INSERT INTO enquiries (hotel_id, id, name) SELECT ?, gen_random_uuid(), 'Guest' FROM generate_series(1, 1000)`, kit.Hotel("Lagoon").ID)
	var announced tally

	for _, err := range testkit.AtOnce(3, func(int) error { return dispatcher(kit, announced.step).Drain(t.Context()) }) {
		require.NoError(t, err)
	}

	assert.Equal(t, map[string]int{"Guest": 1000}, announced.seen)
	assert.Zero(t, kit.Count("enquiries WHERE dispatched_at IS NULL"))
}

func TestABadRowHoldsUpNobodyAndIsTriedAgain(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon, broken := kit.Hotel("Lagoon"), true
	for _, name := range []string{"Fails", "Ada", "Panics", "Ben"} {
		kit.Enquire(lagoon, testkit.Fields{"name": name})
	}
	d := dispatcher(kit, func(_ postgres.Tx, batch []enquiry.Enquiry) error {
		for _, e := range batch {
			if broken && e.Name == "Panics" {
				panic("a bug")
			} else if broken && e.Name == "Fails" {
				return errors.New("a bug")
			}
		}
		return nil
	})
	waiting := func() (names []string) {
		require.NoError(t, d.Drain(t.Context()))
		kit.Query(&names, "SELECT name FROM enquiries WHERE dispatched_at IS NULL ORDER BY id")
		return names
	}

	assert.Equal(t, []string{"Fails", "Panics"}, waiting())
	broken = false
	assert.Len(t, waiting(), 2, "they are left alone for a minute")
	kit.Advance(2 * time.Minute)
	assert.Empty(t, waiting())
}

func TestHeldSpamIsIndexedAndAnnouncedOnlyOnceReleased(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	e := kit.Enquire(lagoon, testkit.Fields{"name": "Ada"})
	var indexed, announced tally
	d := dispatcher(kit, announced.step)
	d.Index = []dispatch.Step{indexed.step}
	d.Screen = func(_ postgres.Tx, batch []enquiry.Enquiry) error {
		batch[0].Spam, batch[0].SpamReasons = true, []string{"links"}
		return nil
	}

	require.NoError(t, d.Drain(t.Context()))
	assert.Equal(t, []string{"links"}, kit.Enquiry(lagoon, e.ID).SpamReasons)
	assert.Equal(t, 1, indexed.seen["Ada"])
	assert.Empty(t, announced.seen)

	_, err := kit.App.Enquiries.Apply(t.Context(), testkit.Scope(lagoon), enquiry.Change{Spam: new(false)}, e.ID)
	require.NoError(t, err)
	require.NoError(t, d.Drain(t.Context()))
	assert.False(t, kit.Enquiry(lagoon, e.ID).Spam, "a person's verdict is not screened again")
	assert.Equal(t, 1, announced.seen["Ada"])
}

func TestAFloodNeitherDelaysAnotherHotelNorFillsMemory(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	flooded, quiet := kit.Hotel("Flooded"), kit.Hotel("Quiet")
	kit.Exec(`INSERT INTO enquiries (hotel_id, id, message)
		SELECT ?, lpad(to_hex(n), 32, '0')::uuid, repeat('x', 250000) FROM generate_series(1, 10) n`, flooded.ID)
	kit.Enquire(quiet)
	var sizes []int
	var quietAt int

	require.NoError(t, dispatcher(kit, func(_ postgres.Tx, batch []enquiry.Enquiry) error {
		if sizes = append(sizes, len(batch)); batch[0].HotelID == quiet.ID {
			quietAt = len(sizes)
		}
		return nil
	}).Drain(t.Context()))

	assert.Equal(t, []int{3, 1, 3, 3, 1}, sizes)
	assert.Equal(t, 2, quietAt)
}

func TestAnswersThatCompressWellStillMakeSmallBatches(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	kit.Exec(`INSERT INTO enquiries (hotel_id, id, answers)
		SELECT ?, gen_random_uuid(), jsonb_build_array(jsonb_build_object('values', ARRAY[repeat('x', 250000)])) FROM generate_series(1, 20)`,
		kit.Hotel("Flooded").ID)
	largest := 0

	require.NoError(t, dispatcher(kit, func(_ postgres.Tx, batch []enquiry.Enquiry) error {
		largest = max(largest, len(batch))
		return nil
	}).Drain(t.Context()))

	assert.InDelta(t, 5, largest, 3, "2 MB at most")
}

func TestAnEnquiryThatWasBookedBeforeItsScreeningIsNotHeld(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	require.NoError(t, kit.App.Spam.SetBlockList(t.Context(), testkit.Scope(lagoon), "ada@guest.example"))
	booked, waiting := kit.Enquire(lagoon), kit.Enquire(lagoon)
	kit.Change(lagoon, booked.ID, enquiry.Change{Status: enquiry.Booked})

	kit.Dispatch()

	assert.False(t, kit.Enquiry(lagoon, booked.ID).Spam)
	assert.True(t, kit.Enquiry(lagoon, waiting.ID).Spam)
}
