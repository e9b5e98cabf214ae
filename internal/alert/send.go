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
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// longestRetry leaves room for the scheduler and the attempt itself within five minutes.
	longestRetry = 4 * time.Minute
	giveUpAfter  = 72 * time.Hour
	// recordTimeout is the time to write an outcome down, even when the job's own has run out.
	recordTimeout = 5 * time.Second
)

type sendJob struct {
	Hotel tenant.HotelID `json:"hotel"`
	Alert ID             `json:"alert"`
}

func (sendJob) Kind() string { return "alert_send" }

// delivery is a copy with all that its email is made from.
type delivery struct {
	Alert
	ReplyToGuest bool

	hotel   hotel.Hotel
	enquiry enquiry.Enquiry
}

// send delivers one copy at least once. A crash between the mail server's acceptance
// and the record of it repeats the email, which costs the hotel less than a missed enquiry.
func (s *Service) send(ctx context.Context, job *river.Job[sendJob]) error {
	d, err := s.loadDelivery(ctx, job.Args)
	switch {
	case fault.Is(err, fault.NotFound): // erased
		return nil
	case err != nil:
		return err
	case !d.State.Unsent() || d.JobID != job.ID:
		return nil
	case !d.enquiry.OwedAlert() || !slices.Contains(d.hotel.AlertEmails, d.Recipient):
		return s.withdraw(ctx, d.Alert)
	}
	msg, err := s.compose(ctx, d)
	if err != nil {
		return err
	}

	// No transaction is open here, so a slow mail server cannot drain the pool.
	answer, err := s.mail.Send(ctx, msg)
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err() // we are stopping, which says nothing about the mail server
	}
	if errors.Is(err, mailer.ErrBusy) {
		return river.JobSnooze(queue.ShortestWait) // nor does waiting our turn
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if err != nil {
		return s.recordFailure(ctx, d.Alert, mailer.FailureOf(err))
	}
	return s.record(ctx, d.Alert, outcome{state: Accepted, answer: answer})
}

func (s *Service) loadDelivery(ctx context.Context, job sendJob) (d delivery, err error) {
	err = s.lane.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		err := tx.Raw(`
			SELECT a.*, coalesce(s.reply_to_guest, true) AS reply_to_guest
			FROM alerts a LEFT JOIN alert_settings s USING (hotel_id)
			WHERE a.hotel_id = ? AND a.id = ?`, job.Hotel, job.Alert).Take(&d).Error
		if err != nil {
			return err
		}
		if d.hotel, err = hotel.Load(tx, job.Hotel); err != nil {
			return err
		}
		if d.EnquiryID == nil {
			d.enquiry = testEnquiry(d.hotel, d.Alert)
			return nil
		}
		return tx.Take(&d.enquiry, "hotel_id = ? AND id = ?", job.Hotel, d.EnquiryID).Error
	})
	return d, err
}

func (s *Service) recordFailure(ctx context.Context, a Alert, failure *mailer.Failure) error {
	var failingFor time.Duration
	if a.FirstTriedAt != nil {
		failingFor = time.Since(*a.FirstTriedAt)
	}
	o := outcome{state: Retrying, answer: failure.Answer, relayFault: !failure.Recipient}
	if failure.Permanent || failingFor > giveUpAfter {
		o.state = Failed
	}
	if o.state != a.State {
		s.log.WarnContext(ctx, "an alert was not accepted", "hotel", a.HotelID, "alert", a.ID, "state", o.state, "error", failure)
	}
	if err := s.record(ctx, a, o); err != nil || o.state == Failed {
		return err
	}
	return queue.Later(failingFor, longestRetry)
}

// withdraw ends a copy that is no longer owed. If the enquiry itself still is, the
// present recipients are given theirs, so that changing an address never loses an alert.
func (s *Service) withdraw(ctx context.Context, a Alert) error {
	return s.lane.InHotel(ctx, tenant.Background(a.HotelID), func(tx *gorm.DB) error {
		var owner []enquiry.Enquiry
		if err := postgres.Locked(tx).Find(&owner, "id = ?", a.EnquiryID).Error; err != nil {
			return err
		}
		if err := withdrawWhere(tx, "id = ?", a.ID); err != nil {
			return err
		}
		return s.FanOut(tx, owner)
	})
}

func withdrawWhere(tx *gorm.DB, condition string, values ...any) error {
	return tx.Exec(`UPDATE alerts SET state = 'withdrawn', changed_at = now() WHERE `+unsent+` AND `+condition, values...).Error
}
