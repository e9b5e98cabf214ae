package privacy_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

func erase(kit *testkit.Kit, h hotel.Hotel, ids ...enquiry.ID) int {
	count, err := kit.App.Privacy.Erase(kit.T.Context(), testkit.Scope(h), ids)
	assert.NoError(kit.T, err)
	return count
}

func TestAnErasedEnquirysKeyGetsItsReceiptAndBringsNothingBack(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	lagoon := kit.Hotel("Lagoon")
	sent := testkit.Submission(testkit.Fields{"phone": "0664 1234567", "arrival": "2027-09-24", "adults": 2, "pet": "dog", "_attempt": 2})
	receipt := kit.Submit(lagoon, sent, "Origin", "https://lagoon.example")
	kit.DrainJobs()
	require.Equal(t, 1, erase(kit, lagoon, receipt.ID))

	for _, replay := range []testkit.Fields{sent, sent.With(testkit.Fields{"message": "Other words"}), sent.With(testkit.Fields{"email": nil})} {
		answer := kit.Submit(lagoon, replay)
		assert.Equal(t, http.StatusCreated, answer.Status)
		assert.Equal(t, receipt.Body, answer.Body)
	}
	kit.DrainJobs()

	assert.Len(t, kit.Mail.Sent(), 1)
	assert.Equal(t, http.StatusNotFound, kit.Owner(lagoon).Get("/hotels/lagoon/enquiries/"+receipt.ID.String()).Status)
	assert.Zero(t, erase(kit, lagoon, receipt.ID), "a tombstone cannot be erased")
	var kept []string
	kit.Query(&kept, `
		SELECT key FROM enquiries e, jsonb_each_text(to_jsonb(e)) AS member (key, held)
		WHERE held NOT IN ('', '0', 'false') AND held <> to_jsonb(e) ->> 'dispatched_at' AND (key, held) NOT IN (('attempt', '1'), ('source', 'form'), ('form', 'main'), ('form_kind', 'stay'))`)
	assert.ElementsMatch(t, []string{"hotel_id", "id", "submission_key", "status"}, kept, "all else is a default, or the time of erasure")
}

func TestReplaysThatRaceAnErasureBringNothingBack(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	lagoon := kit.Hotel("Lagoon")
	for range 10 {
		sent := testkit.Submission()
		receipt := kit.Submit(lagoon, sent)
		erased := testkit.AtOnce(6, func(i int) int {
			if i < 2 {
				return erase(kit, lagoon, receipt.ID)
			}
			assert.Equal(t, receipt.Body, kit.Submit(lagoon, sent).Body)
			return 0
		})
		assert.Equal(t, 1, erased[0]+erased[1])
	}
	kit.DrainJobs()
	assert.Equal(t, 10, kit.Count("enquiries"))
	assert.Zero(t, kit.Count("enquiries WHERE status <> 'erased'"))
	assert.Zero(t, kit.Count("enquiry_search")+kit.Count("guest_keys")+kit.Count("alerts"))
}

func TestErasureWhileTheAlertIsBeingSent(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	lagoon := kit.Hotel("Lagoon")
	kit.Mail.Hang(mailtest.AtData)
	e := kit.Enquire(lagoon)
	kit.Eventually("the alert is on its way", func() bool { return kit.Mail.Hanging() == 1 })

	require.Equal(t, 1, erase(kit, lagoon, e.ID))
	kit.Mail.Recover()
	kit.Eventually("the job has ended", func() bool {
		return kit.Count("river_job WHERE queue IN ('alerts', 'mail') AND finalized_at IS NULL") == 0
	})

	assert.Zero(t, kit.Count("alerts")+kit.Count("alert_attempts")+kit.Count("enquiry_events")+kit.Count("missed_enquiries"))
	assert.Zero(t, kit.Count("enquiries WHERE hotel_alerted_at IS NOT NULL"))
}

func TestAnErasedEntryByHandStaysErased(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	desk := kit.DeskUser(lagoon)
	entry := url.Values{"submission_key": {uuid.NewString()}, "name": {"Ada Byrne"}, "source": {"phone"}}
	require.Equal(t, http.StatusSeeOther, desk.PostForm("/hotels/lagoon/add", entry).Status)
	var ids []enquiry.ID
	kit.Query(&ids, `SELECT id FROM enquiries`)
	require.Equal(t, 1, erase(kit, lagoon, ids...))

	assert.Equal(t, http.StatusSeeOther, desk.PostForm("/hotels/lagoon/add", entry).Status)
	assert.Zero(t, kit.Count("enquiries WHERE status <> 'erased'"))
}

func TestAnEnquiryWithNoKeyLeavesNothing(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	require.Equal(t, 1, erase(kit, lagoon, kit.Enquire(lagoon, testkit.Fields{"submission_key": nil}).ID))
	assert.Zero(t, kit.Count("enquiries"))
}

func TestEveryTableAboutAnEnquiryGoesWithIt(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	var about, cascading []string
	kit.Query(&about, `
		SELECT relname FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
		WHERE relkind = 'r' AND attname = 'enquiry_id'`)
	kit.Query(&cascading, `SELECT conrelid::regclass::text FROM pg_constraint WHERE confrelid = 'enquiries'::regclass AND confdeltype = 'c'`)
	require.Contains(t, about, "enquiry_events")
	assert.Subset(t, cascading, about)
}
