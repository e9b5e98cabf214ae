package alert

import (
	"context"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const maxBounceReason = 500

// RecordBounce marks the copy that a Message-ID or its [BounceMetadata] names, which makes
// its alert missed. It reports false for any other mail. Hearing of a bounce twice changes nothing.
func (s *Service) RecordBounce(ctx context.Context, messageID, reason string) (found bool, err error) {
	hotel, id, ok := parseToken(messageID)
	if !ok {
		return false, nil
	}
	var match []Alert
	err = s.db.InHotel(ctx, tenant.Background(hotel), func(tx *gorm.DB) error { return tx.Find(&match, "id = ?", id).Error })
	if err != nil || len(match) == 0 {
		return false, err
	}
	return true, s.record(ctx, match[0], outcome{state: Bounced, answer: plain.Shorten(plain.Line(reason), maxBounceReason)})
}
