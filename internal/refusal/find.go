package refusal

import (
	"context"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fold"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// OfHotel returns all that are kept of the scope's hotel, the newest first.
func (r *Log) OfHotel(ctx context.Context, scope tenant.Scope) ([]Refusal, error) {
	return r.list(ctx, MaxPerHotel, "r.hotel_id = ?", scope.Hotel)
}

// Latest returns the newest of any hotel, or of none.
func (r *Log) Latest(ctx context.Context) ([]Refusal, error) {
	return r.list(ctx, maxListed, "true")
}

// Find returns the newest that have the typed reference, came from that site, were sent
// to a hotel of that name or slug, or tried a slug with that text in it.
func (r *Log) Find(ctx context.Context, typed string) ([]Refusal, error) {
	reference, isReference := enquiry.ParseReference(typed)
	typed = strings.ToLower(plain.Line(typed))
	named, err := r.slugsOfHotelsNamed(ctx, typed)
	if err != nil || typed == "" {
		return nil, err
	}
	asSlug := hotel.SlugFor(typed)
	return r.list(ctx, maxListed, `(? AND r.reference = ? OR ? AND strpos(lower(r.origin), ?) > 0
		OR coalesce(h.slug, r.tried_slug) = ANY(?::text[])
		OR strpos(lower(r.tried_slug), ?) > 0 OR ? AND strpos(lower(r.tried_slug), ?) > 0)`,
		isReference, reference, strings.Contains(typed, "."), typed,
		postgres.Array(append(named, typed)), typed, asSlug != "", asSlug)
}

// slugsOfHotelsNamed finds the hotels that have each typed word in their name, whatever its case and accents.
func (r *Log) slugsOfHotelsNamed(ctx context.Context, typed string) (slugs []string, err error) {
	words := fold.Words(typed)
	if len(words) == 0 {
		return nil, nil
	}
	var hotels []hotel.Hotel
	err = r.db.StatementAcrossHotels(ctx, "list hotels with refusals", func(tx postgres.UnscopedTx) error {
		return tx.Select("slug", "name").Find(&hotels,
			"id IN (SELECT hotel_id FROM refused_attempts) OR slug IN (SELECT tried_slug FROM refused_attempts WHERE hotel_id IS NULL)").Error
	})
	for _, h := range hotels {
		name := strings.Join(fold.Words(h.Name), "")
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) }) {
			slugs = append(slugs, h.Slug)
		}
	}
	return slugs, err
}

func (r *Log) list(ctx context.Context, limit int, condition string, values ...any) (found []Refusal, err error) {
	err = r.db.StatementAcrossHotels(ctx, "list refusals", func(tx postgres.UnscopedTx) error {
		return tx.Table("refused_attempts r").
			Select("r.id, r.hotel_id, r.tried_slug, r.form, r.at, r.code, r.fields, r.reasons, r.origin, r.reference, h.slug AS hotel_slug, h.name AS hotel_name").
			Joins("LEFT JOIN hotels h ON h.id = r.hotel_id").Where(condition, values...).Where("r.at >= ?", r.cutoff()).
			Where(hotel.NotDeleted).Order("r.id DESC").Limit(limit).Scan(&found).Error
	})
	return found, err
}
