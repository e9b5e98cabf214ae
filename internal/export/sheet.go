package export

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// longestCell is a little under Excel's 32,767 UTF-16 units, to leave room for saying that text was cut.
const longestCell = 32_000

// column is one of a spreadsheet's. A value is text, an int, a civil.Date, a time in the hotel's zone, or nil.
type column struct {
	heading string
	width   float64
	value   func(enquiry.Enquiry) any
}

// sheet is the layout that XLSX and CSV share.
type sheet struct {
	say     i18n.Printer
	columns []column
}

func loadSheet(ctx context.Context, tx *gorm.DB, id tenant.HotelID) (sheet, error) {
	h, err := hotel.Load(tx, id)
	if err != nil {
		return sheet{}, err
	}
	var definition string
	if err := tx.Raw(`SELECT definition FROM form_versions WHERE version = ?`, h.FormVersion).Scan(&definition).Error; err != nil {
		return sheet{}, err
	}
	var form hotel.Form
	if err := json.Unmarshal([]byte(definition), &form); err != nil {
		return sheet{}, err
	}
	return newSheet(i18n.From(ctx), h.Zone(), form.Questions), nil
}

// newSheet gives each question of the present form a column, and all other answers one between them.
func newSheet(say i18n.Printer, zone *time.Location, questions []hotel.Question) sheet {
	s := sheet{say: say}
	add := func(name string, width float64, value func(enquiry.Enquiry) any) {
		s.columns = append(s.columns, column{say.T("column."+name, "Zone", zone), width, value})
	}
	words := vocabulary(say)

	add("reference", 12, func(e enquiry.Enquiry) any { return e.Reference() })
	add("received", 26, func(e enquiry.Enquiry) any { return e.ReceivedAt.In(zone) })
	add("status", 13, func(e enquiry.Enquiry) any { return words["status."+string(e.Status)] })
	add("spam", 8, func(e enquiry.Enquiry) any { return words["column."+strconv.FormatBool(e.Spam)] })
	add("name", 26, func(e enquiry.Enquiry) any { return e.Name })
	add("email", 30, func(e enquiry.Enquiry) any { return e.Email })
	add("phone", 19, func(e enquiry.Enquiry) any { return e.Phone })
	add("arrival", 12, func(e enquiry.Enquiry) any { return e.Arrival })
	add("departure", 12, func(e enquiry.Enquiry) any { return e.Departure })
	add("nights", 9, func(e enquiry.Enquiry) any { return number(new(e.Nights()), 1) })
	add("adults", 11, func(e enquiry.Enquiry) any { return number(e.Adults, 0) })
	add("children_ages", 16, func(e enquiry.Enquiry) any { return ages(e.ChildrenAges) })
	add("rooms", 9, func(e enquiry.Enquiry) any { return number(e.Rooms, 0) })
	add("message", 60, func(e enquiry.Enquiry) any { return e.Message })
	for _, q := range questions {
		s.columns = append(s.columns, column{q.Label.In(say.Language()), 24, func(e enquiry.Enquiry) any { return answerTo(q, e) }})
	}
	add("answers", 40, func(e enquiry.Enquiry) any { return otherAnswers(questions, e) })
	add("language", 10, func(e enquiry.Enquiry) any { return e.Language })
	add("source", 12, func(e enquiry.Enquiry) any { return words["source."+string(e.Source)] })
	add("entered_by", 18, func(e enquiry.Enquiry) any { return e.EnteredBy })
	add("written", 18, func(e enquiry.Enquiry) any { return e.WrittenAt.In(zone) })
	add("replied", 18, func(e enquiry.Enquiry) any { return instant(e.RepliedAt, zone) })
	add("alerted", 18, func(e enquiry.Enquiry) any { return instant(e.HotelAlertedAt, zone) })
	add("page", 30, func(e enquiry.Enquiry) any { return e.Page })
	add("enquiry_id", 38, func(e enquiry.Enquiry) any { return e.ID.String() })
	return s
}

// vocabulary translates once what every row would otherwise translate again.
func vocabulary(say i18n.Printer) map[string]string {
	ids := []string{"column.true", "column.false"}
	for _, status := range enquiry.Statuses() {
		ids = append(ids, "status."+string(status))
	}
	for _, source := range enquiry.Sources() {
		ids = append(ids, "source."+string(source))
	}
	words := map[string]string{}
	for _, id := range ids {
		words[id] = say.T(id)
	}
	return words
}

func (s sheet) headings() []any {
	cells := make([]any, len(s.columns))
	for i, c := range s.columns {
		cells[i] = c.heading
	}
	return cells
}

func (s sheet) row(e enquiry.Enquiry) []any {
	cells := make([]any, len(s.columns))
	for i, c := range s.columns {
		cells[i] = c.value(e)
		if text, ok := cells[i].(string); ok && len(text) > longestCell {
			cells[i] = s.fit(text)
		}
	}
	return cells
}

// fit says where it cuts. Left to itself, Excel cuts in silence or spills the rest into new rows.
func (s sheet) fit(text string) string {
	units := 0
	for i, r := range text {
		if units += utf16.RuneLen(r); units > longestCell {
			return text[:i] + s.say.T("column.cut")
		}
	}
	return text
}

func number(n *int, least int) any {
	if n == nil || *n < least {
		return nil
	}
	return *n
}

func instant(t *time.Time, zone *time.Location) any {
	if t == nil {
		return nil
	}
	return t.In(zone)
}

func ages(years []int) string {
	texts := make([]string, len(years))
	for i, age := range years {
		texts[i] = strconv.Itoa(age)
	}
	return strings.Join(texts, ", ")
}

func answerTo(q hotel.Question, e enquiry.Enquiry) string {
	if i := slices.IndexFunc(e.Answers, func(a enquiry.Answer) bool { return a.Name == q.Name }); i >= 0 {
		return strings.Join(e.Answers[i].Values, ", ")
	}
	return ""
}

func otherAnswers(questions []hotel.Question, e enquiry.Enquiry) string {
	var lines []string
	for _, a := range e.Answers {
		if !slices.ContainsFunc(questions, func(q hotel.Question) bool { return q.Name == a.Name }) {
			lines = append(lines, a.Label+": "+strings.Join(a.Values, ", "))
		}
	}
	return strings.Join(lines, "\n")
}
