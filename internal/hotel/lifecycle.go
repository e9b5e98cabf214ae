package hotel

import (
	"context"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Suspend shows guests a closed form that the owner cannot reopen. Replays still succeed.
func (s *Service) Suspend(ctx context.Context, scope tenant.Scope) error {
	return s.change(ctx, scope, "hotel.suspended", func(_ postgres.HotelTx, h *Hotel) error {
		if h.SuspendedAt == nil {
			h.SuspendedAt = new(s.now())
		}
		return nil
	})
}

// Reinstate ends a suspension.
func (s *Service) Reinstate(ctx context.Context, scope tenant.Scope) error {
	return s.change(ctx, scope, "hotel.reinstated", func(_ postgres.HotelTx, h *Hotel) error {
		h.SuspendedAt = nil
		return nil
	})
}
