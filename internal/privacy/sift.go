package privacy

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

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

// byDetails passes the enquiries whose own name, address, number or reference fits.
func (s *sieve) byDetails(in stretch) ([]enquiry.ID, error) {
	return in.passing(`SELECT id, `+s.details()+` FROM enquiries WHERE id > ? AND id <= ?`, func(id enquiry.ID, columns []string) (bool, error) {
		e := withDetails(id, columns)
		return s.recognises(&e), nil
	})
}

// details are the columns that [withDetails] takes. The key is left out unless a reference is looked for.
func (s *sieve) details() string {
	if s.who.reference == "" {
		return "name, email, phone, ''"
	}
	return "name, email, phone, coalesce(submission_key::text, '')"
}

func withDetails(id enquiry.ID, columns []string) enquiry.Enquiry {
	e := enquiry.Enquiry{ID: id, Name: columns[0], Email: columns[1], Phone: columns[2]}
	if key := columns[3]; key != "" {
		e.SubmissionKey = uuid.NullUUID{UUID: uuid.MustParse(key), Valid: true}
	}
	return e
}

// byAnyText also passes those with the guest in their text, notes or thread.
// It must read every column that [freeText] and [messageText] use.
func (s *sieve) byAnyText(in stretch) ([]enquiry.ID, error) {
	notes, err := loadNotes(in.tx, "enquiry_id > ? AND enquiry_id <= ?", in.after, in.upTo)
	if err != nil {
		return nil, err
	}
	var e enquiry.Enquiry
	ids, err := in.passing(`
		SELECT id, `+s.details()+`, message, page, `+asText("answers", "campaign", "files", "files_left_out", "mail")+`
		FROM enquiries WHERE id > ? AND id <= ?`, func(id enquiry.ID, columns []string) (bool, error) {
		e = withDetails(id, columns)
		e.Message, e.Page = columns[4], columns[5]
		err := decode(columns[6:], &e.Answers, &e.StoredCampaign, &e.Files, &e.FilesLeftOut, &e.Mail)
		return s.recognises(&e) || s.isMentionedIn(freeText(e)+notes[id]), err
	})
	if err != nil {
		return nil, err
	}
	var m conversation.Message
	inThreads, err := in.passing(`
		SELECT enquiry_id, direction, address, author_name, author_email, subject, text, quoted, `+asText("files", "left_out")+`
		FROM messages WHERE enquiry_id > ? AND enquiry_id <= ?`, func(_ enquiry.ID, columns []string) (bool, error) {
		m = conversation.Message{
			Direction: conversation.Direction(columns[0]), Address: columns[1], AuthorName: columns[2], AuthorEmail: columns[3],
			Subject: columns[4], Text: columns[5], Quoted: columns[6],
		}
		err := decode(columns[7:], &m.Files, &m.LeftOut)
		return s.isIn(&m), err
	})
	return append(ids, inThreads...), err
}

// asText selects JSON columns for [decode].
func asText(columns ...string) string {
	return "coalesce(" + strings.Join(columns, "::text, ''), coalesce(") + "::text, '')"
}

func decode(columns []string, into ...any) error {
	for i, text := range columns {
		if text == "" {
			continue
		}
		if err := json.Unmarshal([]byte(text), into[i]); err != nil {
			return err
		}
	}
	return nil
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
