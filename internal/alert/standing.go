package alert

import (
	"slices"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// audience is who a hotel's enquiries go to at this moment.
type audience struct {
	HotelID     tenant.HotelID
	Recipients  []string `gorm:"serializer:json"`
	Acknowledge bool
	// Backlog counts the hotel's unsent copies, at least as far as floodFrom.
	Backlog int
}

type audiences map[tenant.HotelID]*audience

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
