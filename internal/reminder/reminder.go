// Package reminder tells a hotel, once a day at most, of the guests who are still waiting for a reply, and of the follow-ups that are due.
package reminder

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/weblink"
	"github.com/hotelierkit/enquiries/views/email"
)

const (
	checkEvery = 10 * time.Minute
	// Daytime at the hotel, in hours.
	dayStarts, dayEnds = 9, 18
	// minGap is longer than the daytime and shorter than a day, which makes it one a day at most.
	minGap    = 15 * time.Hour
	maxAge    = 2 * time.Hour
	maxListed = 20
	week      = 7 * 24 * time.Hour
)

// unanswered is the condition on an enquiry whose guest is waiting, for a first answer or again. Linked enquiries are the
// same guest over again: the main one stands for a new stay, and for any other the one in which she has waited longest.
const unanswered = `NOT spam AND (
	status = 'new' AND id NOT IN (SELECT enquiry_id FROM linked_duplicates)
	OR waiting_since IS NOT NULL AND status <> 'new' AND NOT EXISTS (
		SELECT FROM duplicate_groups own JOIN duplicate_groups linked USING (hotel_id, group_id)
		JOIN enquiries other ON (other.hotel_id, other.id) = (linked.hotel_id, linked.enquiry_id)
		WHERE (own.hotel_id, own.enquiry_id) = (enquiries.hotel_id, enquiries.id)
			AND NOT other.spam AND (other.waiting_since, other.id) < (enquiries.waiting_since, enquiries.id)))`

// waitBegan is since when such a guest has waited.
const waitBegan = `CASE status WHEN 'new' THEN coalesce(released_at, received_at) ELSE waiting_since END`

// toFollowUp is the condition on an enquiry that stands for a stay with a follow-up date.
const toFollowUp = `NOT spam AND follow_up_on IS NOT NULL AND id NOT IN (SELECT enquiry_id FROM linked_duplicates)`

// Service sends reminders.
type Service struct {
	db      *postgres.DB
	queue   *queue.Queue
	baseURL string
	now     func() time.Time
}

// NewService returns the service, with its worker and its chore added.
func NewService(db *postgres.DB, jobs *queue.Queue, letters *letter.Sender, baseURL string, now func() time.Time) *Service {
	s := &Service{db: db, queue: jobs, baseURL: baseURL, now: now}
	letter.Handle(letters, s.write)
	jobs.Every(checkEvery, "alert_reminders", s.Remind)
	return s
}

type sendJob struct {
	Hotel     tenant.HotelID `json:"hotel"`
	Recipient string         `json:"recipient"`
}

func (sendJob) Kind() string { return "alert_reminder" }

func (sendJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, Priority: queue.PriorityNotice}
}

// dueHotel has enquiries that have become overdue since its last reminder, or follow-up dates near today.
type dueHotel struct {
	hotel.Hotel
	// Forms are the slugs of those enquiries' forms.
	Forms []string `gorm:"serializer:json"`
	// FollowUps are judged here, where the hotel's day is known.
	FollowUps  []followUp `gorm:"serializer:json"`
	RemindedAt *time.Time
}

type followUp struct {
	Form string
	On   civil.Date
}

// formsToRemind adds the forms of the follow-ups that have come due since the day of the last reminder.
func (h dueHotel) formsToRemind(now time.Time) []string {
	forms := h.Forms
	for _, f := range h.FollowUps {
		if !h.Today(now).Before(f.On) && (h.RemindedAt == nil || h.Today(*h.RemindedAt).Before(f.On)) {
			forms = append(forms, f.Form)
		}
	}
	return forms
}

// Remind queues a digest, where it is daytime, for each recipient of a form with an enquiry that has
// become overdue, or come due, since the hotel's last ones. The same wait never causes two. It runs on a timer.
func (s *Service) Remind(ctx context.Context) error {
	now := s.now()
	var due []dueHotel
	err := s.db.StatementAcrossHotels(ctx, "find hotels to remind", func(tx postgres.UnscopedTx) error {
		return tx.Raw(`
			SELECT `+postgres.Columns[hotel.Hotel]("h")+`, overdue.forms, near.follow_ups, s.reminded_at
			FROM hotels h LEFT JOIN alert_settings s ON s.hotel_id = h.id,
			LATERAL make_interval(hours => coalesce(s.remind_after_hours, @default)) AS wait,
			LATERAL (
			    SELECT jsonb_agg(DISTINCT form) AS forms FROM enquiries WHERE hotel_id = h.id AND `+unanswered+`
			    AND `+waitBegan+` + wait BETWEEN greatest(s.reminded_at, @week_ago) AND @now
			    AND h.created_at + wait <= @now) AS overdue,
			LATERAL (
			    SELECT jsonb_agg(DISTINCT jsonb_build_object('Form', form, 'On', follow_up_on)) AS follow_ups
			    FROM enquiries WHERE hotel_id = h.id AND `+toFollowUp+` AND follow_up_on BETWEEN @first_day AND @last_day) AS near
			WHERE wait > '0' AND h.suspended_at IS NULL
			  AND (s.reminded_at IS NULL OR s.reminded_at < @gap_ago) AND coalesce(overdue.forms, near.follow_ups) IS NOT NULL`,
			map[string]any{
				"default": hotel.DefaultMailSettings().RemindAfterHours, "now": now, "gap_ago": now.Add(-minGap), "week_ago": now.Add(-week),
				"first_day": civil.DateOf(now.UTC().Add(-week)), "last_day": civil.DateOf(now.UTC()).AddDays(1),
			}).Scan(&due).Error
	})
	for _, h := range due {
		h.Forms = h.formsToRemind(now)
		if hour := now.In(h.Zone()).Hour(); hour >= dayStarts && hour < dayEnds && len(h.Forms) > 0 {
			err = errors.Join(err, s.enqueue(ctx, h, now))
		}
	}
	return err
}

