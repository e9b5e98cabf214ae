// Package flood keeps the count against each hotel's budget in the database, so that it holds across
// restarts and servers, and says which hotels are past theirs.
package flood

import (
	"context"
	"log/slog"
	"time"

	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	shareEvery   = time.Second
	shareTimeout = 3 * time.Second
	// lingers keeps a flood that hovers about the budget from coming and going on people's pages.
	lingers = time.Hour
)

// Service counts what dispatch sees, and passes the count on to intake.
type Service struct {
	db    *postgres.DB
	meter *budget.Meter
	log   *slog.Logger
	now   func() time.Time
}

// NewService returns the service for intake's meter.
func NewService(db *postgres.DB, meter *budget.Meter, log *slog.Logger, now func() time.Time) *Service {
	return &Service{db: db, meter: meter, log: log, now: now}
}

// budgetUse is a hotel's [budget.Use] as it is stored.
type budgetUse struct {
	HotelID tenant.HotelID `gorm:"primaryKey"`
	budget.Use
	PassedAt *time.Time
}

// Flood is a hotel that is past its budget, or was within the last hour.
type Flood struct {
	Slug, Name string
	budget.Use
	Budget budget.Budget `gorm:"-"`
	// PassedAt is when an enquiry last came that was past it.
	PassedAt time.Time
}

// Of lists the hotel's flood, if it has one.
func (s *Service) Of(ctx context.Context, scope tenant.Scope) (floods []Flood, err error) {
	err = s.db.InHotel(ctx, scope, "look for a flood", func(tx postgres.HotelTx) error {
		floods, err = s.Read(tx)
		return err
	})
	return floods, err
}

// Read lists the floods of the hotels that tx sees, the latest first.
func (s *Service) Read(tx postgres.Tx) (floods []Flood, err error) {
	var passed []Flood
	now := s.now()
	err = tx.Raw(`
		SELECT h.slug, h.name, u.enquiries, u.bytes, u.at, u.passed_at FROM budget_uses u JOIN hotels h ON h.id = u.hotel_id
		WHERE u.passed_at > ? AND `+hotel.NotDeleted+` ORDER BY u.passed_at DESC`, now.AddDate(0, 0, -1)).Scan(&passed).Error
	for _, f := range passed {
		f.Use, f.Budget = s.meter.Drained(f.Use, now), s.meter.Budget
		if f.Budget.IsPast(f.Use) || now.Sub(f.PassedAt) < lingers {
			floods = append(floods, f)
		}
	}
	return floods, err
}

// Run calls [Service.Share] at once and then each second, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for tick := time.Tick(shareEvery); ; {
		if err := s.Share(ctx); err != nil {
			s.log.DebugContext(ctx, "intake goes by its own count of the budgets", "error", err)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return nil
		}
	}
}

// Share tells this process's intake what all have stored. It passes over the hotels that are far within their budget, which are nearly all.
func (s *Service) Share(ctx context.Context) error {
	const parts = 10
	if s.meter.Budget == (budget.Budget{}) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, shareTimeout)
	defer cancel()
	var busy []budgetUse
	err := s.db.StatementAcrossHotels(ctx, "read the use of budgets", func(tx postgres.UnscopedTx) error {
		return tx.Find(&busy, "enquiries > ? OR bytes > ?", float64(s.meter.Enquiries)/parts, float64(s.meter.Bytes)/parts).Error
	})
	for _, known := range busy {
		s.meter.Learn(known.HotelID, known.Use, s.now())
	}
	return err
}
