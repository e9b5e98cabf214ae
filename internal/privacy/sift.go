package privacy

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// stretch is the enquiries with ids above one and up to another, which one transaction reads.
type stretch struct {
	tx          postgres.HotelTx
	after, upTo enquiry.ID
}

// sifter returns the enquiries of a stretch that are worth loading whole.
type sifter func(stretch) ([]enquiry.ID, error)

// WithoutSieve returns a service whose searches load every enquiry and thread whole.
// It finds the same, many times more slowly, and is what the sieve is checked against.
func (s *Service) WithoutSieve() *Service { return &Service{db: s.db, now: s.now, unsifted: true} }

// sift goes through all the hotel's enquiries, and returns those that pass with the others given, oldest first.
func (s *Service) sift(ctx context.Context, scope tenant.Scope, pass sifter, others []enquiry.ID) ([]enquiry.ID, error) {
	const size = 5000
	if s.unsifted {
		pass, others = stretch.all, nil
	}
	ids, end := slices.Clone(others), enquiry.ID{UUID: uuid.Max}
	for after := (enquiry.ID{}); after != end; {
		err := s.db.InHotel(ctx, scope, "sift enquiries", func(tx postgres.HotelTx) error {
			var upTo enquiry.ID
			err := tx.Raw(`SELECT coalesce((SELECT id FROM enquiries WHERE id > ? ORDER BY id OFFSET ? LIMIT 1), ?)`,
				after, size-1, end).Row().Scan(&upTo)
			if err != nil {
				return err
			}
			passed, err := pass(stretch{tx, after, upTo})
			ids, after = append(ids, passed...), upTo
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(ids, func(a, b enquiry.ID) int { return slices.Compare(a.UUID[:], b.UUID[:]) })
	return slices.Compact(ids), nil
}

func (s stretch) all() (ids []enquiry.ID, err error) {
	err = s.tx.Raw(`SELECT id FROM enquiries WHERE id > ? AND id <= ?`, s.after, s.upTo).Scan(&ids).Error
	return ids, err
}

// byDetails passes the enquiries whose own name, address, number or reference fits.
func (s *sieve) byDetails(in stretch) (ids []enquiry.ID, err error) {
	var e enquiry.Enquiry
	err = in.each(`SELECT id, submission_key, name, email, phone FROM enquiries WHERE id > ? AND id <= ?`,
		[]any{&e.ID, &e.SubmissionKey, &e.Name, &e.Email, &e.Phone}, func() {
			if s.recognises(&e) {
				ids = append(ids, e.ID)
			}
		})
	return ids, err
}

// byAnyText also passes those with the guest in their text, notes or thread.
// It must read every column that [freeText] and [messageText] use.
func (s *sieve) byAnyText(in stretch) (ids []enquiry.ID, err error) {
	notes, err := loadNotes(in.tx, "enquiry_id > ? AND enquiry_id <= ?", in.after, in.upTo)
	if err != nil {
		return nil, err
	}
	var e enquiry.Enquiry
	err = in.each(`
		SELECT id, submission_key, name, email, phone, message, page, answers, campaign, files, files_left_out, mail
		FROM enquiries WHERE id > ? AND id <= ?`,
		[]any{
			&e.ID, &e.SubmissionKey, &e.Name, &e.Email, &e.Phone, &e.Message, &e.Page,
			jsonInto(&e.Answers), jsonInto(&e.StoredCampaign), jsonInto(&e.Files), jsonInto(&e.FilesLeftOut), jsonInto(&e.Mail),
		}, func() {
			if s.recognises(&e) || s.isMentionedIn(freeText(e)+notes[e.ID]) {
				ids = append(ids, e.ID)
			}
		})
	if err != nil {
		return nil, err
	}
	var m conversation.Message
	err = in.each(`
		SELECT enquiry_id, direction, address, author_name, author_email, subject, text, quoted, files, left_out
		FROM messages WHERE enquiry_id > ? AND enquiry_id <= ?`,
		[]any{
			&m.EnquiryID, &m.Direction, &m.Address, &m.AuthorName, &m.AuthorEmail, &m.Subject, &m.Text, &m.Quoted,
			jsonInto(&m.Files), jsonInto(&m.LeftOut),
		}, func() {
			if s.isIn(&m) {
				ids = append(ids, m.EnquiryID)
			}
		})
	return ids, err
}

// each scans one row after another into the same places. GORM's way of filling a struct would take longer than all the rest.
func (s stretch) each(query string, into []any, visit func()) error {
	rows, err := s.tx.Raw(query, s.after, s.upTo).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

func jsonInto[T any](field *T) sql.Scanner { return jsonColumn[T]{field} }

type jsonColumn[T any] struct{ field *T }

func (c jsonColumn[T]) Scan(value any) error {
	*c.field = *new(T)
	if value == nil {
		return nil
	}
	text, _ := value.([]byte) // anything else fails as empty JSON
	return json.Unmarshal(text, c.field)
}

// loadNotes returns each enquiry's notes as one text.
func loadNotes(tx postgres.HotelTx, where string, args ...any) (map[enquiry.ID]string, error) {
	var rows []struct {
		EnquiryID enquiry.ID
		Notes     string
	}
	err := tx.Raw(`SELECT enquiry_id, string_agg(note, E'\n' ORDER BY id) AS notes FROM enquiry_events
		WHERE note <> '' AND `+where+` GROUP BY enquiry_id`, args...).Scan(&rows).Error
	notes := make(map[enquiry.ID]string, len(rows))
	for _, row := range rows {
		notes[row.EnquiryID] = row.Notes
	}
	return notes, err
}
