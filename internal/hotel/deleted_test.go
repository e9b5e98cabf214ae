package hotel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/standby/mirror"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

// deleteAndKeep deletes a hotel whose rows the purge never reaches.
func deleteAndKeep(kit *testkit.Kit, h hotel.Hotel) {
	kit.Exec(`CREATE TRIGGER kept BEFORE DELETE ON enquiries EXECUTE FUNCTION refuse_change()`)
	require.NoError(kit.T, kit.App.Hotels.Delete(kit.T.Context(), testkit.Scope(h)))
}

func guestOf(h hotel.Hotel) testkit.Fields { return testkit.Fields{"email": h.Slug + "@guest.example"} }

// queueEverything leaves an alert, a digest and a reminder for the desk, and acknowledgements and a message for the guest.
func queueEverything(kit *testkit.Kit, h hotel.Hotel) {
	kit.SetMailSettings(h, hotel.MailSettings{Acknowledge: true, RemindAfterHours: 24})
	answered, overdue := kit.Enquire(h, guestOf(h)), kit.Enquire(h, guestOf(h))
	kit.Dispatch()
	kit.HotelWrites(h, answered.ID, "We have a room.")
	kit.Exec(`UPDATE enquiries SET received_at = now() - interval '2 days' WHERE id = ?`, overdue.ID)
	kit.Exec(`UPDATE alerts SET digest = true, job_id = 0 WHERE enquiry_id = ?`, overdue.ID)
	require.NoError(kit.T, kit.App.Alerts.Sweep(kit.T.Context()))
	kit.Exec(`INSERT INTO river_job (kind, queue, max_attempts, args)
		VALUES ('alert_reminder', ?, 5, jsonb_build_object('hotel', ?::text, 'recipient', ?::text))`, queue.Mail, h.ID.String(), h.Recipients[0])
	kit.Exec(`UPDATE river_job SET state = 'available', scheduled_at = now() WHERE state = 'scheduled'`)
}

func TestNothingOfADeletedHotelGoesOutBeforeThePurge(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers, testkit.Inbound, testkit.PrivateWebhooks)
	ctx, lagoon, other := t.Context(), kit.Hotel("Lagoon"), kit.Hotel("Other")
	hooks, otherHooks, phone := kit.Receiver(lagoon), kit.Receiver(other), kit.Owner(lagoon).TurnOnPushes()
	queueEverything(kit, lagoon)
	queueEverything(kit, other)
	undispatched := kit.Enquire(lagoon, guestOf(lagoon))

	deleteAndKeep(kit, lagoon)
	kit.Dispatch()
	next := kit.Another(testkit.Inbound, testkit.PrivateWebhooks)
	next.DrainJobs()

	kit.Mail.WaitFor(t, "desk@other.example", 3)
	kit.Mail.WaitFor(t, "other@guest.example", 2)
	otherHooks.Await(2)
	assert.Empty(t, kit.Mail.SentTo("desk@lagoon.example"))
	assert.Empty(t, kit.Mail.SentTo("lagoon@guest.example"))
	assert.Empty(t, hooks.Hooks())
	assert.Empty(t, phone.Pushes())
	assert.Equal(t, 1, kit.Count("enquiries WHERE id = ? AND dispatched_at IS NULL", undispatched.ID))
	assert.Zero(t, kit.Count("river_job WHERE errors IS NOT NULL AND queue <> ?", queue.Chores))

	next.Stop()
	kit.Exec(`DELETE FROM river_job`)
	require.NoError(t, kit.App.Alerts.Sweep(ctx))
	require.NoError(t, kit.App.Conversations.Sweep(ctx))
	require.NoError(t, kit.App.Webhooks.Revive(ctx))
	assert.Zero(t, kit.Count("river_job WHERE args->>'hotel' IS DISTINCT FROM ?", other.ID.String()), "no sweep queues it again")

	err := kit.App.DB.AcrossHotels(ctx, "test steps that began before the deletion", func(tx postgres.UnscopedTx) error {
		require.NoError(t, kit.App.Alerts.FanOut(tx, []enquiry.Enquiry{undispatched}))
		_, err := conversation.Domain("in.example").GuestAddress(tx, undispatched)
		return err
	})
	assert.True(t, fault.Is(err, fault.NotFound), "it gets no new address: %v", err)
}

func TestADeletedHotelIsInNoMirrorSearchOrHealthBeforeThePurge(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	ctx, lagoon, other, staff := t.Context(), kit.Hotel("Lagoon"), kit.Hotel("Other"), kit.Staff()
	for _, h := range []hotel.Hotel{lagoon, other} {
		e := kit.Enquire(h, testkit.Fields{"name": "Wanderer"})
		kit.Dispatch()
		kit.HotelWrites(h, e.ID, "We have a room.")
		kit.Enquire(h)
	}
	kit.Exec(`UPDATE alerts SET state = 'failed', unresolved = true`)

	deleteAndKeep(kit, lagoon)

	taken, err := mirror.Take(ctx, kit.App.DB, hotel.Servers{})
	require.NoError(t, err)
	for place, text := range map[string]string{"mirror": string(taken), "health": staff.Get("/staff/health").Body} {
		assert.Contains(t, text, "desk@other.example", place)
		assert.NotContains(t, text, "lagoon", place)
	}
	hits, err := kit.App.Inbox.SearchAcrossHotels(ctx, "Wanderer")
	require.NoError(t, err)
	require.Len(t, hits, 1)
	assert.Equal(t, "other", hits[0].HotelSlug)
	health, err := kit.App.Support.Health(ctx)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 1, 1}, []int{health.Alerts.Missed, health.Alerts.Unsent, health.Messages.Unsent})
	resent, err := kit.App.Support.ResendAll(ctx, testkit.Scope(other).Actor, func(int, int) {})
	require.NoError(t, err)
	assert.Equal(t, 1, resent)
}
