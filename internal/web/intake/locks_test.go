package intake_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

// inBackground starts n requests at once, and returns the way to wait for their answers.
func inBackground(n int, request func(i int) testkit.Answer) (answers func() []testkit.Answer) {
	done := make(chan []testkit.Answer, 1)
	go func() { done <- testkit.AtOnce(n, request) }()
	return func() []testkit.Answer { return <-done }
}

// countTries returns the way to wait until so many more rows have been offered, whether or not they were stored.
func countTries(kit *testkit.Kit) (awaitTries func(n int)) {
	kit.Exec(`CREATE SEQUENCE tries`)
	kit.Exec(`CREATE FUNCTION count_try() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM nextval(''tries''); RETURN NEW; END'`)
	kit.Exec(`CREATE TRIGGER count_try BEFORE INSERT ON enquiries FOR EACH ROW EXECUTE FUNCTION count_try()`)
	return func(n int) {
		var before int
		kit.Query(&before, `SELECT last_value FROM tries`)
		kit.Eventually("rows are tried", func() bool { return kit.Count("tries WHERE last_value >= ?", before+n) == 1 })
	}
}

func TestAnEnquiryWaitsApartForItsHotelsLockAndIsStoredWhenItGoes(t *testing.T) {
	t.Parallel()
	const key = "0b0e7a4c-5d53-4f0e-9d0c-6f1c2b3a4d5e"
	for holder, statement := range map[string]string{
		"a lock on the hotel":  `SELECT FROM hotels WHERE id = $1 FOR UPDATE`,
		"the hotel's deletion": `DELETE FROM hotels WHERE id = $1`,
		"a row with its key":   `INSERT INTO enquiries (hotel_id, id, submission_key) VALUES ($1, gen_random_uuid(), '` + key + `')`,
	} {
		for sort, files := range map[string][]testkit.File{"text": nil, "a file": {testkit.PDF("cv.pdf", 1000)}} {
			t.Run(sort+" behind "+holder, func(t *testing.T) {
				t.Parallel()
				kit, other := askingForFiles(t)
				locked, awaitTries := kit.Hotel("Locked"), countTries(kit)
				kit.AskForFiles(locked, false)
				release := kit.Hold(statement, locked.ID.UUID)

				answers := inBackground(1, func(int) testkit.Answer {
					return kit.Upload(locked, testkit.Submission(testkit.Fields{"submission_key": key}), files...)
				})
				awaitTries(3)
				assert.Equal(t, http.StatusCreated, kit.Upload(other, testkit.Submission(), files...).Status)
				release()

				stored := answers()[0]
				require.Equal(t, http.StatusCreated, stored.Status, stored.Body)
				kit.RequireFiles(locked, stored.ID, files...)
				assert.Equal(t, 2, kit.Count("enquiries"))
			})
		}
	}
}

func TestManyLockedHotelsCostOthersAndReadinessNothing(t *testing.T) {
	t.Parallel()
	kit, lagoon := askingForFiles(t)
	cv, locked := testkit.PDF("cv.pdf", 1000), make([]hotel.Hotel, 12)
	for i := range locked {
		locked[i] = kit.Hotel(fmt.Sprint("Locked ", i))
		kit.AskForFiles(locked[i], false)
	}
	send := func(h hotel.Hotel, withFile bool) testkit.Answer {
		if withFile {
			return kit.Upload(h, testkit.Submission(), cv)
		}
		return kit.Submit(h, testkit.Submission())
	}
	kit.Hold(`SELECT FROM hotels WHERE id <> $1 FOR UPDATE`, lagoon.ID.UUID)

	// They are sent together, so that batches are mixed.
	refused := inBackground(60, func(i int) testkit.Answer { return send(locked[i%len(locked)], i < len(locked)) })
	for range 3 {
		for _, answer := range testkit.AtOnce(10, func(i int) testkit.Answer { return send(lagoon, i == 0) }) {
			assert.Equal(t, http.StatusCreated, answer.Status, answer.Body)
		}
		assert.Equal(t, http.StatusOK, kit.Stranger().Get("/readyz").Status)
	}

	for _, answer := range refused() {
		assert.Equal(t, []any{503, "retry", "unavailable"}, []any{answer.Status, answer.Outcome, answer.Code})
	}
	assert.Equal(t, 30, kit.Count("enquiries"))
}

func TestALockedKeyHoldsUpNoOtherGuestOfItsHotel(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon, fields, awaitTries := kit.Hotel("Lagoon"), testkit.Submission(), countTries(kit)
	kit.Hold(`INSERT INTO enquiries (hotel_id, id, submission_key) VALUES ($1, gen_random_uuid(), $2)`, lagoon.ID.UUID, fields["submission_key"])

	retries := inBackground(3, func(int) testkit.Answer { return kit.Submit(lagoon, fields) })
	awaitTries(3)

	for _, answer := range testkit.AtOnce(10, func(int) testkit.Answer { return kit.Submit(lagoon, testkit.Submission()) }) {
		assert.Equal(t, http.StatusCreated, answer.Status, answer.Body)
	}
	for _, answer := range retries() {
		assert.Equal(t, "retry", answer.Outcome)
	}
}
