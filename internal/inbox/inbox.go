// Package inbox lists and searches a hotel's enquiries, joined with what other capabilities know of them.
package inbox

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// PageSize is the number of enquiries on a page.
	PageSize = 30
	// MostCounted is where counting stops, so that a large inbox opens as fast as a small one.
	MostCounted = 1000
)

// Service reads the inbox.
type Service struct{ db *postgres.DB }

// NewService returns the service.
func NewService(db *postgres.DB) *Service { return &Service{db: db} }

// Marks are what the inbox points out about an enquiry.
type Marks struct {
	// Missed means that its alert was.
	Missed bool
	// Suggested means that it may be a duplicate, and Linked that someone has said it is.
	Suggested bool
	Linked    bool
}

// Row is one line of the inbox.
type Row struct {
	enquiry.Enquiry
	Marks
}

// Page is part of a filtered inbox, newest first.
type Page struct {
	Rows []Row
	// Older is where the next page starts, or zero on the last.
	Older enquiry.ID
	// Counts are of whole tabs, whatever the filter, up to [MostCounted]. A linked duplicate does not count.
	Counts map[Tab]int
	// Newest is the hotel's latest enquiry, for [Service.ArrivedSince]. It is zero when there is none.
	Newest enquiry.ID
}

// List returns the page before an id, or the first for the zero id. Pages go by
// key, so a deep one is as quick as the first, and a new arrival shifts nothing.
func (s *Service) List(ctx context.Context, scope tenant.Scope, f Filter, before enquiry.ID) (p Page, err error) {
	if before.IsZero() {
		before.UUID = uuid.Max
	}
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) (err error) {
		// Asked first, so that one which arrives in between is announced and not overlooked.
		if err := tx.Raw(`SELECT id FROM enquiries ORDER BY id DESC LIMIT 1`).Scan(&p.Newest).Error; err != nil {
			return err
		}
		var found []enquiry.Enquiry
		if f.Query == "" {
			found, err = page(f.where(tx), before)
		} else {
			found, err = search(tx, scope.Hotel, f, before)
		}
		if err != nil {
			return err
		}
		if len(found) > PageSize {
			found, p.Older = found[:PageSize], found[PageSize-1].ID
		}
		if p.Rows, err = mark(tx, found); err != nil {
			return err
		}
		p.Counts, err = count(tx)
		return err
	})
	return p, err
}

// page reads one row more than is shown, to learn whether another page follows.
func page(query *gorm.DB, before enquiry.ID) (found []enquiry.Enquiry, err error) {
	err = query.Where("id < ?", before).Order("id DESC").Limit(PageSize + 1).Find(&found).Error
	return found, err
}

func mark(tx *gorm.DB, found []enquiry.Enquiry) ([]Row, error) {
	if len(found) == 0 {
		return nil, nil
	}
	var marks []Marks
	_, ids := enquiry.Keys(found)
	err := tx.Raw(`
		SELECT id IN (SELECT enquiry_id FROM missed_enquiries WHERE enquiry_id = ANY(?)) AS missed,
			id IN (SELECT enquiry_id FROM suggested_duplicates WHERE enquiry_id = ANY(?)) AS suggested,
			id IN (SELECT enquiry_id FROM linked_duplicates WHERE enquiry_id = ANY(?)) AS linked
		FROM unnest(?::uuid[]) WITH ORDINALITY AS page (id, position)
		ORDER BY position`, ids, ids, ids, ids).Scan(&marks).Error
	rows := make([]Row, len(marks))
	for i := range marks {
		rows[i] = Row{found[i], marks[i]}
	}
	return rows, err
}

func count(tx *gorm.DB) (map[Tab]int, error) {
	counts := map[Tab]int{}
	for _, tab := range Tabs() {
		var n int
		members := Filter{Tab: tab}.where(tx).Select("1").
			Where("id NOT IN (SELECT enquiry_id FROM linked_duplicates)").Limit(MostCounted)
		if err := tx.Raw(`SELECT count(*) FROM (?) AS members`, members).Scan(&n).Error; err != nil {
			return nil, err
		}
		counts[tab] = n
	}
	return counts, nil
}

// ArrivedSince counts the new enquiries after one, up to [MostCounted].
func (s *Service) ArrivedSince(ctx context.Context, scope tenant.Scope, newest enquiry.ID) (n int, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		arrivals := Filter{Tab: Tab(enquiry.New)}.where(tx).Select("1").Where("id > ?", newest).Limit(MostCounted)
		return tx.Raw(`SELECT count(*) FROM (?) AS arrivals`, arrivals).Scan(&n).Error
	})
	return n, err
}

// BookedAlongside returns other booked stays that share a night with e. The day of departure is no night.
func (s *Service) BookedAlongside(ctx context.Context, scope tenant.Scope, e enquiry.Enquiry) (stays []enquiry.Enquiry, err error) {
	const most = 20
	if e.Nights() == 0 {
		return nil, nil
	}
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		return tx.Raw(`
			SELECT * FROM (
				SELECT DISTINCT ON (coalesce(link.primary_id, e.id)) e.*
				FROM enquiries e LEFT JOIN linked_duplicates link ON link.enquiry_id = e.id
				WHERE status = 'booked' AND NOT spam AND arrival < departure AND arrival < @departure AND departure > @arrival
					AND coalesce(link.primary_id, e.id) <> coalesce((SELECT primary_id FROM linked_duplicates WHERE enquiry_id = @id), @id)
			) AS stays ORDER BY arrival, id LIMIT @most`,
			map[string]any{"id": e.ID, "arrival": e.Arrival, "departure": e.Departure, "most": most}).Scan(&stays).Error
	})
	return stays, err
}

// Each visits the enquiries that the filter chooses now, oldest first. It holds
// a few hundred at a time, and no transaction while visit runs.
func (s *Service) Each(ctx context.Context, scope tenant.Scope, f Filter, visit func(enquiry.Enquiry) error) error {
	const atOnce = 250
	var ids []enquiry.ID
	err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		chosen := f.where(tx)
		if f.Query != "" {
			if err := catchUp(tx); err != nil {
				return err
			}
			chosen = matching(chosen, queryFor(f.Query, scope.Hotel))
		}
		return chosen.Order("id").Pluck("id", &ids).Error
	})
	if err != nil {
		return err
	}
	for part := range slices.Chunk(ids, atOnce) {
		var found []enquiry.Enquiry
		err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
			return tx.Order("id").Find(&found, "id = ANY(?)", postgres.Array(part)).Error
		})
		if err != nil {
			return err
		}
		for _, e := range found {
			if err := visit(e); err != nil {
				return err
			}
		}
	}
	return nil
}
