package webhook

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/riverqueue/river"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/duplicate"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/feed"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/offer"
	"github.com/hotelierkit/enquiries/internal/outbound"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	maxPause = time.Hour
	// giveUpAfter counts from when the job was made, so a resend has all of it again.
	giveUpAfter = 72 * time.Hour
	// maxFailingRequests is half of the queue's workers. The other half is always there
	// for receivers that answer, however many events wait for one that hangs.
	maxFailingRequests = 8
	failingWait        = 10 * time.Second
)

type job struct {
	Hotel    tenant.HotelID `json:"hotel"`
	Delivery DeliveryID     `json:"delivery"`
}

func (job) Kind() string { return "send_webhook" }

func (job) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Webhooks}
}

// outgoing is all that one attempt needs.
type outgoing struct {
	delivery Delivery
	endpoint Endpoint
	hotel    hotel.Hotel
	forms    hotel.Forms
	enquiry  enquiry.Enquiry
	// message is nil unless the delivery is about one.
	message *conversation.Message
	// offer is nil unless that message is about one.
	offer *offer.Item
}

// deliver makes one attempt. A crash between sending and recording repeats the event, under the same id.
func (s *Service) deliver(ctx context.Context, j *river.Job[job]) error {
	out, err := s.prepare(ctx, j)
	if fault.Is(err, fault.NotFound) {
		return nil // the enquiry is erased, the hotel deleted, the endpoint removed, or the job replaced
	}
	if err != nil || out.delivery.State != Waiting {
		return err
	}
	if wait := out.endpoint.pauseLeft(s.config.Now()); wait > 0 {
		return river.JobSnooze(wait)
	}
	if out.endpoint.FailingSince != nil {
		select {
		case s.failing <- struct{}{}:
			defer func() { <-s.failing }()
		default:
			return river.JobSnooze(failingWait + rand.N(failingWait))
		}
	}

	age := time.Since(j.CreatedAt)
	d, err := s.attempt(ctx, out, age > giveUpAfter)
	if err == nil && d.State == Waiting {
		return river.JobSnooze(max(queue.Pause(age, maxPause), d.RetryAfter))
	}
	return err
}

// prepare loads what a job sends, and closes the delivery if it may no longer be sent.
func (s *Service) prepare(ctx context.Context, j *river.Job[job]) (out outgoing, err error) {
	err = s.db.InHotel(ctx, tenant.Background(j.Args.Hotel), "load a delivery", func(tx postgres.HotelTx) error {
		d := &out.delivery
		if err := tx.Take(d, "id = ? AND job_id = ? AND state = ?", j.Args.Delivery, j.ID, Waiting).Error; err != nil {
			return err
		}
		if err := out.address(tx, d.EndpointID); err != nil {
			return err
		}
		// With the lock, a release either comes first or finds the delivery withheld and makes another.
		if out.enquiry, err = enquiry.Load(tx.Locked(postgres.ForShare), *d.EnquiryID); err != nil {
			return err
		}
		if out.enquiry, err = duplicate.WithLink(tx, out.enquiry); err != nil {
			return err
		}
		if d.MessageID != nil {
			if err := s.loadMessage(tx, &out); err != nil {
				return err
			}
		}
		switch {
		case !feed.MayLeave(out.enquiry):
			d.State = Withheld
		case out.endpoint.State != On:
			d.State, d.Result = Failed, Result{Problem: SwitchedOff}
		default:
			return nil
		}
		return store(tx, *d)
	})
	return out, err
}

func (s *Service) loadMessage(tx postgres.HotelTx, out *outgoing) error {
	out.message = &conversation.Message{}
	if err := tx.Take(out.message, "id = ?", *out.delivery.MessageID).Error; err != nil || !out.message.OfferID.Valid {
		return err
	}
	o, err := offer.Load(tx, offer.ID{UUID: out.message.OfferID.UUID})
	out.offer = new(o.Item(s.config.BaseURL, out.hotel.Today(s.config.Now())))
	return err
}

func (out *outgoing) address(tx postgres.HotelTx, to EndpointID) error {
	if err := tx.Take(&out.endpoint, "id = ?", to).Error; err != nil {
		return err
	}
	routing, err := hotel.LoadRouting(tx)
	out.hotel, out.forms = routing.Hotel, routing.Forms
	return err
}

// SendTest sends an example at once, whether the endpoint is on or off, and says what came of it.
func (s *Service) SendTest(ctx context.Context, scope tenant.Scope, to EndpointID) (Result, error) {
	out := outgoing{enquiry: example(s.config.Now())}
	err := s.db.InHotel(ctx, scope, "prepare a test delivery", func(tx postgres.HotelTx) error {
		if err := out.address(tx, to); err != nil {
			return err
		}
		// It has no job to finish it, so it counts as failed until it is known to have arrived.
		out.delivery = s.newDelivery(out.endpoint, Test, nil)
		out.delivery.State = Failed
		return tx.Create(&out.delivery).Error
	})
	if err != nil {
		return Result{}, err
	}
	d, err := s.attempt(ctx, out, true)
	return d.Result, err
}

// attempt sends the request and records the result. No transaction is open while the receiver thinks.
func (s *Service) attempt(ctx context.Context, out outgoing, last bool) (d Delivery, err error) {
	d, now := out.delivery, s.config.Now()
	// A request that cannot be made fails as one that cannot be sent does, and so comes to an end.
	d.Result, d.Attempts, d.AttemptedAt = Result{Problem: outbound.Unreachable}, d.Attempts+1, &now
	if request, err := s.request(ctx, out, now); err == nil {
		d.Result = Result(outbound.Send(s.client, request))
	}
	switch {
	case d.Problem == "":
		d.State = Delivered
	case last || d.HTTPStatus == http.StatusGone:
		d.State = Failed
	}

	scope := tenant.Background(d.HotelID)
	return d, s.db.InHotel(ctx, scope, "record a delivery", func(tx postgres.HotelTx) error {
		if err := notePause(tx, out.endpoint, d, s.config.Now()); err != nil {
			return err
		}
		if err := noteHealth(tx, out.endpoint, d); err != nil {
			return err
		}
		return store(tx, d)
	})
}

// store leaves a delivery alone that a resend has given to another job meanwhile.
func store(tx postgres.HotelTx, d Delivery) error {
	return tx.Model(&d).Where("job_id = ?", d.JobID).
		Select("state", "attempts", "attempted_at", "http_status", "problem").Updates(&d).Error
}

// noteHealth writes to the endpoint only when the attempt says something new about its present address.
func noteHealth(tx postgres.HotelTx, e Endpoint, d Delivery) error {
	endpoint := tx.Model(&e).Where("url = ?", e.URL)
	switch {
	case d.State == Delivered:
		if back := endpoint.Where("failing_since IS NOT NULL").Update("failing_since", nil); back.Error != nil || back.RowsAffected == 0 {
			return back.Error
		}
		return hurry(tx, e.ID)
	case d.HTTPStatus != http.StatusGone:
		return endpoint.Where("failing_since IS NULL").Update("failing_since", d.AttemptedAt).Error
	}
	if gone := endpoint.Where("state = ?", On).Update("state", Gone); gone.Error != nil || gone.RowsAffected == 0 {
		return gone.Error
	}
	return audit.Record(tx, tx.Scope, "webhook.gone", audit.Details{"Host": e.Host()})
}
