package enquiry

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/reading"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// column sends one field of a whole batch as an array, so that batches of every
// size share one prepared statement.
type column struct {
	name, sqlType string
	one           func(*Enquiry) any
	all           func([]*Enquiry) any
}

func columnOf[T any](name, sqlType string, get func(*Enquiry) T) column {
	return column{name, sqlType, func(e *Enquiry) any { return get(e) }, func(batch []*Enquiry) any {
		values := make([]T, len(batch))
		for i, e := range batch {
			values[i] = get(e)
		}
		return values
	}}
}

// intakeColumns are those that a guest's request decides. The rest keep their
// defaults, so the public route cannot set a source or a status.
var intakeColumns = []column{
	columnOf("hotel_id", "uuid", func(e *Enquiry) tenant.HotelID { return e.HotelID }),
	columnOf("id", "uuid", func(e *Enquiry) ID { return e.ID }),
	columnOf("submission_key", "uuid", func(e *Enquiry) pgtype.UUID {
		return pgtype.UUID{Bytes: e.SubmissionKey.UUID, Valid: e.SubmissionKey.Valid}
	}),
	columnOf("fingerprint", "bytea", func(e *Enquiry) []byte { return e.Fingerprint }),
	columnOf("name", "text", func(e *Enquiry) string { return e.Name }),
	columnOf("email", "text", func(e *Enquiry) string { return e.Email }),
	columnOf("phone", "text", func(e *Enquiry) string { return e.Phone }),
	columnOf("message", "text", func(e *Enquiry) string { return e.Message }),
	columnOf("arrival", "date", func(e *Enquiry) civil.Date { return e.Arrival }),
	columnOf("departure", "date", func(e *Enquiry) civil.Date { return e.Departure }),
	columnOf("adults", "int", func(e *Enquiry) *int { return e.Adults }),
	columnOf("children", "int", func(e *Enquiry) *int { return e.Children }),
	columnOf("children_ages", "jsonb", func(e *Enquiry) []byte { return sqlJSON(e.ChildrenAges) }),
	columnOf("rooms", "int", func(e *Enquiry) *int { return e.Rooms }),
	columnOf("language", "text", func(e *Enquiry) string { return e.Language }),
	columnOf("answers", "jsonb", func(e *Enquiry) []byte { return sqlJSON(e.Answers) }),
	columnOf("form", "text", func(e *Enquiry) string { return e.Form }),
	columnOf("form_kind", "text", func(e *Enquiry) string { return string(e.FormKind) }),
	columnOf("unknown_form", "text", func(e *Enquiry) string { return e.UnknownForm }),
	columnOf("form_version", "int", func(e *Enquiry) int { return e.FormVersion }),
	columnOf("origin", "text", func(e *Enquiry) string { return e.Origin }),
	columnOf("page", "text", func(e *Enquiry) string { return e.Page }),
	columnOf("campaign", "jsonb", func(e *Enquiry) []byte { return campaignJSON(e.StoredCampaign) }),
	columnOf("attempt", "int", func(e *Enquiry) int { return e.Attempt }),
	columnOf("honeypot", "bool", func(e *Enquiry) bool { return e.Honeypot }),
	columnOf("placements", "jsonb", func(e *Enquiry) []byte { return sqlJSON(e.Placements) }),
	columnOf("charset_guessed", "bool", func(e *Enquiry) bool { return e.CharsetGuessed }),
	columnOf("after_closing", "bool", func(e *Enquiry) bool { return e.AfterClosing }),
	columnOf("files", "jsonb", func(e *Enquiry) []byte { return sqlJSON(e.Files) }),
	columnOf("left_out_reasons", "jsonb", func(e *Enquiry) []byte { return sqlJSON(e.LeftOutReasons) }),
	columnOf("files_left_out", "jsonb", func(e *Enquiry) []byte { return sqlJSON(e.FilesLeftOut) }),
	columnOf("written_at", "timestamptz", func(e *Enquiry) time.Time { return e.WrittenAt }),
	columnOf("received_at", "timestamptz", func(e *Enquiry) time.Time { return e.ReceivedAt }),
	columnOf("kept_at", "timestamptz", func(e *Enquiry) *time.Time { return e.KeptAt }),
}

// A lone enquiry is the usual case, and is quicker without the arrays and without rows in the answer.
var insertOneSQL, insertManySQL = insertStatement("$%d::%s"), insertStatement("unnest($%d::%s[])") + " RETURNING id"

func insertStatement(parameter string) string {
	var names, values []string
	for i, c := range intakeColumns {
		names, values = append(names, c.name), append(values, fmt.Sprintf(parameter, i+1, c.sqlType))
	}
	return fmt.Sprintf(`INSERT INTO enquiries (%s) SELECT %s
		ON CONFLICT (hotel_id, submission_key) DO NOTHING`, strings.Join(names, ", "), strings.Join(values, ", "))
}

func insertOne(tx postgres.UnscopedTx, e *Enquiry) (inserted bool, err error) {
	values := make([]any, len(intakeColumns))
	for i, c := range intakeColumns {
		values[i] = c.one(e)
	}
	result, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, insertOneSQL, values...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows == 1, err
}

// insertAll stores the batch in one statement, and returns the ids of those whose key was free.
func insertAll(tx postgres.UnscopedTx, batch []*Enquiry) (map[ID]bool, error) {
	if len(batch) == 1 {
		inserted, err := insertOne(tx, batch[0])
		if !inserted {
			return nil, err
		}
		return map[ID]bool{batch[0].ID: true}, err
	}
	values := make([]any, len(intakeColumns))
	for i, c := range intakeColumns {
		values[i] = c.all(batch)
	}
	rows, err := tx.Statement.ConnPool.QueryContext(tx.Statement.Context, insertManySQL, values...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()

	inserted := make(map[ID]bool, len(batch))
	for rows.Next() {
		var id ID
		if err := rows.Scan(&id); err != nil {
			return nil, err
		}
		inserted[id] = true
	}
	// The rows come before the commit, which can still fail.
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return inserted, nil
}

func sqlJSON[T int | ~string | Answer | reading.Placement | attachment.File](list []T) []byte {
	if len(list) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(list) // these types always encode
	return encoded
}
