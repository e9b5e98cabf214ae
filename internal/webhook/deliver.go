package webhook

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/feed"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	longestRetry = time.Hour
	// giveUpAfter counts from when the job was made, so a resend has all of it again.
	giveUpAfter = 72 * time.Hour
	// doubtfulPlaces is half of the queue's workers. The other half is always there
	// for receivers that answer, however many events wait for one that hangs.
	doubtfulPlaces = 8
	doubtfulWait   = 10 * time.Second
)

type job struct {
	Hotel    tenant.HotelID `json:"hotel"`
	Delivery DeliveryID     `json:"delivery"`
}

func (job) Kind() string { return "send_webhook" }

func (job) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Webhooks}
}

// parcel is all that one attempt needs.
type parcel struct {
	delivery Delivery
	endpoint Endpoint
	hotel    hotel.Hotel
	enquiry  enquiry.Enquiry
}

// deliver makes one attempt. A crash between sending and recording repeats the event, under the same id.
func (s *Service) deliver(ctx context.Context, j *river.Job[job]) error {
	p, err := s.prepare(ctx, j)
	if fault.Is(err, fault.NotFound) {
		return nil // the enquiry is erased, the endpoint removed, or the job replaced
	}
	if err != nil || p.delivery.State != Waiting {
		return err
	}
	if p.endpoint.FailingSince != nil {
		select {
		case s.doubtful <- struct{}{}:
			defer func() { <-s.doubtful }()
		default:
			return river.JobSnooze(doubtfulWait + rand.N(doubtfulWait))
		}
	}

	age := time.Since(j.CreatedAt)
	d, err := s.attempt(ctx, p, age > giveUpAfter)
	if err == nil && d.State == Waiting {
		return queue.Later(age, longestRetry)
	}
	return err
}

// prepare loads a job's parcel, and closes the delivery if it may no longer be sent.
func (s *Service) prepare(ctx context.Context, j *river.Job[job]) (p parcel, err error) {
	err = s.db.InHotel(ctx, tenant.Background(j.Args.Hotel), func(tx *gorm.DB) error {
		d := &p.delivery
		if err := tx.Take(d, "id = ? AND job_id = ? AND state = ?", j.Args.Delivery, j.ID, Waiting).Error; err != nil {
			return err
		}
		if err := p.address(tx, d.EndpointID); err != nil {
			return err
		}
		// With the lock, a release either comes first or finds the delivery withheld and makes another.
		if p.enquiry, err = enquiry.Load(tx.Clauses(clause.Locking{Strength: "SHARE"}), *d.EnquiryID); err != nil {
			return err
		}
		switch {
		case !feed.MayLeave(p.enquiry):
			d.State = Withheld
		case p.endpoint.State != On:
			d.State, d.Result = Failed, Result{Problem: SwitchedOff}
		default:
			return nil
		}
		return store(tx, *d)
	})
	return p, err
}

func (p *parcel) address(tx *gorm.DB, to EndpointID) (err error) {
	if err := tx.Take(&p.endpoint, "id = ?", to).Error; err != nil {
		return err
	}
	p.hotel, err = hotel.Load(tx, p.endpoint.HotelID)
	return err
}

// SendTest sends an example at once, whether the endpoint is on or off, and says what came of it.
func (s *Service) SendTest(ctx context.Context, scope tenant.Scope, to EndpointID) (Result, error) {
	p := parcel{enquiry: example(s.config.Now())}
	err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if err := p.address(tx, to); err != nil {
			return err
		}
		// It has no job to finish it, so it counts as failed until it is known to have arrived.
		p.delivery = s.newDelivery(p.endpoint, Test, nil)
		p.delivery.State = Failed
		return tx.Create(&p.delivery).Error
	})
	if err != nil {
		return Result{}, err
	}
	d, err := s.attempt(ctx, p, true)
	return d.Result, err
}

// attempt sends the parcel and records the result. No transaction is open while the receiver thinks.
func (s *Service) attempt(ctx context.Context, p parcel, last bool) (d Delivery, err error) {
	d, now := p.delivery, s.config.Now()
	// A request that cannot be made fails as one that cannot be sent does, and so comes to an end.
	d.Result, d.Attempts, d.AttemptedAt = Result{Problem: Unreachable}, d.Attempts+1, &now
	if request, err := s.request(ctx, p, now); err == nil {
		d.Result = send(s.client, request)
	}
	switch {
	case d.Problem == "":
		d.State = Delivered
	case last || d.HTTPStatus == http.StatusGone:
		d.State = Failed
	}

	scope := tenant.Background(d.HotelID)
	return d, s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if err := noteHealth(tx, scope, p.endpoint, d); err != nil {
			return err
		}
		return store(tx, d)
	})
}

// store leaves a delivery alone that a resend has given to another job meanwhile.
func store(tx *gorm.DB, d Delivery) error {
	return tx.Model(&d).Where("job_id = ?", d.JobID).
		Select("state", "attempts", "attempted_at", "http_status", "problem").Updates(&d).Error
}

// noteHealth writes to the endpoint only when the attempt says something new about its present address.
func noteHealth(tx *gorm.DB, scope tenant.Scope, e Endpoint, d Delivery) error {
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
	return audit.Record(tx, scope, "webhook.gone", audit.Details{"Host": e.Host()})
}
