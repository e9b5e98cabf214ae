package hotel_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func withEnquiries(kit *testkit.Kit, name string, n int) hotel.Hotel {
	h := kit.Hotel(name)
	kit.Exec(`INSERT INTO enquiries (hotel_id, id, dispatched_at, hotel_alerted_at)
		SELECT ?, gen_random_uuid(), now(), now() FROM generate_series(1, ?)`, h.ID, n)
	return h
}

func TestALargeHotelEndsAtOnceAndAnyServerRemovesTheRest(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers, testkit.Inbound)
	ctx, lagoon, other := t.Context(), withEnquiries(kit, "Lagoon", 700), withEnquiries(kit, "Other", 300)
	staff, people := kit.Staff(), []*testkit.Browser{kit.Owner(lagoon), kit.Installer(lagoon)}
	secret, err := kit.App.Keys.Add(ctx, testkit.Scope(lagoon), "PMS", false)
	require.NoError(t, err)
	address, err := kit.App.Conversations.ForwardingAddress(ctx, testkit.Scope(lagoon))
	require.NoError(t, err)
	kit.Enquire(lagoon)
	requireSettings := func(status int) {
		for _, person := range append(people, staff) {
			require.Equal(t, status, person.Get("/hotels/lagoon/settings/install").Status)
		}
	}
	requireSettings(http.StatusOK)

	page := staff.Follow(staff.PostForm("/staff/hotels/lagoon/delete", url.Values{"name": {"Lagoon"}}))

	assert.Contains(t, page.Text(), "Lagoon is deleted. Removing its enquiries")
	assert.NotContains(t, page.Body, "/staff/hotels/lagoon")
	require.Positive(t, kit.Count("enquiries WHERE hotel_id = ?", lagoon.ID))
	assert.Equal(t, "unknown_hotel", kit.Submit(lagoon, testkit.Submission()).Code)
	requireSettings(http.StatusNotFound)
	assert.Equal(t, http.StatusNotFound, staff.PostForm("/staff/hotels/lagoon/reinstate", nil).Status)
	_, err = kit.App.Keys.Authenticate(ctx, "lagoon", secret)
	assert.Error(t, err)
	assert.False(t, kit.Deliver(address, testkit.Email{From: "ada@guest.example", Text: "Hello?"}.Raw()))

	next := kit.Another()
	kit.Stop()
	next.Eventually("the hotel is gone", func() bool { return next.Count("hotels") == 1 })
	assert.Equal(t, 300, next.Count("enquiries WHERE hotel_id = ?", other.ID))
	assert.Equal(t, 1, next.Count("audit_log WHERE action = 'hotel.deleted'"))
}

func TestALockInOneDeletedHotelKeepsNoOtherFromBeingRemoved(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	locked := withEnquiries(kit, "Locked", 300)
	for _, h := range []hotel.Hotel{locked, withEnquiries(kit, "Other", 700)} {
		require.NoError(t, kit.App.Hotels.Delete(t.Context(), testkit.Scope(h)))
	}
	release := kit.Hold(`SELECT FROM hotels WHERE id = $1 FOR UPDATE`, locked.ID.UUID)

	kit.Eventually("the other is gone", func() bool {
		require.NoError(t, kit.App.Hotels.Purge(t.Context()))
		return kit.Count("hotels") == 1
	})

	release()
	require.NoError(t, kit.App.Hotels.Purge(t.Context()))
	assert.Zero(t, kit.Count("hotels")+kit.Count("enquiries"))
}
