package alert

import (
	"context"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// maxTestsAnHour keeps the button from being a way to flood somebody's mailbox.
const maxTestsAnHour = 10

// SendTest sends each recipient of a form in use one alert about an invented enquiry. It takes the way
// of a real one, but is never missed and is in no count.
func (s *Service) SendTest(ctx context.Context, scope tenant.Scope) error {
	return s.db.InHotel(ctx, scope, "send a test alert", func(tx postgres.HotelTx) error {
		if err := hotel.Lock(tx); err != nil {
			return err
		}
		routing, err := hotel.LoadRouting(tx)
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
		if recent >= maxTestsAnHour {
			return fault.New(fault.RateLimited, "alerts.too_many_tests", "Max", maxTestsAnHour)
		}
		if err := withdrawWhere(tx, "enquiry_id IS NULL"); err != nil {
			return err
		}
		var tests []Alert
		for _, recipient := range routing.Recipients(routing.Forms.Unarchived().Slugs()...) {
			tests = append(tests, Alert{HotelID: scope.Hotel, Recipient: recipient})
		}
		return s.create(tx, tests)
	})
}

// LastTest returns the copies of the hotel's latest test.
func (s *Service) LastTest(ctx context.Context, scope tenant.Scope) (tests []Alert, err error) {
	err = s.db.InHotel(ctx, scope, "read the last test alert", func(tx postgres.HotelTx) error {
		return tx.Where(`enquiry_id IS NULL AND created_at = (SELECT max(created_at) FROM alerts WHERE enquiry_id IS NULL)`).
			Order("id").Find(&tests).Error
	})
	return tests, err
}

// testEnquiry is sent to the recipient's first form. It gives her own address as the guest's, so that trying Reply writes to no stranger.
func testEnquiry(r hotel.Routing, a Alert) enquiry.Enquiry {
	h, form, say := r.Hotel, r.Hotel.MainForm(), i18n.For(r.Hotel.Language)
	if hers := r.FormsOf(a.Recipient).Unarchived(); len(hers) > 0 {
		form = hers[0]
	}
	e := enquiry.Enquiry{
		HotelID: h.ID, ID: enquiry.ID{UUID: a.ID.UUID}, Source: enquiry.FromForm, Form: form.Slug, FormKind: form.Kind,
		Name: say.T("mail.test_name"), Email: a.Recipient, Phone: h.Contact.Phone, Message: say.T("mail.test_other_message"),
		WrittenAt: a.CreatedAt, ReceivedAt: a.CreatedAt,
	}
	if e.AboutStay() {
		arrival := civil.DateOf(a.CreatedAt).AddDays(30)
		e.Message, e.Arrival, e.Departure, e.Adults = say.T("mail.test_message"), arrival, arrival.AddDays(3), new(2)
	}
	return e
}
