package alert

import (
	"context"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// testsAnHour keeps the button from being a way to flood somebody's mailbox.
const testsAnHour = 10

// SendTest sends each recipient an alert about an invented enquiry. It takes the way of a
// real one, but is never missed and is in no count.
func (s *Service) SendTest(ctx context.Context, scope tenant.Scope) error {
	return s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		h, err := hotel.Load(postgres.Locked(tx), scope.Hotel)
		if err != nil {
			return err
		}
		var recent int
		err = tx.Raw(`
			SELECT count(DISTINCT created_at) FROM alerts
			WHERE enquiry_id IS NULL AND created_at > now() - interval '1 hour'`).Scan(&recent).Error
		if err != nil {
			return err
		}
		if recent >= testsAnHour {
			return fault.New(fault.RateLimited, "alerts.too_many_tests", "Most", testsAnHour)
		}
		if err := withdrawWhere(tx, "enquiry_id IS NULL"); err != nil {
			return err
		}
		tests := make([]Alert, len(h.AlertEmails))
		for i, recipient := range h.AlertEmails {
			tests[i] = Alert{HotelID: h.ID, Recipient: recipient}
		}
		return s.create(tx, tests, audiences{})
	})
}

// LastTest returns the copies of the hotel's latest test.
func (s *Service) LastTest(ctx context.Context, scope tenant.Scope) (tests []Alert, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		return tx.Where(`enquiry_id IS NULL AND created_at = (SELECT max(created_at) FROM alerts WHERE enquiry_id IS NULL)`).
			Order("id").Find(&tests).Error
	})
	return tests, err
}

// testEnquiry gives the recipient's own address as the guest's, so that trying Reply writes to no stranger.
func testEnquiry(h hotel.Hotel, a Alert) enquiry.Enquiry {
	say, arrival := i18n.For(h.Language), civil.DateOf(a.CreatedAt).AddDays(30)
	return enquiry.Enquiry{
		HotelID: h.ID, ID: enquiry.ID{UUID: a.ID.UUID}, Source: enquiry.FromForm,
		Name: say.T("mail.test_name"), Email: a.Recipient, Phone: h.Contact.Phone, Message: say.T("mail.test_message"),
		Arrival: arrival, Departure: arrival.AddDays(3), Adults: new(2),
		WrittenAt: a.CreatedAt, ReceivedAt: a.CreatedAt,
	}
}
