package alert

import (
	"slices"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// floodFrom is the number of unsent copies from which a hotel's further ones yield to other hotels'.
const floodFrom = 25

// audience is who a hotel's enquiries go to at this moment.
type audience struct {
	HotelID     tenant.HotelID
	Recipients  []string `gorm:"serializer:json"`
	Acknowledge bool
	// Backlog counts the hotel's unsent copies, at least as far as floodFrom.
	Backlog int
}

type audiences map[tenant.HotelID]*audience

// FanOut is the dispatch step that gives each recipient a copy of each enquiry that is
// owed an alert. It may see an enquiry again, and takes the same few statements
// for a batch of any size.
func (s *Service) FanOut(tx *gorm.DB, batch []enquiry.Enquiry) error {
	owed := slices.DeleteFunc(slices.Clone(batch), func(e enquiry.Enquiry) bool { return !e.OwedAlert() })
	if len(owed) == 0 {
		return nil
	}
	hotels, copies, err := loadStanding(tx, owed)
	if err != nil {
		return err
	}
	var fresh []Alert
	var acknowledgements []river.JobArgs
	for _, e := range owed {
		for _, recipient := range hotels[e.HotelID].Recipients {
			if state := copies[e.ID].latest(recipient).State; state != Accepted && !state.Unsent() {
				fresh = append(fresh, Alert{HotelID: e.HotelID, EnquiryID: &e.ID, Recipient: recipient, Resent: len(copies[e.ID]) > 0})
			}
		}
		if hotels[e.HotelID].Acknowledge && e.Email != "" && e.ReleasedAt == nil && len(copies[e.ID]) == 0 {
			acknowledgements = append(acknowledgements, acknowledgeJob{Hotel: e.HotelID, Enquiry: e.ID})
		}
	}
	if err := s.create(tx, fresh, hotels); err != nil {
		return err
	}
	return s.queue.Enqueue(tx, acknowledgements...)
}

// copies are those of one enquiry, oldest first.
type copies []Alert

// latest is the copy that speaks for a recipient, or the zero Alert.
func (c copies) latest(recipient string) Alert {
	for _, a := range slices.Backward(c) {
		if a.Recipient == recipient && a.State != Withdrawn {
			return a
		}
	}
	return Alert{}
}

// loadStanding reads the audiences of some enquiries, and the copies that they have so far.
func loadStanding(tx *gorm.DB, batch []enquiry.Enquiry) (audiences, map[enquiry.ID]copies, error) {
	hotelIDs, ids := enquiry.Keys(batch)
	var rows []*audience
	err := tx.Raw(`
		SELECT h.id AS hotel_id, h.alert_emails AS recipients, coalesce(s.acknowledge, false) AS acknowledge,
		       (SELECT count(*) FROM (SELECT FROM alerts WHERE hotel_id = h.id AND `+unsent+` LIMIT ?) AS few) AS backlog
		FROM hotels h LEFT JOIN alert_settings s ON s.hotel_id = h.id
		WHERE h.id = ANY(?::uuid[])`, floodFrom, hotelIDs).Scan(&rows).Error
	if err != nil {
		return nil, nil, err
	}
	hotels := audiences{}
	for _, row := range rows {
		hotels[row.HotelID] = row
	}

	var existing []Alert
	err = tx.Raw(`
		SELECT a.* FROM unnest(?::uuid[], ?::uuid[]) AS e (hotel_id, id),
		LATERAL (SELECT * FROM alerts WHERE hotel_id = e.hotel_id AND enquiry_id = e.id ORDER BY created_at, id) AS a`,
		hotelIDs, ids).Scan(&existing).Error
	byEnquiry := map[enquiry.ID]copies{}
	for _, a := range existing {
		byEnquiry[*a.EnquiryID] = append(byEnquiry[*a.EnquiryID], a)
	}
	return hotels, byEnquiry, err
}

// column passes one field of every row as an array.
func column[Row, Field any](rows []Row, field func(Row) Field) any {
	values := make([]Field, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return postgres.Array(values)
}

// create stores new copies, each with the job that sends it.
func (s *Service) create(tx *gorm.DB, fresh []Alert, hotels audiences) error {
	if len(fresh) == 0 {
		return nil
	}
	for i := range fresh {
		fresh[i].ID = id.New[Alert]()
	}
	jobs, err := s.enqueue(tx, fresh, hotels)
	if err != nil {
		return err
	}
	return tx.Exec(`
		INSERT INTO alerts (hotel_id, id, enquiry_id, recipient, resent, job_id)
		SELECT * FROM unnest(?::uuid[], ?::uuid[], ?::uuid[], ?::text[], ?::boolean[], ?::bigint[])`,
		column(fresh, func(a Alert) [16]byte { return a.HotelID.UUID }),
		column(fresh, func(a Alert) [16]byte { return a.ID.UUID }),
		column(fresh, func(a Alert) *enquiry.ID { return a.EnquiryID }),
		column(fresh, func(a Alert) string { return a.Recipient }),
		column(fresh, func(a Alert) bool { return a.Resent }),
		postgres.Array(jobs)).Error
}

// enqueue adds a job for each copy, and returns their ids. A hotel that is not among hotels has no backlog yet.
func (s *Service) enqueue(tx *gorm.DB, alerts []Alert, hotels audiences) ([]int64, error) {
	jobs := make([]river.InsertManyParams, len(alerts))
	for i, a := range alerts {
		if hotels[a.HotelID] == nil {
			hotels[a.HotelID] = &audience{}
		}
		options := &river.InsertOpts{Queue: queue.Mail, Priority: priorityAlert}
		if hotels[a.HotelID].Backlog++; hotels[a.HotelID].Backlog > floodFrom {
			options.Priority = priorityFlood
		}
		jobs[i] = river.InsertManyParams{Args: sendJob{Hotel: a.HotelID, Alert: a.ID}, InsertOpts: options}
	}
	return s.queue.EnqueueWith(tx, jobs)
}
