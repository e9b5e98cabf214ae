package apikey

import (
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// RevokeAll ends every key of the hotel, in the caller's transaction.
func RevokeAll(tx *gorm.DB, scope tenant.Scope) error {
	var names []string
	err := tx.Raw(`DELETE FROM api_keys WHERE hotel_id = ? RETURNING name`, scope.Hotel).Scan(&names).Error
	for i := 0; err == nil && i < len(names); i++ {
		err = audit.Record(tx, scope, "key.revoked", audit.Details{"Name": names[i]})
	}
	return err
}
