package alert

import (
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Health is the state of alerts across all hotels. Tests are in none of its counts.
type Health struct {
	// CanSend is false when this process has no mail server.
	CanSend bool
	Backlog
	LastAcceptedAt *time.Time
	// RelayFailedAt and RelayAnswer are the relay's latest failure on a copy that is still unsent.
	RelayFailedAt *time.Time
	RelayAnswer   string
}

// RelayFailing reports whether the last thing that the relay did was to fail.
func (h Health) RelayFailing() bool {
	return h.RelayFailedAt != nil && (h.LastAcceptedAt == nil || h.RelayFailedAt.After(*h.LastAcceptedAt))
}

// Health reads the state of alerts from the database, so every process gives the same answer.
func (s *Service) Health(ctx context.Context) (health Health, err error) {
	err = s.db.StatementAcrossHotels(ctx, "read the health of alerts", func(tx postgres.UnscopedTx) error {
		err := tx.Raw(`
			SELECT last_accepted_at, relay_failed_at, relay_answer
			FROM (SELECT max(changed_at) AS last_accepted_at FROM alerts WHERE state = 'accepted') AS accepted
			LEFT JOIN (SELECT changed_at AS relay_failed_at, answer AS relay_answer
			           FROM alerts WHERE ` + unsent + ` AND relay_fault AND ` + hotel.IsNotDeleted("hotel_id") + `
			           ORDER BY changed_at DESC LIMIT 1) AS relay ON true`).
			Scan(&health).Error
		if err != nil {
			return err
		}
		health.Backlog, err = ReadBacklog(tx)
		return err
	})
	health.CanSend = s.CanSend()
	return health, err
}

// FailingRecipient is a present recipient whose address is refusing alerts.
type FailingRecipient struct {
	HotelID              tenant.HotelID
	HotelSlug, HotelName string
	Recipient            string
	// Enquiries counts those that the address has not had.
	Enquiries int
	// Answer is the mail server's latest, given at LastAt.
	Answer string
	LastAt time.Time
}

// FailingRecipients lists at most limit failing recipients of all hotels, the worst first.
func (s *Service) FailingRecipients(ctx context.Context, limit int) (failing []FailingRecipient, err error) {
	err = s.db.StatementAcrossHotels(ctx, "list failing recipients", func(tx postgres.UnscopedTx) error { return failingRecipients(tx, limit, &failing) })
	return failing, err
}

// FailingRecipientsOf lists one hotel's failing recipients.
func (s *Service) FailingRecipientsOf(ctx context.Context, scope tenant.Scope) (failing []FailingRecipient, err error) {
	err = s.db.InHotel(ctx, scope, "list failing recipients", func(tx postgres.HotelTx) error { return failingRecipients(tx, nil, &failing) })
	return failing, err
}

// passedOver is the condition on a copy a that failed after another recipient's was accepted.
// The relay works, then, whomever its answer blames.
const passedOver = `EXISTS (
	SELECT FROM alerts other
	WHERE other.hotel_id = a.hotel_id AND other.enquiry_id = a.enquiry_id AND other.recipient <> a.recipient
	  AND other.state || '' = 'accepted' AND other.changed_at < a.changed_at OFFSET 0)`

// failingRecipients takes nil for no limit.
func failingRecipients(tx postgres.Tx, limit any, into *[]FailingRecipient) error {
	columns := postgres.Columns[Alert]("alerts")
	return tx.Raw(`
		SELECT a.hotel_id, h.slug AS hotel_slug, h.name AS hotel_name, a.recipient,
		       count(DISTINCT a.enquiry_id) AS enquiries, max(a.changed_at) AS last_at,
		       (array_agg(a.answer ORDER BY a.changed_at DESC))[1] AS answer
		FROM (SELECT `+columns+` FROM alerts WHERE unresolved UNION ALL SELECT `+columns+` FROM alerts WHERE state = 'retrying') AS a
		JOIN hotels h ON h.id = a.hotel_id AND `+hotel.NotDeleted+` AND `+stillRecipient("a")+`
		WHERE a.enquiry_id IS NOT NULL AND (NOT a.relay_fault OR `+passedOver+`)
		GROUP BY a.hotel_id, h.slug, h.name, a.recipient
		ORDER BY enquiries DESC, h.slug, a.recipient LIMIT ?`, limit).Scan(into).Error
}
