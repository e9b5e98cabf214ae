package alert

import (
	"context"
	"slices"
	"strconv"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// resendBatch bounds how many enquiries one transaction locks.
const resendBatch = 200

// Resent counts what a resend did.
type Resent struct {
	// Enquiries were looked at, and Emails are new copies.
	Enquiries, Emails int
}

// ResendMissed mails each present recipient who has no accepted copy of a missed alert.
// Repeating it sends nothing twice: a resend that is still unsent is hurried, not replaced.
func (s *Service) ResendMissed(ctx context.Context, scope tenant.Scope) (Resent, error) {
	var ids []enquiry.ID
	err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if err := tx.Raw(`SELECT enquiry_id FROM missed_enquiries ORDER BY 1`).Scan(&ids).Error; err != nil || len(ids) == 0 {
			return err
		}
		return audit.Record(tx, scope, "alerts.resent", audit.Details{"Enquiries": strconv.Itoa(len(ids))})
	})
	if err != nil {
		return Resent{}, err
	}
	total := Resent{Enquiries: len(ids)}
	for some := range slices.Chunk(ids, resendBatch) {
		err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
			var batch []enquiry.Enquiry
			if err := postgres.Locked(tx).Order("id").Find(&batch, "id = ANY(?::uuid[])", postgres.Array(some)).Error; err != nil {
				return err
			}
			hotels, copies, err := loadStanding(tx, batch)
			if err != nil {
				return err
			}
			var p resendPlan
			for _, e := range batch {
				p.add(e, hotels[e.HotelID].Recipients, copies[e.ID], false)
			}
			total.Emails += len(p.fresh)
			return s.carryOut(tx, scope, p, hotels)
		})
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// Resend mails one enquiry's alert again: to the present recipients who lack it, or to
// all of them when nothing is amiss. Seen is the number of copies in the [Log] that the
// person was shown. If there are more by now, somebody has pressed already.
func (s *Service) Resend(ctx context.Context, scope tenant.Scope, id enquiry.ID, seen int) (done Resent, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		e, err := enquiry.Load(postgres.Locked(tx), id)
		if err != nil {
			return err
		}
		if !e.OwedAlert() {
			return fault.New(fault.Conflict, "alerts.not_owed")
		}
		hotels, copies, err := loadStanding(tx, []enquiry.Enquiry{e})
		if err != nil || len(copies[id]) > seen {
			return err
		}
		recipients := hotels[e.HotelID].Recipients
		amiss := slices.ContainsFunc(copies[id], func(a Alert) bool { return a.Unresolved }) ||
			slices.ContainsFunc(recipients, func(to string) bool { return copies[id].latest(to).State != Accepted })
		var p resendPlan
		p.add(e, recipients, copies[id], !amiss)
		done = Resent{Enquiries: 1, Emails: len(p.fresh)}
		return s.carryOut(tx, scope, p, hotels)
	})
	return done, err
}

// resendPlan is what a resend will do to a batch of locked enquiries.
type resendPlan struct {
	fresh     []Alert
	withdrawn []ID
	hurried   []int64
	// resent get a new copy. For settled, every present recipient has one already.
	resent, settled []enquiry.ID
}

func (p *resendPlan) add(e enquiry.Enquiry, recipients []string, had copies, toAll bool) {
	if !e.OwedAlert() {
		return
	}
	for _, a := range had {
		if a.State.Unsent() && (!a.Resent || !slices.Contains(recipients, a.Recipient)) {
			p.withdrawn = append(p.withdrawn, a.ID)
		}
	}
	fresh, hurried := len(p.fresh), len(p.hurried)
	for _, recipient := range recipients {
		switch latest := had.latest(recipient); {
		case latest.State.Unsent() && latest.Resent:
			p.hurried = append(p.hurried, latest.JobID)
		case latest.State != Accepted || toAll:
			p.fresh = append(p.fresh, Alert{HotelID: e.HotelID, EnquiryID: &e.ID, Recipient: recipient, Resent: true})
		}
	}
	if len(p.fresh) > fresh {
		p.resent = append(p.resent, e.ID)
	} else if len(p.hurried) == hurried {
		p.settled = append(p.settled, e.ID)
	}
}

func (s *Service) carryOut(tx *gorm.DB, scope tenant.Scope, p resendPlan, hotels audiences) error {
	if err := withdrawWhere(tx, "id = ANY(?::uuid[])", postgres.Array(p.withdrawn)); err != nil {
		return err
	}
	err := tx.Exec(`UPDATE alerts SET unresolved = false WHERE unresolved AND enquiry_id = ANY(?::uuid[])`,
		postgres.Array(p.settled)).Error
	if err != nil {
		return err
	}
	if err := s.create(tx, p.fresh, hotels); err != nil {
		return err
	}
	events := make([]enquiry.Event, len(p.resent))
	for i, id := range p.resent {
		events[i] = enquiry.NewEvent(scope, id, "alert_resent", nil)
	}
	if err := enquiry.Record(tx, events...); err != nil {
		return err
	}
	return queue.Hurry(tx, p.hurried, 0)
}
