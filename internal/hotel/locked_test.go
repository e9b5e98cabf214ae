package hotel_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/refusal"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestWorkForAllHotelsPassesOverALockedOneAndComesBackToIt(t *testing.T) {
	t.Parallel()
	for holder, statement := range map[string]string{
		"a lock on its row": `SELECT FROM hotels WHERE id = $1 FOR UPDATE`,
		"its deletion":      `DELETE FROM hotels WHERE id = $1`,
	} {
		t.Run(holder, func(t *testing.T) {
			t.Parallel()
			kit := testkit.New(t, testkit.NoWorkers)
			locked, other := kit.Hotel("Locked"), kit.Hotel("Other")
			refusals := refusal.NewLog(kit.App.DB, slog.New(slog.DiscardHandler), kit.Now)
			for _, h := range []hotel.Hotel{locked, other} {
				kit.Enquire(h)
				kit.Exec(`UPDATE enquiries SET received_at = now() - interval '10 minutes' WHERE hotel_id = ?`, h.ID)
				kit.Dispatch()
				kit.Exec(`INSERT INTO enquiries (hotel_id, id, submission_key, spam, received_at, dispatched_at)
					VALUES (?, gen_random_uuid(), gen_random_uuid(), true, now() - interval '1 year', now())`, h.ID)
				kit.Exec(`INSERT INTO refused_attempts (id, hotel_id, at, code, fields, origin, reference)
					VALUES (gen_random_uuid(), ?, now() - interval '1 year', 'closed', '', '', '')`, h.ID)
				refusals.Observe(enquiry.Attempt{Code: fault.Unavailable, HotelID: h.ID})
			}
			kit.Enquire(locked)
			kit.Enquire(other)
			year, month, day := other.CreatedAt.In(other.Zone()).Date()
			kit.Advance(time.Date(year, month, day+3, 12, 0, 0, 0, other.Zone()).Sub(kit.Now()))
			requireWorkDone := func(h hotel.Hotel) {
				ctx, cancel := context.WithTimeout(t.Context(), testkit.Timeout)
				defer cancel()
				require.NoError(t, kit.App.Hotels.NoteFormSeen(ctx, locked.ID, "site.example"))
				for _, work := range []func(context.Context) error{
					kit.App.Dispatcher.Drain, refusals.Flush, refusals.Sweep, kit.App.Alerts.Sweep, kit.App.Reminders.Remind, kit.App.Privacy.Sweep,
				} {
					require.NoError(t, work(ctx))
				}
				for rows, want := range map[string]int{
					"alerts WHERE true": 2, "refused_attempts WHERE code = 'unavailable'": 1, "refused_attempts WHERE code = 'closed'": 0,
					"noticed_misses WHERE told": 1, "alert_settings WHERE reminded_at IS NOT NULL": 1, "enquiries WHERE status = 'erased'": 1,
				} {
					assert.Equal(t, want, kit.Count(rows+" AND hotel_id = ?", h.ID), "%s of %s", rows, h.Name)
				}
			}

			release := kit.Hold(statement, locked.ID.UUID)
			requireWorkDone(other)
			release()
			requireWorkDone(locked)
			assert.Equal(t, 1, kit.Count("hotels WHERE form_seen_on = 'site.example'"))
		})
	}
}

func TestDispatchPassesOverAHotelWithAnotherRowLocked(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	locked, other := kit.Hotel("Locked"), kit.Hotel("Other")
	kit.Enquire(locked)
	kit.Dispatch()
	for _, h := range []hotel.Hotel{locked, locked, other} {
		kit.Enquire(h)
	}
	release := kit.Hold(`SELECT FROM feed_clocks FOR UPDATE`)

	require.NoError(t, kit.App.Dispatcher.Drain(t.Context()))

	assert.Equal(t, 1, kit.Count("alerts WHERE hotel_id = ?", other.ID))
	release()
	kit.Advance(15 * time.Second)
	kit.Dispatch()
	assert.Equal(t, 4, kit.Count("alerts"))
}

func TestMailOfALockedHotelWaitsWithoutAConnection(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers, testkit.Inbound)
	locked := kit.Hotel("Locked")
	kit.SetMailSettings(locked, hotel.MailSettings{AnswerThroughUs: true}) // so each alert makes an address
	for range 5 {
		kit.Enquire(locked)
	}
	kit.Dispatch()
	release := kit.Hold(`SELECT FROM hotels WHERE id = $1 FOR UPDATE`, locked.ID.UUID)

	kit.Another(testkit.Inbound).Enquire(kit.Hotel("Other"))

	kit.Mail.WaitFor(t, "desk@other.example", 1)
	assert.Zero(t, kit.Count("river_job WHERE errors IS NOT NULL"), "no batch fails for it")
	_, err := kit.App.Conversations.ForwardingAddress(t.Context(), testkit.Scope(locked))
	assert.True(t, postgres.MetLock(err), err)
	release()
	kit.Eventually("a sweep has found them", func() bool {
		require.NoError(t, kit.App.Alerts.Sweep(t.Context()))
		return kit.Count("alerts WHERE state = 'accepted'") == 6
	})
	kit.Mail.WaitFor(t, "desk@locked.example", 5)
}
