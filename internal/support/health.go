package support

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/flood"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/onboarding"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/standby"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// maxListed is how many of each kind of trouble [Health] names.
const maxListed = 20

// Health is what needs the staff's attention across hotels.
type Health struct {
	Alerts   alert.Health
	Messages conversation.Backlog
	Failing  []alert.FailingRecipient
	Backlog  Backlog
	Floods   []flood.Flood
	Quiet    onboarding.Page
	Closed   onboarding.Page
	Standby  Standby
}

// Standby is what is known of the standby, if one is Expected.
type Standby struct {
	standby.Report
	Expected, Silent bool
}

// Backlog is the missed alerts across hotels.
type Backlog struct {
	// Hotels are those with the most, the worst first.
	Hotels []MissedAt
	// HotelCount and Enquiries count them all.
	HotelCount, Enquiries int
}

// MissedAt is one hotel's missed alerts.
type MissedAt struct {
	HotelID    tenant.HotelID
	Slug, Name string
	Enquiries  int
	Since      time.Time
}

// Health reads the database alone, so every process gives the same answer.
func (s *Service) Health(ctx context.Context) (Health, error) {
	var h Health
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if h.Quiet, err = s.Onboarding.FirstHotels(ctx, onboarding.Quiet, maxListed); err != nil || !s.HasStandby {
			return err
		}
		report, err := standby.LastReport(ctx, s.DB)
		h.Standby = Standby{Report: report, Expected: true, Silent: report.SilentAt(s.Now())}
		return err
	})
	group.Go(func() (err error) {
		if h.Alerts, err = s.Alerts.Health(ctx); err != nil {
			return err
		}
		h.Closed, err = s.Onboarding.FirstHotels(ctx, onboarding.Closed, maxListed)
		return err
	})
	group.Go(func() (err error) {
		if h.Failing, err = s.Alerts.FailingRecipients(ctx, maxListed); err != nil {
			return err
		}
		h.Backlog, err = s.Backlog(ctx)
		return err
	})
	group.Go(func() error {
		return s.DB.StatementAcrossHotels(ctx, "read the backlog of messages, and floods", func(tx postgres.UnscopedTx) (err error) {
			if h.Messages, err = conversation.ReadBacklog(tx); err != nil {
				return err
			}
			h.Floods, err = s.Floods.Read(tx)
			return err
		})
	})
	err := group.Wait()
	return h, err
}

// Backlog says what [Service.ResendAll] would send.
func (s *Service) Backlog(ctx context.Context) (Backlog, error) { return s.backlog(ctx, maxListed) }

// backlog takes nil for no limit.
func (s *Service) backlog(ctx context.Context, limit any) (backlog Backlog, err error) {
	var rows []struct {
		MissedAt
		AllHotels, AllEnquiries int
	}
	err = s.DB.StatementAcrossHotels(ctx, "read missed alerts", func(tx postgres.UnscopedTx) error {
		return tx.Raw(`
			SELECT m.hotel_id, m.enquiries, m.since, h.slug, h.name, count(*) OVER () AS all_hotels, sum(m.enquiries) OVER ()::bigint AS all_enquiries
			FROM (SELECT hotel_id, count(*) AS enquiries, min(owed_since) AS since FROM missed_enquiries GROUP BY hotel_id) AS m
			JOIN hotels h ON h.id = m.hotel_id AND `+hotel.NotDeleted+`
			ORDER BY m.enquiries DESC, h.slug LIMIT ?`, limit).Scan(&rows).Error
	})
	for _, row := range rows {
		backlog = Backlog{Hotels: append(backlog.Hotels, row.MissedAt), HotelCount: row.AllHotels, Enquiries: row.AllEnquiries}
	}
	return backlog, err
}

// ResendAll resends every hotel's missed alerts and says how many that was. Each hotel's
// are queued in their own transaction, and a second run after a break sends none twice.
func (s *Service) ResendAll(ctx context.Context, actor tenant.Actor, progress onboarding.Progress) (enquiries int, err error) {
	backlog, err := s.backlog(ctx, nil)
	if err != nil {
		return 0, err
	}
	for done, missed := range backlog.Hotels {
		resent, err := s.Alerts.ResendMissed(ctx, actor.In(missed.HotelID))
		if err != nil {
			return enquiries, err
		}
		enquiries += resent.Enquiries
		progress(done+1, len(backlog.Hotels))
	}
	return enquiries, nil
}
