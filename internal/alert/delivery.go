package alert

import (
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// failingFor selects the time since a copy's first attempt, in nanoseconds.
const failingFor = `coalesce(extract(epoch FROM now() - first_tried_at) * 1e9, 0)::bigint AS failing_for`

// delivery is a copy with all that its email is made from.
type delivery struct {
	Alert
	// FailingFor is the time since the first attempt.
	FailingFor time.Duration

	routing  hotel.Routing
	settings hotel.MailSettings
	enquiry  enquiry.Enquiry
	// message is zero for the alert of an enquiry's arrival.
	message conversation.Message
	// answerAt is set where the recipient answers the guest through us.
	answerAt string
	// err is why the rest could not be loaded.
	err error
}

// loadConversation adds what only some copies need, so that the others cost no statement.
func (s *Service) loadConversation(ctx context.Context, d *delivery) error {
	throughUs := s.inbound != "" && d.settings.AnswerThroughUs && d.EnquiryID != nil && d.enquiry.Email != ""
	if d.MessageID == nil && !throughUs {
		return nil
	}
	return s.lane.InHotel(ctx, tenant.Background(d.HotelID), "load an alert's conversation", func(tx postgres.HotelTx) (err error) {
		if d.MessageID != nil {
			err = tx.Take(&d.message, "id = ?", d.MessageID).Error
		}
		if err == nil && throughUs {
			d.answerAt, err = s.inbound.RecipientAddress(tx, d.enquiry, d.Recipient)
		}
		return err
	})
}

// load adds their enquiries and hotels to claimed copies. A row that cannot be read fails alone.
func (s *Service) load(ctx context.Context, batch []delivery) {
	if len(batch) == 0 {
		return
	}
	err := s.lane.StatementAcrossHotels(ctx, "load alerts", func(tx postgres.UnscopedTx) error { return loadAll(tx, batch) })
	for i := 0; err != nil && i < len(batch); i++ {
		if len(batch) == 1 || fault.Is(err, fault.Unavailable) {
			batch[i].err = err
		} else {
			s.load(ctx, batch[i:i+1])
		}
	}
}

// loadAll takes the same few statements for any number of copies.
func loadAll(tx postgres.UnscopedTx, batch []delivery) error {
	hotels := keysOf(batch).hotels
	var enquiries []enquiry.Enquiry
	err := tx.Raw(`SELECT `+enquiry.Columns("e")+` FROM `+byKeys("enquiries")+` AS e`,
		postgres.Array(hotels), postgres.Column(batch, func(d delivery) *enquiry.ID { return d.EnquiryID })).Find(&enquiries).Error
	if err != nil {
		return err
	}
	routings, err := hotel.LoadRoutings(tx, hotels...)
	if err != nil {
		return err
	}
	settings, err := hotel.LoadMailSettings(tx, hotels...)
	if err != nil {
		return err
	}

	enquiryOf := index(enquiries, func(e enquiry.Enquiry) enquiry.ID { return e.ID })
	for i := range batch {
		d := &batch[i]
		routing, exists := routings[d.HotelID]
		d.routing, d.settings = routing, settings[d.HotelID]
		switch {
		case exists && d.EnquiryID == nil:
			d.enquiry = testEnquiry(routing, d.Alert)
		case exists && enquiryOf[*d.EnquiryID] != nil:
			d.enquiry = *enquiryOf[*d.EnquiryID]
		default:
			d.err = fault.Missing() // it has been erased, or its hotel deleted
		}
	}
	return nil
}

// byKeys is the rows of a table for an array of hotels and one of ids. LIMIT keeps it a look-up by key, whatever the planner guesses.
func byKeys(table string) string {
	return `unnest(?::uuid[], ?::uuid[]) AS key (hotel_id, id),
		LATERAL (SELECT * FROM ` + table + ` WHERE hotel_id = key.hotel_id AND id = key.id LIMIT 1)`
}

func index[Key comparable, Row any](rows []Row, key func(Row) Key) map[Key]*Row {
	byKey := make(map[Key]*Row, len(rows))
	for i, row := range rows {
		byKey[key(row)] = &rows[i]
	}
	return byKey
}
