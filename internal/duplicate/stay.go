package duplicate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// linksLock is the key of the advisory lock on a hotel's links. It is taken before any enquiry's row.
const linksLock = `hashtext('duplicates'), hashtext(current_hotel()::text)`

// chosenPlace is the place of a main enquiry that a person chose. All others count from 1.
const chosenPlace = 0

// FindStays is the [enquiry.StayFinder].
func FindStays(tx postgres.HotelTx, ids []enquiry.ID) (stays map[enquiry.ID]uuid.UUID, err error) {
	defer fault.Wrap(&err, "find linked enquiries")
	if err := tx.Exec(`SELECT pg_advisory_xact_lock_shared(` + linksLock + `)`).Error; err != nil {
		return nil, err
	}
	var members []struct {
		EnquiryID enquiry.ID
		GroupID   uuid.UUID
	}
	err = tx.Raw(`
		SELECT m.enquiry_id, m.group_id FROM duplicate_groups g JOIN duplicate_groups m USING (hotel_id, group_id)
		WHERE g.enquiry_id = ANY(?)`, postgres.Array(ids)).Scan(&members).Error
	stays = map[enquiry.ID]uuid.UUID{}
	for _, member := range members {
		stays[member.EnquiryID] = member.GroupID
	}
	return stays, err
}

// LoadLinks fills in the Link of each enquiry, in one statement.
func LoadLinks(tx postgres.HotelTx, enquiries []enquiry.Enquiry) (err error) {
	defer fault.Wrap(&err, "load links")
	if len(enquiries) == 0 {
		return nil
	}
	var rows []struct {
		EnquiryID, MainID  enquiry.ID
		MainKey            uuid.NullUUID `gorm:"type:uuid"`
		Others             int
		Arrival, Departure civil.Date
	}
	_, ids := enquiry.Keys(enquiries)
	err = tx.Raw(`
		SELECT g.enquiry_id, coalesce(main.id, g.enquiry_id) AS main_id, main.submission_key AS main_key, b.arrival, b.departure,
			(SELECT count(*) - 1 FROM duplicate_groups m WHERE m.group_id = g.group_id) AS others
		FROM duplicate_groups g
		LEFT JOIN enquiries main ON main.id = (SELECT primary_id FROM linked_duplicates l WHERE l.enquiry_id = g.enquiry_id)
		LEFT JOIN LATERAL (SELECT arrival, departure FROM borrowed_dates WHERE enquiry_id = g.enquiry_id LIMIT 1) b ON true
		WHERE g.enquiry_id = ANY(?)`, ids).Scan(&rows).Error
	links := map[enquiry.ID]enquiry.Link{}
	for _, row := range rows {
		link := enquiry.Link{Others: row.Others, Arrival: row.Arrival, Departure: row.Departure}
		if row.MainID != row.EnquiryID {
			link.Main, link.MainReference = row.MainID, enquiry.Enquiry{ID: row.MainID, SubmissionKey: row.MainKey}.Reference()
		}
		links[row.EnquiryID] = link
	}
	for i := range enquiries {
		enquiries[i].Link = links[enquiries[i].ID]
	}
	return err
}

// WithLink is [LoadLinks] for one enquiry.
func WithLink(tx postgres.HotelTx, e enquiry.Enquiry) (enquiry.Enquiry, error) {
	one := []enquiry.Enquiry{e}
	err := LoadLinks(tx, one)
	return one[0], err
}

// ChooseMain makes an enquiry the one that stands for its stay. It remains so when more are linked.
func (s *Service) ChooseMain(ctx context.Context, scope tenant.Scope, main enquiry.ID) error {
	return s.decide(ctx, scope, func(tx postgres.HotelTx) error {
		e, err := hold(tx, main)
		if err == nil {
			e, err = WithLink(tx, e)
		}
		switch {
		case err != nil:
			return err
		case e.Link.Others == 0:
			return answeredMeanwhile()
		case e.Spam:
			return fault.New(fault.Conflict, "duplicate.spam_as_main")
		case !e.Link.Main.IsZero():
			if err := enquiry.Record(tx, enquiry.NewEvent(scope, main, "made_main", nil)); err != nil {
				return err
			}
		}
		return s.rearrange(tx, e, main)
	})
}

