package alert

import (
	"slices"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// stillRecipient is the SQL condition, on an alias of alerts, that the copy's address gets the alerts of its enquiry's form. A test is of any form.
func stillRecipient(a string) string {
	form := "(SELECT form FROM enquiries WHERE hotel_id = " + a + ".hotel_id AND id = " + a + ".enquiry_id)"
	return hotel.IsRecipient(a+".hotel_id", form, a+".recipient")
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

// unresolved reports whether a copy has failed or bounced and that is not made good.
func (c copies) unresolved() bool {
	return slices.ContainsFunc(c, func(a Alert) bool { return a.Unresolved })
}

// reachedAll reports whether each recipient's latest copy was accepted, and no failure is left.
func (c copies) reachedAll(recipients []string) bool {
	return !c.unresolved() && !slices.ContainsFunc(recipients, func(to string) bool { return c.latest(to).State != Accepted })
}

// loadStanding reads who some enquiries go to at this moment, and the copies that they have so far.
func loadStanding(tx postgres.Tx, batch []enquiry.Enquiry) (map[tenant.HotelID]hotel.Routing, map[enquiry.ID]copies, error) {
	hotels, err := hotel.LoadRoutings(tx, enquiry.Hotels(batch)...)
	if err != nil {
		return nil, nil, err
	}
	byEnquiry, err := loadCopies(tx, batch)
	return hotels, byEnquiry, err
}

func loadCopies(tx postgres.Tx, batch []enquiry.Enquiry) (map[enquiry.ID]copies, error) {
	hotelIDs, ids := enquiry.Keys(batch)
	var existing []Alert
	err := tx.Raw(`
		SELECT `+postgres.Columns[Alert]("a")+` FROM unnest(?::uuid[], ?::uuid[]) AS e (hotel_id, id),
		LATERAL (SELECT `+postgres.Columns[Alert]("alerts")+` FROM alerts
		         WHERE hotel_id = e.hotel_id AND enquiry_id = e.id ORDER BY created_at, id) AS a`,
		hotelIDs, ids).Find(&existing).Error
	byEnquiry := map[enquiry.ID]copies{}
	for _, a := range existing {
		byEnquiry[*a.EnquiryID] = append(byEnquiry[*a.EnquiryID], a)
	}
	return byEnquiry, err
}
