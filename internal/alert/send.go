package alert

import (
	"context"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// batchJob sends whichever copies are next. It names none, so that a backlog of jobs decides nothing about the order.
type batchJob struct{}

func (batchJob) Kind() string { return "alert_send_batch" }

func (batchJob) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: queue.Alerts} }

// sendBatch claims copies and sends them. While more may be queued, the job comes round again.
func (s *Service) sendBatch(ctx context.Context, job *river.Job[batchJob]) error {
	if job.Attempt > 1 {
		err := s.lane.AcrossHotels(ctx, "queue the alerts of an attempt that failed", func(tx postgres.UnscopedTx) error {
			return s.requeue(tx, `SELECT hotel_id, id FROM alerts WHERE `+unsent+` AND job_id = ?`, job.ID)
		})
		if err != nil {
			return err
		}
	}
	var more bool
	err := letter.Batch[delivery]{
		Claim: func(ctx context.Context) (claimed []delivery, err error) {
			if claimed, more, err = s.claim(ctx, job.ID); err == nil {
				s.load(ctx, claimed)
			}
			return claimed, err
		},
		Write: s.writeAlert,
		Return: func(ctx context.Context, left []delivery) error {
			s.nextHotel, more = left[0].HotelID, false // they get a job of their own
			return s.unclaim(ctx, job.ID, keysOf(left))
		},
	}.Send(ctx, s.letters, job.JobRow)
	if err == nil && more {
		return river.JobSnooze(0)
	}
	return err
}

// writeAlert makes a claimed copy's email, if the copy is still owed.
func (s *Service) writeAlert(ctx context.Context, d delivery) (letter.Letter, error) {
	switch {
	case d.err != nil || !d.State.Unsent():
		return letter.Letter{}, d.err
	case !(topic{d.enquiry, d.MessageID}).owed() || !d.routing.RecipientsOf(d.enquiry.Form).Has(d.Recipient):
		return letter.Letter{}, s.withdraw(ctx, d.Alert)
	case d.routing.Hotel.Awaits(d.Recipient):
		return letter.Letter{}, nil // the sweep revives it once an owner has joined
	}
	if err := s.loadConversation(ctx, &d); err != nil {
		return letter.Letter{}, err
	}
	l := s.compose(d)
	// The age counts from the first attempt, so time without a mail server does not use it up.
	l.Age, l.MaxAge = d.FailingFor, letter.GiveUpAfter
	l.Record = func(ctx context.Context, o letter.Outcome) error {
		return s.record(ctx, outcome{of: d.Alert, state: State(o.State), answer: o.Answer, relayFault: o.RelayFault, retryIn: o.RetryIn})
	}
	return l, nil
}

// withdraw ends a copy that is no longer owed. If the enquiry itself still is, the
// present recipients are given theirs, so that changing an address never loses an alert.
func (s *Service) withdraw(ctx context.Context, a Alert) error {
	return s.lane.InHotel(ctx, tenant.Background(a.HotelID), "withdraw an alert", func(tx postgres.HotelTx) error {
		t := topic{message: a.MessageID}
		if err := tx.Locked(postgres.ForUpdate).Find(&t.Enquiry, "id = ?", a.EnquiryID).Error; err != nil {
			return err
		}
		if err := withdrawWhere(tx, "id = ?", a.ID); err != nil {
			return err
		}
		return s.fanOut(tx, []topic{t})
	})
}

func withdrawWhere(tx postgres.HotelTx, condition string, values ...any) error {
	return tx.Model(&Alert{}).Where(unsent).Where(condition, values...).
		Updates(map[string]any{"state": Withdrawn, "changed_at": gorm.Expr("now()")}).Error
}
