package account

import (
	"context"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// InviteOwner is [Service.Invite] for an owner.
func (s *Service) InviteOwner(ctx context.Context, scope tenant.Scope, who Invitee) (link string, err error) {
	return s.Invite(ctx, scope, who, tenant.Owner)
}

// InviteOwnerIn invites the owner of a hotel that the caller's transaction has just made.
func (s *Service) InviteOwnerIn(tx *gorm.DB, scope tenant.Scope, who Invitee) (link string, err error) {
	invitation, err := draft(scope, who, tenant.Owner)
	if err != nil {
		return "", err
	}
	return s.issue(tx, scope, invitation)
}

// CountIntended counts the intended owners who have not been invited.
func (s *Service) CountIntended(ctx context.Context) (count int, err error) {
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Raw(`SELECT count(*) FROM invitations WHERE issued_at IS NULL`).Scan(&count).Error
	})
	return count, err
}

// SendIntended invites every intended owner and says how many that was. Each is
// invited once, however often and from however many tabs this is called.
func (s *Service) SendIntended(ctx context.Context, actor tenant.Actor) (sent int, err error) {
	const batchSize = 200
	for {
		var batch []Invitation
		err := s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
			err := tx.Raw(`SELECT * FROM invitations WHERE issued_at IS NULL LIMIT ? FOR UPDATE SKIP LOCKED`, batchSize).Scan(&batch).Error
			for i := 0; err == nil && i < len(batch); i++ {
				_, err = s.issue(tx, actor.In(*batch[i].HotelID), batch[i])
			}
			return err
		})
		if err != nil || len(batch) == 0 {
			return sent, err
		}
		sent += len(batch)
	}
}

// Transfer hands the hotel to a new owner. Every other owner loses access and
// alerts at once, open invitations lapse, and [Config.OnTransfer] runs; desk users stay.
// The link is to the new owner's invitation, and is empty when they are on the team already.
func (s *Service) Transfer(ctx context.Context, scope tenant.Scope, to Invitee) (link string, err error) {
	invitation, err := draft(scope, to, tenant.Owner)
	if err != nil {
		return "", err
	}
	err = s.changeTeam(ctx, scope, func(tx *gorm.DB, team []Member) error {
		err, onTeam := tx.Exec(`DELETE FROM invitations`).Error, false
		for i := 0; err == nil && i < len(team); i++ {
			if member := team[i]; member.Email == invitation.Email {
				onTeam, err = true, setRole(tx, scope, member, tenant.Owner)
			} else if member.Role == tenant.Owner {
				err = s.remove(tx, scope, member, invitation.Email)
			}
		}
		for i := 0; err == nil && i < len(s.cutoffs); i++ {
			err = s.cutoffs[i](tx, scope)
		}
		if err == nil && !onTeam {
			link, err = s.issue(tx, scope, invitation)
		}
		if err != nil {
			return err
		}
		return audit.Record(tx, scope, "team.transferred", audit.Details{"Email": invitation.Email})
	})
	return link, err
}
