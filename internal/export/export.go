// Package export writes a hotel's enquiries to files.
package export

import (
	"context"
	"encoding/json"
	"io"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// JSONLines writes every enquiry, oldest first.
func JSONLines(ctx context.Context, db *postgres.DB, scope tenant.Scope, w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for after := (enquiry.ID{}); ; {
		var page []enquiry.Enquiry
		err := db.InHotel(ctx, scope, func(tx *gorm.DB) error {
			return tx.Where("id > ?", after).Order("id").Limit(500).Find(&page).Error
		})
		if err != nil || len(page) == 0 {
			return err
		}
		for _, e := range page {
			if err := out.Encode(e.Item()); err != nil {
				return err
			}
			after = e.ID
		}
	}
}
