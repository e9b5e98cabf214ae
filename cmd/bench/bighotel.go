package main

import (
	"context"
	"log"
	"net/http"
	"time"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// The last byte of an id is random, and chooses which enquiries get each of these.
const (
	addDetails = `
		UPDATE enquiries SET page = 'https://hotel.example/en/rooms/enquire',
			replied_at = CASE WHEN status <> 'new' THEN received_at + lot * interval '10 minutes' END,
			answers = CASE WHEN lot % 3 = 0 THEN jsonb_build_array(
				jsonb_build_object('name', 'board', 'label', 'Board', 'values', '["Half board"]'::jsonb, 'posted', '["hb"]'::jsonb),
				jsonb_build_object('name', 'street', 'label', 'Street', 'values', jsonb_build_array('Lindenweg ' || lot))) END,
			campaign = CASE WHEN lot % 5 = 0 THEN jsonb_build_object('utm_source', 'google', 'utm_campaign', 'summer-' || lot % 7) END
		FROM (SELECT id AS chosen, get_byte(uuid_send(id), 15) AS lot FROM enquiries) AS lots WHERE id = chosen`
	addThreads = `
		INSERT INTO messages (hotel_id, id, enquiry_id, position, key, direction, at, address, subject, text, quoted, state)
		SELECT hotel_id, gen_random_uuid(), id, m.position, gen_random_uuid(), m.direction, received_at, email, 'Your enquiry', m.text, m.quoted, m.state
		FROM enquiries, LATERAL (SELECT 'Dear ' || name || E',\n\nthank you for writing to us. We have a double room with a balcony for those '
			'nights, at 140 euros with breakfast. Shall we hold it for you?\n\nKind regards from the front desk' AS answer) AS hotel,
			LATERAL (VALUES (1, 'to_guest', answer, '', 'accepted'), (2, 'from_guest', 'Yes please, that suits us well.', answer, ''))
				AS m (position, direction, text, quoted, state)
		WHERE get_byte(uuid_send(id), 15) % 4 = 0`
	addNotes = `
		INSERT INTO enquiry_events (hotel_id, enquiry_id, id, kind, actor_kind, note)
		SELECT hotel_id, id, gen_random_uuid(), 'noted', 'member', 'Rang back at 10, and will decide by Friday.'
		FROM enquiries WHERE get_byte(uuid_send(id), 15) % 10 = 0`
)

// withBigHotel runs the work with everything running, and with the owner of a hotel that has two years of enquiries.
// A third have further answers, a quarter a thread of two messages, a fifth a campaign and a tenth a note.
func (l *lab) withBigHotel(ctx context.Context, work func(s *site, server *process.Server, owner *http.Client) error) error {
	return l.withSite(ctx, func(s *site) error {
		log.Printf("seeding %d enquiries in one hotel", l.BigHotel)
		only, err := s.addHotels(ctx, "large", 1)
		if err != nil {
			return err
		}
		p := past{enquiries: l.BigHotel, large: only, exported: only, busy: only, small: only, now: time.Now(), unindexed: true}
		if err := p.store(ctx, s.DatabaseURL); err != nil {
			return err
		}
		err = s.exec(ctx, `SET session_replication_role = replica`, addDetails, addThreads, addNotes,
			`RESET session_replication_role`, `VACUUM ANALYZE`, `CHECKPOINT`)
		if err != nil {
			return err
		}
		return s.serving(ctx, nil, func(server *process.Server) error {
			owner, err := s.ownerOf(ctx, server, largeHotel)
			if err != nil {
				return err
			}
			return work(s, server, owner)
		})
	})
}

func (s *site) ownerOf(ctx context.Context, server *process.Server, slug string) (*http.Client, error) {
	email := "owner@" + slug + ".example"
	if err := s.AddUser(ctx, email, password, "--hotel", slug); err != nil {
		return nil, err
	}
	return server.SignIn(email, password)
}
