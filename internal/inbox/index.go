package inbox

import (
	"context"
	"slices"
	"time"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

const (
	// maxIndexed is the most enquiries that one statement finds to index.
	maxIndexed = 500
	// maxLaterBytes is how much of an enquiry's newest notes and messages is indexed. It bounds the time that one more takes.
	maxLaterBytes = 500_000
)

// Index makes locked enquiries searchable, with their notes and messages. It is a dispatch step, and follows each of those.
func Index(tx postgres.Tx, batch []enquiry.Enquiry) (err error) {
	defer fault.Wrap(&err, "index search terms")
	if len(batch) == 0 {
		return nil
	}
	later, err := laterTexts(tx, batch)
	if err != nil {
		return err
	}
	terms := postgres.Column(batch, func(e enquiry.Enquiry) string { return termsOf(e, later[e.ID], termLimit(e, len(batch))) })
	hotels, ids := enquiry.Keys(batch)
	return tx.Exec(`
		INSERT INTO enquiry_search (hotel_id, enquiry_id, terms, outdated)
		SELECT hotel_id, id, array_to_tsvector(string_to_array(terms, ' ')), false
		FROM unnest(?::uuid[], ?::uuid[], ?::text[]) AS batch (hotel_id, id, terms)
		ON CONFLICT (hotel_id, enquiry_id) DO UPDATE SET terms = excluded.terms, outdated = false`, hotels, ids, terms).Error
}

// laterTexts returns notes and messages, newest first. A message counts with its sender and its files' names, and
// without what it quotes. A batch of new enquiries costs no statement, since each note and message is a revision.
func laterTexts(tx postgres.Tx, batch []enquiry.Enquiry) (map[enquiry.ID][]string, error) {
	revised := slices.DeleteFunc(slices.Clone(batch), func(e enquiry.Enquiry) bool { return e.Revision == 0 })
	if len(revised) == 0 {
		return map[enquiry.ID][]string{}, nil
	}
	var rows []struct {
		EnquiryID enquiry.ID
		Text      string
	}
	hotels, ids := enquiry.Keys(revised)
	err := tx.Raw(`
		SELECT b.enquiry_id, concat_ws(' ', names, text) AS text
		FROM unnest(?::uuid[], ?::uuid[]) AS b (hotel_id, enquiry_id), LATERAL (
			SELECT id, names, text, sum(octet_length(names) + octet_length(text)) OVER (ORDER BY id DESC) AS bytes
			FROM (
				SELECT id, '' AS names, note AS text FROM enquiry_events
				WHERE (hotel_id, enquiry_id) = (b.hotel_id, b.enquiry_id) AND note <> ''
				UNION ALL
				SELECT id, concat_ws(' ', author_name, author_email, jsonb_path_query_array(jsonb_build_array(files, left_out), '$[*][*].name')), text
				FROM messages WHERE (hotel_id, enquiry_id) = (b.hotel_id, b.enquiry_id)
			) AS written
		) AS newest
		WHERE bytes <= ? ORDER BY id DESC`, hotels, ids, maxLaterBytes).Scan(&rows).Error
	texts := map[enquiry.ID][]string{}
	for _, row := range rows {
		texts[row.EnquiryID] = append(texts[row.EnquiryID], row.Text)
	}
	return texts, err
}

// catchUp indexes the newest enquiries that dispatch has not reached, so that a search finds
// what the inbox shows. The lock waits out a dispatch that has them now. It also renews a batch of old terms.
func catchUp(tx postgres.Tx) error {
	var waiting []enquiry.Enquiry
	err := tx.Raw(`
		SELECT `+enquiry.Columns("enquiries")+` FROM enquiries
		WHERE dispatched_at IS NULL AND (hotel_id, id) IN (
			SELECT hotel_id, id FROM enquiries e
			WHERE dispatched_at IS NULL
				AND NOT EXISTS (SELECT FROM enquiry_search s WHERE (s.hotel_id, s.enquiry_id) = (e.hotel_id, e.id))
			ORDER BY id DESC LIMIT ?)
		ORDER BY id FOR NO KEY UPDATE`, maxIndexed).Scan(&waiting).Error
	if err == nil {
		err = Index(tx, waiting)
	}
	if err == nil {
		_, err = renew(tx)
	}
	return err
}

// renew indexes a batch of the enquiries whose terms an earlier release made. It waits for nobody.
func renew(tx postgres.Tx) (int, error) {
	var outdated []enquiry.Enquiry
	err := tx.Raw(`
		SELECT `+enquiry.Columns("e")+`
		FROM (SELECT hotel_id, enquiry_id FROM enquiry_search WHERE outdated ORDER BY hotel_id DESC, enquiry_id DESC LIMIT ?) s
		JOIN enquiries e ON (e.hotel_id, e.id) = (s.hotel_id, s.enquiry_id)
		FOR NO KEY UPDATE OF e SKIP LOCKED`, maxIndexed).Scan(&outdated).Error
	if err != nil {
		return 0, err
	}
	return len(outdated), Index(tx, outdated)
}

// RenewTerms makes what an earlier release indexed findable in all the present ways.
// It runs on a timer, and leaves to its next run what does not fit in a job's time.
func (s *Service) RenewTerms(ctx context.Context) (err error) {
	const maxRun = 30 * time.Second
	for began, renewed := time.Now(), 1; err == nil && renewed > 0 && time.Since(began) < maxRun; {
		err = s.db.AcrossHotels(ctx, "renew search terms", func(tx postgres.UnscopedTx) (err error) {
			renewed, err = renew(tx)
			return err
		})
	}
	return err
}
