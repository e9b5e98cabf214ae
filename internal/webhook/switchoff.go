package webhook

import (
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// SwitchAllOff switches off every endpoint of the hotel, in the caller's
// transaction. Deliveries that are waiting for them are not sent.
func SwitchAllOff(tx *gorm.DB, scope tenant.Scope) error {
	var endpoints []Endpoint
	err := tx.Raw(`UPDATE webhook_endpoints SET state = ?, failing_since = NULL WHERE hotel_id = ? AND state = ? RETURNING url`,
		Off, scope.Hotel, On).Scan(&endpoints).Error
	for i := 0; err == nil && i < len(endpoints); i++ {
		err = audit.Record(tx, scope, "webhook.switched_off", audit.Details{"Host": endpoints[i].Host()})
	}
	return err
}