// arrange makes the enquiries one group, and returns them locked, in its order: the chosen
// one, one that a person chose before, those with an arrival date, and then the earliest.
func arrange(tx postgres.HotelTx, members []enquiry.ID, chosen enquiry.ID) ([]enquiry.Enquiry, error) {
	locked, err := enquiry.LockAll(tx, members)
	if err != nil {
		return nil, err
	}
	var places []struct {
		EnquiryID enquiry.ID
		Place     int
	}
	err = tx.Raw(`
		INSERT INTO duplicate_groups (hotel_id, enquiry_id, group_id, place)
		SELECT hotel_id, id, @group, CASE WHEN chosen AND position = 1 THEN @chosen_place ELSE position END FROM (
			SELECT e.hotel_id, e.id, e.id = @chosen OR g.place = @chosen_place AS chosen, row_number() OVER (
				ORDER BY e.id <> @chosen, g.place IS DISTINCT FROM @chosen_place, e.arrival IS NULL, e.written_at, e.id) AS position
			FROM enquiries e LEFT JOIN duplicate_groups g ON g.enquiry_id = e.id WHERE e.id IN @members
		) ranked
		ON CONFLICT (hotel_id, enquiry_id) DO UPDATE SET group_id = excluded.group_id, place = excluded.place
		RETURNING enquiry_id, place`,
		map[string]any{"group": uuid.New(), "chosen": chosen.UUID, "chosen_place": chosenPlace, "members": members}).Scan(&places).Error
	placeOf := map[enquiry.ID]int{}
	for _, row := range places {
		placeOf[row.EnquiryID] = row.Place
	}
	slices.SortFunc(locked, func(a, b enquiry.Enquiry) int { return placeOf[a.ID] - placeOf[b.ID] })
	return locked, err
}

// rearrange orders the group of e afresh, and gives all of it the status that it has counted under.
// The Link of e must be loaded.
func (s *Service) rearrange(tx postgres.HotelTx, e enquiry.Enquiry, chosen enquiry.ID) error {
	group, err := groupOf(tx, e.ID)
	if err != nil {
		return err
	}
	locked, err := arrange(tx, group, chosen)
	if err != nil {
		return err
	}
	// A reply or a booking on any member is the stay's. A main enquiry that was closed after the link closes the rest.
	status := enquiry.Furthest(locked)
	mainClosed := slices.ContainsFunc(locked, func(member enquiry.Enquiry) bool {
		return member.ID == cmp.Or(e.Link.Main, e.ID) && member.Status == enquiry.Closed
	})
	if mainClosed {
		status = enquiry.Closed
	}
	return s.enquiries.Unite(tx, locked, status)
}

// UniteEarlierStays gives one status and one assignee to each stay whose members differ, as an
// earlier release let them. It runs on a timer, since that release's servers may still be working.
func (s *Service) UniteEarlierStays(ctx context.Context) error {
	var divided []struct {
		HotelID   tenant.HotelID
		EnquiryID enquiry.ID
	}
	err := s.db.StatementAcrossHotels(ctx, "find divided stays", func(tx postgres.UnscopedTx) error {
		return tx.Raw(`
			SELECT g.hotel_id, (array_agg(e.id))[1] AS enquiry_id
			FROM duplicate_groups g JOIN enquiries e ON (e.hotel_id, e.id) = (g.hotel_id, g.enquiry_id) AND NOT e.spam
			GROUP BY g.hotel_id, g.group_id HAVING count(DISTINCT (e.status, e.assignee_id)) > 1
				AND ` + hotel.IsNotDeleted("g.hotel_id") + ` AND ` + postgres.HotelNotLocked("g.hotel_id")).Scan(&divided).Error
	})
	for _, stay := range divided {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = errors.Join(err, s.decide(ctx, tenant.Background(stay.HotelID), func(tx postgres.HotelTx) error {
			e, err := WithLink(tx, enquiry.Enquiry{ID: stay.EnquiryID})
			if err != nil || e.Link.Others == 0 {
				return err
			}
			return s.rearrange(tx, e, enquiry.ID{})
		}))
	}
	return err
}
