package alert

import (
	"context"
	"slices"
	"strconv"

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
	// Enquiries were looked at, and Emails are the copies that no earlier resend had asked for.
	Enquiries, Emails int
}

// ResendMissed mails each present recipient who has no accepted copy of a missed alert.
// It sends nothing twice: an unsent copy may be with the mail server at this moment, so it
// is hurried and never replaced.
func (s *Service) ResendMissed(ctx context.Context, scope tenant.Scope) (Resent, error) {
	var ids []enquiry.ID
	err := s.db.InHotel(ctx, scope, "list missed alerts", func(tx postgres.HotelTx) error {
		if err := tx.Raw(`SELECT enquiry_id FROM missed_enquiries ORDER BY 1`).Scan(&ids).Error; err != nil || len(ids) == 0 {
			return err
		}
		return audit.Record(tx, scope, "alerts.resent", audit.Details{"Enquiries": strconv.Itoa(len(ids))})
	})
	if err != nil {
		return Resent{}, err
	}
	total, digests := Resent{Enquiries: len(ids)}, map[string]bool{}
	for some := range slices.Chunk(ids, resendBatch) {
		err := s.db.InHotel(ctx, scope, "resend missed alerts", func(tx postgres.HotelTx) error {
			var batch []enquiry.Enquiry
			if err := tx.Locked(postgres.ForUpdate).Order("id").Find(&batch, "id = ANY(?::uuid[])", postgres.Array(some)).Error; err != nil {
				return err
			}
			hotels, copies, err := loadStanding(tx, batch)
			if err != nil {
				return err
			}
			p := resendPlan{digests: digests}
			for _, e := range batch {
				for _, t := range copies[e.ID].topics(e) {
					p.add(t, hotels[e.HotelID].RecipientsOf(e.Form), copies[e.ID].of(t), false)
				}
			}
			total.Emails += p.emails
			return s.carryOut(tx, p)
		})
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// Resend mails one enquiry's alert again: to the present recipients who lack it, or its latest news to
// all of them when nothing is amiss. Seen is [Log.Ended] of the log that the person was shown.
// Whoever has had a copy since then, by another press or by a retry, gets no second one.
func (s *Service) Resend(ctx context.Context, scope tenant.Scope, id enquiry.ID, seen int) (done Resent, err error) {
	err = s.db.InHotel(ctx, scope, "resend an alert", func(tx postgres.HotelTx) error {
		e, err := enquiry.Load(tx.Locked(postgres.ForUpdate), id)
		if err != nil {
			return err
		}
		hotels, copies, err := loadStanding(tx, []enquiry.Enquiry{e})
		if err != nil {
			return err
		}
		had, recipients := copies[id], hotels[e.HotelID].RecipientsOf(e.Form)
		if !had.lastTopic(e).owed() {
			return fault.New(fault.Conflict, "alerts.not_owed")
		}
		topics := slices.DeleteFunc(had.topics(e), func(t topic) bool { return had.of(t).reachedAll(recipients) })
		toAll := len(topics) == 0 && len(had) <= seen
		if toAll {
			topics = []topic{had.lastTopic(e)}
		}
		var p resendPlan
		for _, t := range topics {
			p.add(t, recipients, had.of(t), toAll)
		}
		done = Resent{Enquiries: 1, Emails: p.emails}
		return s.carryOut(tx, p)
	})
	return done, err
}

// resendPlan is what a resend will do to a batch of locked enquiries.
type resendPlan struct {
	fresh []Alert
	// adopted are unsent first copies, which now count as resends.
	adopted, withdrawn []ID
	hurried            []int64
	// settled are the copies of topics where no present recipient's failure is left to make good.
	settled []ID
	// resent get a fresh or an adopted copy.
	resent []enquiry.ID
	emails int
	// digests has the recipients who get one. It is nil for the resend of one enquiry, whose fresh copies are whole alerts.
	digests map[string]bool
}

func (p *resendPlan) copies() int { return len(p.fresh) + len(p.adopted) }

// count adds the email of a fresh or an adopted copy. A digest counts once.
func (p *resendPlan) count(a Alert) {
	if !a.Digest || !p.digests[a.Recipient] {
		p.emails++
	}
	if a.Digest && p.digests != nil {
		p.digests[a.Recipient] = true
	}
}

func (p *resendPlan) add(t topic, recipients []string, had copies, toAll bool) {
	for _, a := range had {
		if a.State.Unsent() && !slices.Contains(recipients, a.Recipient) {
			p.withdrawn = append(p.withdrawn, a.ID)
		}
	}
	before, settled := p.copies(), true
	for _, recipient := range recipients {
		switch latest := had.latest(recipient); {
		case latest.State.Unsent() && latest.Resent:
			p.hurried, settled = append(p.hurried, latest.JobID), false
		case latest.State.Unsent():
			p.hurried, p.adopted = append(p.hurried, latest.JobID), append(p.adopted, latest.ID)
			p.count(latest)
		case latest.State != Accepted || toAll:
			p.fresh, settled = append(p.fresh, t.copyFor(recipient, true, p.digests != nil && had.inDigest())), false
			p.count(p.fresh[len(p.fresh)-1])
		}
	}
	if p.copies() > before && !slices.Contains(p.resent, t.ID) {
		p.resent = append(p.resent, t.ID)
	}
	for _, a := range had {
		if settled && a.Unresolved {
			p.settled = append(p.settled, a.ID)
		}
	}
}

func (s *Service) carryOut(tx postgres.HotelTx, p resendPlan) error {
	if err := withdrawWhere(tx, "id = ANY(?::uuid[])", postgres.Array(p.withdrawn)); err != nil {
		return err
	}
	if err := tx.Model(&Alert{}).Where("id = ANY(?::uuid[])", postgres.Array(p.adopted)).Update("resent", true).Error; err != nil {
		return err
	}
	err := tx.Model(&Alert{}).Where("id = ANY(?::uuid[])", postgres.Array(p.settled)).Update("unresolved", false).Error
	if err != nil {
		return err
	}
	if err := s.create(tx, p.fresh); err != nil {
		return err
	}
	events := make([]enquiry.Event, len(p.resent))
	for i, id := range p.resent {
		events[i] = enquiry.NewEvent(tx.Scope, id, "alert_resent", nil)
	}
	if err := enquiry.Record(tx, events...); err != nil {
		return err
	}
	return queue.Hurry(tx, p.hurried, 0)
}
