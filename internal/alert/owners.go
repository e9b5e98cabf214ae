package alert

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/email"
)

// maxNoticeAge ends the retries of one day's notice before the next day's can be due.
const maxNoticeAge = 23 * time.Hour

type missedJob struct {
	Hotel tenant.HotelID `json:"hotel"`
	Owner tenant.UserID  `json:"owner"`
}

func (missedJob) Kind() string { return "alert_missed_notice" }

func (missedJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, Priority: queue.PriorityNotice}
}

// tellOwners writes to the owners of each hotel with a miss that they have not heard of,
// unless they were written to within a day.
func (s *Service) tellOwners(ctx context.Context) error {
	var hotels []tenant.HotelID
	err := s.db.StatementAcrossHotels(ctx, "find hotels with missed alerts", func(tx postgres.UnscopedTx) error {
		return tx.Raw(`
			SELECT DISTINCT hotel_id FROM noticed_misses LEFT JOIN alert_settings USING (hotel_id)
			WHERE NOT told AND (owners_told_at IS NULL OR owners_told_at < now() - interval '24 hours')
			LIMIT ?`, sweepBatch).Scan(&hotels).Error
	})
	for _, id := range hotels {
		err = errors.Join(err, s.db.InHotelUnlessLocked(ctx, tenant.Background(id), "queue notices to owners", s.tellOwnersOf))
	}
	return err
}

func (s *Service) tellOwnersOf(tx postgres.HotelTx) error {
	claim := tx.Exec(`
		INSERT INTO alert_settings AS s (hotel_id, owners_told_at) VALUES (?, now())
		ON CONFLICT (hotel_id) DO UPDATE SET owners_told_at = now()
		WHERE s.owners_told_at IS NULL OR s.owners_told_at < now() - interval '24 hours'`, tx.Scope.Hotel)
	if claim.Error != nil || claim.RowsAffected == 0 {
		return claim.Error
	}
	if err := tx.Exec(`UPDATE noticed_misses SET told = true WHERE NOT told`).Error; err != nil {
		return err
	}
	team, err := account.TeamIn(tx)
	if err != nil {
		return err
	}
	var jobs []river.JobArgs
	for _, member := range team {
		if member.Role == tenant.Owner {
			jobs = append(jobs, missedJob{Hotel: tx.Scope.Hotel, Owner: member.UserID})
		}
	}
	return s.queue.Enqueue(tx, jobs...)
}

// writeMissedNotice writes to an owner's sign-in address, since the alerts' own may be what is wrong.
func (s *Service) writeMissedNotice(ctx context.Context, job *river.Job[missedJob]) (letter.Letter, error) {
	scope := tenant.Background(job.Args.Hotel)
	var h hotel.Hotel
	var team []account.Member
	var count int
	err := s.lane.InHotel(ctx, scope, "load a notice to an owner", func(tx postgres.HotelTx) (err error) {
		if count, err = CountMissedIn(tx); err != nil || count == 0 {
			return err
		}
		if h, err = hotel.Load(tx, scope.Hotel); err != nil {
			return err
		}
		team, err = account.TeamIn(tx)
		return err
	})
	at := slices.IndexFunc(team, func(m account.Member) bool { return m.UserID == job.Args.Owner && m.Role == tenant.Owner })
	if err != nil || at < 0 {
		return letter.Letter{}, err
	}
	body := s.missedNotice(i18n.For(cmp.Or(team[at].Language, h.Language)), h, count)
	return letter.Letter{
		To: team[at].Email, Subject: body.Heading, Body: body, ID: letter.IDOf(job.JobRow),
		Age: queue.Age(job.JobRow), MaxAge: maxNoticeAge, DropLate: true,
		// The day counts from when the notice went, which after an outage is later than it was due.
		Record: letter.WhenAccepted(func(ctx context.Context) error {
			return s.lane.InHotel(ctx, scope, "record a notice to an owner", func(tx postgres.HotelTx) error {
				return tx.Exec(`UPDATE alert_settings SET owners_told_at = now()`).Error
			})
		}),
	}, nil
}

func (s *Service) missedNotice(say i18n.Printer, h hotel.Hotel, count int) email.Letter {
	return email.Letter{
		Language:   say.Language(),
		Heading:    say.T("mail.missed_subject", "Hotel", h.Name, "Number", count),
		Paragraphs: []string{say.T("mail.missed_body")},
		Button:     email.Link{Label: say.T("mail.open_inbox"), URL: s.baseURL + enquiry.InboxPath(h.Slug) + "?missed=1"},
		Footer:     say.T("mail.missed_footer"),
	}
}
