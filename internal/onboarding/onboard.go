package onboarding

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/onboarding/sheet"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Onboard adds one hotel, typed as a sheet's row would be, and invites its owner: both or neither.
// The link does what the invitation's email does, and is empty when no owner was given.
func (s *Service) Onboard(ctx context.Context, actor tenant.Actor, typed map[sheet.Column]string) (h hotel.Hotel, link string, err error) {
	entry, problems := readEntry(typed)
	if err := problems.Err(); err != nil {
		return hotel.Hotel{}, "", err
	}
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		if h, err = hotel.Create(tx, actor, entry.Draft); err != nil || entry.OwnerEmail == "" {
			return err
		}
		link, err = s.accounts.InviteOwnerIn(tx, actor.In(h.ID), account.Invitee{Email: entry.OwnerEmail})
		return err
	})
	return h, link, err
}

// InviteOwners invites each owner whom an import recorded, once, and says how many that was.
func (s *Service) InviteOwners(ctx context.Context, actor tenant.Actor, progress Progress) (sent int, err error) {
	total, err := s.accounts.CountIntended(ctx)
	if err != nil {
		return 0, err
	}
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		sent, err = s.accounts.SendIntended(ctx, actor)
	}()
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-finished:
			return sent, err
		case <-ticker.C:
			// A count that fails costs one report; the sending has its own error.
			if left, err := s.accounts.CountIntended(ctx); err == nil {
				progress(max(total-left, 0), total)
			}
		}
	}
}
