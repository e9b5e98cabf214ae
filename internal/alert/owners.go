package alert

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/email"
)

// noticeWorth ends the retries of one day's notice before the next day's can be due.
const noticeWorth = 23 * time.Hour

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
	err := s.db.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Raw(`
			SELECT DISTINCT hotel_id FROM noticed_misses LEFT JOIN alert_settings USING (hotel_id)
			WHERE NOT told AND (owners_told_at IS NULL OR owners_told_at < now() - interval '24 hours')
			LIMIT ?`, sweepBatch).Scan(&hotels).Error
	})
	for _, id := range hotels {
		err = errors.Join(err, s.db.InHotel(ctx, tenant.Background(id), func(tx *gorm.DB) error { return s.tellOwnersOf(tx, id) }))
	}
	return err
}

func (s *Service) tellOwnersOf(tx *gorm.DB, id tenant.HotelID) error {
	claim := tx.Exec(`
		INSERT INTO alert_settings AS s (hotel_id, owners_told_at) VALUES (?, now())
		ON CONFLICT (hotel_id) DO UPDATE SET owners_told_at = now()
		WHERE s.owners_told_at IS NULL OR s.owners_told_at < now() - interval '24 hours'`, id)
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
			jobs = append(jobs, missedJob{Hotel: id, Owner: member.UserID})
		}
	}
	return s.queue.Enqueue(tx, jobs...)
}

// sendMissedNotice writes to an owner's sign-in address, since the alerts' own may be what is wrong.
func (s *Service) sendMissedNotice(ctx context.Context, job *river.Job[missedJob]) error {
	scope := tenant.Background(job.Args.Hotel)
	var h hotel.Hotel
	var team []account.Member
	var count int
	err := s.lane.InHotel(ctx, scope, func(tx *gorm.DB) (err error) {
		if count, err = countMissed(tx); err != nil || count == 0 {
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
		return err
	}

	letter := s.missedLetter(i18n.For(cmp.Or(team[at].Language, h.Language)), h, count)
	msg := mailer.Message{To: team[at].Email, Subject: letter.Heading, MessageID: s.letterID(job.JobRow)}
	if sent, err := s.sendLetter(ctx, msg, letter, job.CreatedAt, noticeWorth); !sent {
		return err
	}
	// The day counts from when the notice went, which after an outage is later than it was due.
	return s.lane.InHotel(ctx, scope, func(tx *gorm.DB) error {
		return tx.Exec(`UPDATE alert_settings SET owners_told_at = now()`).Error
	})
}

func (s *Service) missedLetter(say i18n.Printer, h hotel.Hotel, count int) email.Letter {
	return email.Letter{
		Language:   say.Language(),
		Heading:    say.T("mail.missed_subject", "Hotel", h.Name, "Number", count),
		Paragraphs: []string{say.T("mail.missed_body")},
		Button:     email.Link{Label: say.T("mail.open_inbox"), URL: s.inboxURL(h) + "?missed=1"},
		Footer:     say.T("mail.missed_footer"),
	}
}
