package flood

import (
	"maps"
	"slices"
	"time"

	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Count is the dispatch step that counts each guest's enquiry against its hotel's budget, held or not, and sets
// PastBudget in the batch. It takes two statements, and locks each hotel's count until the commit, so it comes late.
func (s *Service) Count(tx postgres.Tx, batch []enquiry.Enquiry) (err error) {
	defer fault.Wrap(&err, "count against budgets")
	if s.meter.Budget == (budget.Budget{}) {
		return nil
	}
	hotels := enquiry.Hotels(batch)
	var stored []budgetUse
	err = tx.Raw(`
		SELECT `+postgres.Columns[budgetUse]("u")+` FROM budget_uses u
		WHERE hotel_id = ANY(?::uuid[]) ORDER BY hotel_id FOR NO KEY UPDATE`, postgres.Array(hotels)).Find(&stored).Error
	if err != nil {
		return err
	}
	uses := make(map[tenant.HotelID]budgetUse, len(hotels))
	for _, use := range stored {
		uses[use.HotelID] = use
	}
	for i := range batch {
		// One that was released from spam has been counted.
		if e := &batch[i]; !e.ByHand() && e.ReleasedAt == nil && e.Status != enquiry.Erased {
			uses[e.HotelID] = s.count(uses[e.HotelID], e)
		}
	}
	return store(tx, uses)
}

// count goes by when the enquiry was received, so a backlog of dispatch is no flood.
func (s *Service) count(use budgetUse, e *enquiry.Enquiry) budgetUse {
	b := s.meter.Budget
	use.HotelID, use.Use = e.HotelID, b.Drained(use.Use, e.ReceivedAt)
	// Mail is never turned away. If it took from the reserve, it could shut the forms' guests out.
	if e.Mail == nil || !b.IsPast(use.Use) {
		use.Use = b.Add(use.Use, 1, e.TextBytes())
	}
	if e.PastBudget = b.IsPast(use.Use); e.PastBudget {
		use.PassedAt = new(use.At)
	}
	return use
}

func store(tx postgres.Tx, uses map[tenant.HotelID]budgetUse) error {
	rows := slices.Collect(maps.Values(uses))
	return tx.Exec(`
		INSERT INTO budget_uses (hotel_id, enquiries, bytes, at, passed_at)
		SELECT * FROM unnest(?::uuid[], ?::float8[], ?::float8[], ?::timestamptz[], ?::timestamptz[]) ORDER BY 1
		ON CONFLICT (hotel_id) DO UPDATE
		SET enquiries = excluded.enquiries, bytes = excluded.bytes, at = excluded.at, passed_at = excluded.passed_at`,
		postgres.Column(rows, func(u budgetUse) tenant.HotelID { return u.HotelID }),
		postgres.Column(rows, func(u budgetUse) float64 { return u.Enquiries }),
		postgres.Column(rows, func(u budgetUse) float64 { return u.Bytes }),
		postgres.Column(rows, func(u budgetUse) time.Time { return u.At }),
		postgres.Column(rows, func(u budgetUse) *time.Time { return u.PassedAt })).Error
}
