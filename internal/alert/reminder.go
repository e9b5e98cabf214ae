package alert

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/email"
)

const (
	remindEvery = 10 * time.Minute
	// Daytime at the hotel, in hours.
	dayStarts, dayEnds = 9, 18
	// remindGap is longer than the daytime and shorter than a day, which makes it one a day at most.
	remindGap     = 15 * time.Hour
	reminderWorth = 2 * time.Hour
	reminderLists = 20
	week          = 7 * 24 * time.Hour
)

type reminderJob struct {
	Hotel     tenant.HotelID `json:"hotel"`
	Recipient string         `json:"recipient"`
}

func (reminderJob) Kind() string { return "alert_reminder" }

func (reminderJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, Priority: queue.PriorityNotice}
}

// Remind queues a digest for each hotel where it is daytime and an enquiry has become
// overdue since the last one. The same enquiries never cause two. It runs on a timer.
func (s *Service) Remind(ctx context.Context) error {
	now := s.now()
	var due []hotel.Hotel
	err := s.db.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Raw(`
			SELECT h.* FROM hotels h LEFT JOIN alert_settings s ON s.hotel_id = h.id,
			LATERAL make_interval(hours => coalesce(s.remind_after_hours, @default)) AS patience
			WHERE patience > '0' AND h.suspended_at IS NULL AND h.created_at + patience <= @now
			  AND (s.reminded_at IS NULL OR s.reminded_at < @rested)
			  AND EXISTS (
			      SELECT FROM enquiries e WHERE e.hotel_id = h.id AND NOT e.spam AND e.status = 'new'
			      AND coalesce(e.released_at, e.received_at) + patience BETWEEN greatest(s.reminded_at, @oldest) AND @now)`,
			map[string]any{
				"default": DefaultSettings().RemindAfterHours, "now": now, "rested": now.Add(-remindGap), "oldest": now.Add(-week),
			}).Scan(&due).Error
	})
	for _, h := range due {
		if hour := now.In(h.Zone()).Hour(); hour >= dayStarts && hour < dayEnds {
			err = errors.Join(err, s.queueReminder(ctx, h, now))
		}
	}
	return err
}

func (s *Service) queueReminder(ctx context.Context, h hotel.Hotel, now time.Time) error {
	return s.db.InHotel(ctx, tenant.Background(h.ID), func(tx *gorm.DB) error {
		claim := tx.Exec(`
			INSERT INTO alert_settings AS s (hotel_id, reminded_at) VALUES (?, ?)
			ON CONFLICT (hotel_id) DO UPDATE SET reminded_at = excluded.reminded_at
			WHERE s.reminded_at IS NULL OR s.reminded_at < ?`, h.ID, now, now.Add(-remindGap))
		if claim.Error != nil || claim.RowsAffected == 0 {
			return claim.Error
		}
		jobs := make([]river.JobArgs, len(h.AlertEmails))
		for i, recipient := range h.AlertEmails {
			jobs[i] = reminderJob{Hotel: h.ID, Recipient: recipient}
		}
		return s.queue.Enqueue(tx, jobs...)
	})
}

// digest is what a reminder says.
type digest struct {
	hotel hotel.Hotel
	// newest are some of those that are overdue.
	newest        []enquiry.Enquiry
	overdue, held int64
}

func (s *Service) sendReminder(ctx context.Context, job *river.Job[reminderJob]) error {
	var d digest
	err := s.lane.InHotel(ctx, tenant.Background(job.Args.Hotel), func(tx *gorm.DB) (err error) {
		d, err = loadDigest(tx, job.Args.Hotel, s.now())
		return err
	})
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	if err != nil || d.overdue == 0 || !slices.Contains(d.hotel.AlertEmails, job.Args.Recipient) {
		return err
	}
	letter := s.reminderLetter(d)
	msg := mailer.Message{To: job.Args.Recipient, Subject: letter.Heading, MessageID: s.letterID(job.JobRow)}
	_, err = s.sendLetter(ctx, msg, letter, job.CreatedAt, reminderWorth)
	return err
}

func loadDigest(tx *gorm.DB, id tenant.HotelID, now time.Time) (d digest, err error) {
	if d.hotel, err = hotel.Load(tx, id); err != nil {
		return d, err
	}
	settings, err := loadSettings(tx)
	if err != nil || settings.RemindAfterHours == 0 {
		return d, err
	}
	cutoff := now.Add(-time.Duration(settings.RemindAfterHours) * time.Hour)
	err = tx.Model(&enquiry.Enquiry{}).Where("NOT spam AND status = 'new' AND coalesce(released_at, received_at) <= ?", cutoff).
		Count(&d.overdue).Order("id DESC").Limit(reminderLists).Find(&d.newest).Error
	if err != nil {
		return d, err
	}
	err = tx.Model(&enquiry.Enquiry{}).Where("spam AND received_at > ?", now.Add(-week)).Count(&d.held).Error
	return d, err
}

func (s *Service) reminderLetter(d digest) email.Letter {
	say := i18n.For(d.hotel.Language)
	letter := email.Letter{
		Language:   say.Language(),
		Heading:    say.T("mail.reminder_subject", "Hotel", d.hotel.Name, "Number", d.overdue),
		Paragraphs: []string{say.T("mail.reminder_body")},
		Button:     email.Link{Label: say.T("mail.open_inbox"), URL: s.inboxURL(d.hotel)},
		Footer:     say.T("mail.reminder_footer"),
	}
	if d.held > 0 {
		letter.Paragraphs = append(letter.Paragraphs, say.T("mail.reminder_spam", "Number", d.held))
	}
	for _, e := range d.newest {
		letter.Items = append(letter.Items, email.Link{Label: summary(say, guestName(e), e), URL: s.inboxURL(d.hotel, e.ID.String())})
	}
	return letter
}
