package onboarding

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/onboarding/sheet"
)

// Plan is what importing a sheet does. With any problem, it does nothing.
type Plan struct {
	// Hotels are those of the good rows, each once.
	Hotels   []Planned
	Problems []Problem
}

// Planned is a hotel as its row gives it.
type Planned struct {
	Entry
	Row int
	// StoredName is set for a hotel that is here already, and is left as it is.
	StoredName string
}

// Exists reports whether the hotel is here already.
func (p Planned) Exists() bool { return p.StoredName != "" }

// Problem is one reason why a sheet cannot be imported.
type Problem struct {
	Row int
	// Hotel is the name in that row.
	Hotel string
	// Column is empty when the fault is in the row as a whole.
	Column sheet.Column
	Typed  string
	Causes []i18n.Message
}

// Place names the cell, as in "Row 7, column timezone".
func (p Problem) Place() string {
	if p.Column == "" {
		return fmt.Sprintf("Row %d", p.Row)
	}
	return fmt.Sprintf("Row %d, column %s", p.Row, p.Column)
}

// Cause says what is wrong there.
func (p Problem) Cause(in i18n.Printer) string {
	sentences := make([]string, len(p.Causes))
	for i, cause := range p.Causes {
		sentences[i] = in.Say(cause)
	}
	return strings.Join(sentences, " ")
}

// New returns the hotels that are not here yet.
func (p Plan) New() []Planned { return slices.DeleteFunc(slices.Clone(p.Hotels), Planned.Exists) }

// Preview says what [Service.Import] would do, and writes nothing.
func (s *Service) Preview(ctx context.Context, rows []sheet.Row) (plan Plan, err error) {
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		plan, err = makePlan(tx, rows)
		return err
	})
	return plan, err
}

func makePlan(tx *gorm.DB, rows []sheet.Row) (plan Plan, err error) {
	stored, err := loadRegister(tx)
	if err != nil {
		return Plan{}, err
	}
	earlier := map[string]Planned{}
	for _, row := range rows {
		if row.Stray != "" {
			plan.Problems = append(plan.Problems, Problem{Row: row.Number, Causes: []i18n.Message{i18n.Msg("import.stray", "Value", row.Stray)}})
			continue
		}
		entry, problems := readEntry(row.Cells)
		planned := Planned{Entry: entry, Row: row.Number}
		if problems[string(sheet.Slug)] == nil && planned.Slug != "" {
			stored.match(&planned, unlessPlaceholder(row.Cells[sheet.Slug]) != "", &problems)
			if first, seen := earlier[planned.Slug]; !seen {
				earlier[planned.Slug] = planned
			} else if len(problems) == 0 && reflect.DeepEqual(first.Entry, planned.Entry) {
				continue // the same row twice is one hotel
			} else {
				problems.Add(string(sheet.Slug), "import.slug_twice", "Value", planned.Slug, "Row", first.Row)
			}
		}
		plan.add(row, planned, problems)
	}
	return plan, nil
}

func (p *Plan) add(row sheet.Row, planned Planned, problems fault.Fields) {
	if len(problems) == 0 {
		p.Hotels = append(p.Hotels, planned)
	}
	for _, column := range sheet.Columns() {
		if causes := problems[string(column)]; causes != nil {
			p.Problems = append(p.Problems, Problem{Row: row.Number, Hotel: planned.Name, Column: column, Typed: row.Cells[column], Causes: causes})
		}
	}
}

// register is every slug that is taken, and enough of each hotel to know it again.
type register struct {
	bySlug  map[string]registered
	byName  map[string][]registered
	retired map[string]bool
}

type registered struct {
	Slug string
	Name string
	// Addresses are its recipients, now and when it was imported.
	Addresses []string `gorm:"serializer:json"`
}

func (r registered) sharesAddress(draft hotel.Draft) bool {
	return slices.ContainsFunc(draft.AlertEmails, func(address string) bool { return slices.Contains(r.Addresses, address) })
}

func loadRegister(tx *gorm.DB) (register, error) {
	var hotels []registered
	err := tx.Raw(`
		SELECT h.slug, h.name, h.alert_emails || coalesce(i.alert_emails, '[]') AS addresses
		FROM hotels h LEFT JOIN imported_hotels i ON i.hotel_id = h.id ORDER BY h.slug`).Scan(&hotels).Error
	if err != nil {
		return register{}, err
	}
	var retired []string
	if err := tx.Raw(`SELECT slug FROM retired_slugs`).Scan(&retired).Error; err != nil {
		return register{}, err
	}
	r := register{bySlug: map[string]registered{}, byName: map[string][]registered{}, retired: map[string]bool{}}
	for _, h := range hotels {
		name := nameKey(h.Name)
		r.bySlug[h.Slug], r.byName[name] = h, append(r.byName[name], h)
	}
	for _, slug := range retired {
		r.retired[slug] = true
	}
	return r, nil
}

// match finds the stored hotel that a row means. A typed slug says which. A name
// alone does not, as many a town has a Hotel Post, so then a recipient must agree too.
func (r register) match(p *Planned, slugTyped bool, problems *fault.Fields) {
	holder, taken := r.bySlug[p.Slug]
	if taken && (slugTyped || holder.sharesAddress(p.Draft)) {
		p.StoredName = holder.Name
		return
	}
	for _, namesake := range r.byName[nameKey(p.Name)] {
		if !slugTyped && namesake.sharesAddress(p.Draft) {
			p.Slug, p.StoredName = namesake.Slug, namesake.Name
			return
		}
	}
	if taken {
		problems.Add(string(sheet.Slug), "import.namesake", "Value", p.Slug, "Name", holder.Name)
	} else if r.retired[p.Slug] {
		problems.Add(string(sheet.Slug), "hotel.slug_retired", "Value", p.Slug)
	}
}