func (s *Service) enqueue(ctx context.Context, h dueHotel, now time.Time) error {
	return s.db.InHotelUnlessLocked(ctx, tenant.Background(h.ID), "queue reminders", func(tx postgres.HotelTx) error {
		claim := tx.Exec(`
			INSERT INTO alert_settings AS s (hotel_id, reminded_at) VALUES (?, ?)
			ON CONFLICT (hotel_id) DO UPDATE SET reminded_at = excluded.reminded_at
			WHERE s.reminded_at IS NULL OR s.reminded_at < ?`, h.ID, now, now.Add(-minGap))
		if claim.Error != nil || claim.RowsAffected == 0 {
			return claim.Error
		}
		routing, err := hotel.LoadRouting(tx)
		if err != nil {
			return err
		}
		var jobs []river.JobArgs
		for _, recipient := range routing.Recipients(h.Forms...) {
			jobs = append(jobs, sendJob{Hotel: h.ID, Recipient: recipient})
		}
		return s.queue.Enqueue(tx, jobs...)
	})
}

// digest is what a reminder says to one recipient, who hears only of her own forms.
type digest struct {
	hotel.Routing
	// newest are some of those that are overdue.
	newest        []enquiry.Enquiry
	overdue, held int64
	// followUps are some of those that are due.
	followUps []enquiry.Enquiry
	due       int64
}

func (s *Service) write(ctx context.Context, job *river.Job[sendJob]) (letter.Letter, error) {
	var d digest
	err := s.db.InHotel(ctx, tenant.Background(job.Args.Hotel), "load a reminder", func(tx postgres.HotelTx) (err error) {
		d, err = loadDigest(tx, job.Args.Recipient, s.now())
		return err
	})
	if err != nil || d.overdue+d.due == 0 || d.Hotel.Awaits(job.Args.Recipient) {
		return letter.Letter{}, err
	}
	body := s.body(d)
	return letter.Letter{
		To: job.Args.Recipient, Subject: body.Heading, Body: body, ID: letter.IDOf(job.JobRow),
		Age: queue.Age(job.JobRow), MaxAge: maxAge, DropLate: true,
	}, nil
}

func loadDigest(tx postgres.HotelTx, recipient string, now time.Time) (d digest, err error) {
	if d.Routing, err = hotel.LoadRouting(tx); err != nil {
		return d, err
	}
	settings, err := hotel.LoadMailSettings(tx, d.Hotel.ID)
	hours := settings[d.Hotel.ID].RemindAfterHours
	if err != nil || hours == 0 {
		return d, err
	}
	cutoff := now.Add(-time.Duration(hours) * time.Hour)
	hers := func() *gorm.DB {
		return tx.Model(&enquiry.Enquiry{}).Where("form = ANY(?::text[])", postgres.Array(d.FormsOf(recipient).Slugs()))
	}
	err = hers().Where(unanswered).Where(waitBegan+" <= ?", cutoff).
		Count(&d.overdue).Order(waitBegan + " DESC, id DESC").Limit(maxListed).Find(&d.newest).Error
	if err != nil {
		return d, err
	}
	err = hers().Where(toFollowUp).Where("follow_up_on <= ?", d.Hotel.Today(now)).
		Count(&d.due).Order("follow_up_on DESC, id DESC").Limit(maxListed).Find(&d.followUps).Error
	if err != nil {
		return d, err
	}
	err = hers().Where("spam AND received_at > ?", now.Add(-week)).Count(&d.held).Error
	return d, err
}

func (s *Service) body(d digest) email.Letter {
	say := i18n.For(d.Hotel.Language)
	subject := "mail.reminder_subject"
	if slices.ContainsFunc(d.newest, func(e enquiry.Enquiry) bool { return !e.AboutStay() }) {
		subject = "mail.reminder_other_subject"
	}
	body := email.Letter{
		Language:   say.Language(),
		Heading:    say.T(subject, "Hotel", d.Hotel.Name, "Number", d.overdue),
		Paragraphs: []string{say.T("mail.reminder_body")},
		Button:     email.Link{Label: say.T("mail.open_inbox"), URL: s.baseURL + enquiry.InboxPath(d.Hotel.Slug)},
		Footer:     say.T("mail.reminder_footer"),
	}
	if d.overdue == 0 {
		body.Heading, body.Paragraphs = say.T("due.subject", "Hotel", d.Hotel.Name, "Number", d.due), nil
	}
	if d.due > 0 {
		body.Paragraphs = append(body.Paragraphs, say.T("due.body", "Number", d.due))
	}
	if d.held > 0 {
		body.Paragraphs = append(body.Paragraphs, say.T("mail.reminder_spam", "Number", d.held))
	}
	isDue := func(e enquiry.Enquiry) bool {
		return slices.ContainsFunc(d.followUps, func(due enquiry.Enquiry) bool { return due.ID == e.ID })
	}
	for _, e := range append(slices.DeleteFunc(d.newest, isDue), d.followUps...) {
		label := e.Headline(say, weblink.Defuse(e.Labelled(d.Forms, e.Guest())))
		if isDue(e) {
			label = say.T("due.item", "Date", say.DayAndMonth(e.FollowUpOn), "Enquiry", label)
		}
		body.Items = append(body.Items, email.Link{Label: label, URL: s.baseURL + enquiry.Path(d.Hotel.Slug, e.ID)})
	}
	return body
}
