package onboarding

import (
	"slices"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/onboarding/sheet"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// register is every slug that is taken, and enough of each hotel to know it again.
type register struct {
	bySlug  map[string]registered
	byName  map[string][]registered
	retired map[string]bool
}

type registered struct {
	Slug, Name, Timezone, Language, Country, Website, PublicEmail string

	Recipients []string `gorm:"serializer:json"`
	// Imported are the recipients that it had when it was imported.
	Imported []string `gorm:"serializer:json"`
	// Owners include those who are invited, or wait to be.
	Owners []string `gorm:"serializer:json"`
}

func (r registered) sharesAddress(draft hotel.Draft) bool {
	return slices.ContainsFunc(draft.AlertEmails, func(address string) bool {
		return slices.Contains(r.Recipients, address) || slices.Contains(r.Imported, address)
	})
}

func loadRegister(tx postgres.UnscopedTx) (register, error) {
	var hotels []registered
	err := tx.Raw(`
		WITH owners AS MATERIALIZED (
			SELECT hotel_id, jsonb_agg(email ORDER BY email) AS emails FROM (
				SELECT m.hotel_id, u.email FROM memberships m JOIN users u ON u.id = m.user_id WHERE m.role = 'owner'
				UNION SELECT hotel_id, email FROM invitations WHERE role = 'owner') AS owner
			GROUP BY hotel_id)
		SELECT h.slug, h.name, h.timezone, h.language, h.country, h.website, h.contact_email AS public_email,
		       h.alert_emails AS recipients, i.alert_emails AS imported, owners.emails AS owners
		FROM hotels h LEFT JOIN imported_hotels i ON i.hotel_id = h.id LEFT JOIN owners ON owners.hotel_id = h.id
		WHERE ` + hotel.NotDeleted + ` ORDER BY h.slug`).Scan(&hotels).Error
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
