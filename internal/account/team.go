package account

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Member is one of a hotel's people, or of the staff, as their colleagues see them.
type Member struct {
	UserID tenant.UserID
	Name   string
	Email  string
	// Language is empty when they have not chosen one.
	Language    string
	Role        tenant.Role
	TOTPEnabled bool `gorm:"column:totp_enabled"`
	SignedInAt  *time.Time
}

// TeamIn lists the hotel's people, owners first, in a transaction of InHotel.
func TeamIn(tx *gorm.DB) (team []Member, err error) {
	err = tx.Raw(`SELECT * FROM hotel_team() ORDER BY role DESC, lower(name), email`).Scan(&team).Error
	return team, err
}

// Team lists the hotel's people, owners first.
func (s *Service) Team(ctx context.Context, scope tenant.Scope) (team []Member, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		team, err = TeamIn(tx)
		return err
	})
	return team, err
}

// Owners lists the hotel's owners.
func (s *Service) Owners(ctx context.Context, scope tenant.Scope) ([]Member, error) {
	team, err := s.Team(ctx, scope)
	return owners(team), err
}

// Member finds one of the hotel's people.
func (s *Service) Member(ctx context.Context, scope tenant.Scope, user tenant.UserID) (Member, error) {
	team, err := s.Team(ctx, scope)
	if err != nil {
		return Member{}, err
	}
	member, _, err := pick(team, user)
	return member, err
}

// SetRole changes what a member may do. The last owner stays one.
func (s *Service) SetRole(ctx context.Context, scope tenant.Scope, user tenant.UserID, role tenant.Role) error {
	var problems fault.Fields
	checkRole(&problems, role)
	if err := problems.Err(); err != nil {
		return err
	}
	return s.changeTeam(ctx, scope, func(tx *gorm.DB, team []Member) error {
		member, others, err := pick(team, user)
		if err != nil || member.Role == role {
			return err
		}
		if role != tenant.Owner {
			if len(owners(others)) == 0 {
				return fault.New(fault.Conflict, "team.last_owner")
			}
			if err := withdrawInvitationsBy(tx, user); err != nil {
				return err
			}
		}
		return setRole(tx, scope, member, role)
	})
}

// Remove ends a member's access, alerts and assignments at once. The last owner cannot be removed.
func (s *Service) Remove(ctx context.Context, scope tenant.Scope, user tenant.UserID) error {
	return s.changeTeam(ctx, scope, func(tx *gorm.DB, team []Member) error {
		member, others, err := pick(team, user)
		if err != nil {
			return err
		}
		var heir string
		if remaining := owners(others); len(remaining) > 0 {
			heir = remaining[0].Email
		} else if member.Role == tenant.Owner {
			return fault.New(fault.Conflict, "team.last_owner")
		}
		return s.remove(tx, scope, member, heir)
	})
}

// remove sends alerts to heir if the member was their only recipient.
func (s *Service) remove(tx *gorm.DB, scope tenant.Scope, member Member, heir string) error {
	if err := tx.Exec(`DELETE FROM memberships WHERE user_id = ?`, member.UserID).Error; err != nil {
		return err
	}
	if err := withdrawInvitationsBy(tx, member.UserID); err != nil {
		return err
	}
	if err := s.unassign(tx, scope, member.UserID); err != nil {
		return err
	}
	err := hotel.ChangeRecipients(tx, scope, func(present []string) []string {
		kept := slices.DeleteFunc(present, func(address string) bool { return address == member.Email })
		if len(kept) == 0 && heir != "" {
			return []string{heir}
		}
		return kept
	})
	if fault.Is(err, fault.Invalid) {
		return fault.New(fault.Conflict, "team.last_recipient", "Email", member.Email)
	} else if err != nil {
		return err
	}
	return audit.Record(tx, scope, "team.removed", audit.Details{"Email": member.Email})
}

// changeTeam makes changes to one hotel's team take turns, so that two owners
// who remove each other at the same moment leave one.
func (s *Service) changeTeam(ctx context.Context, scope tenant.Scope, change func(*gorm.DB, []Member) error) error {
	return s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if err := lockTeam(tx, scope.Hotel); err != nil {
			return err
		}
		team, err := TeamIn(tx)
		if err != nil {
			return err
		}
		return change(tx, team)
	})
}

// lockTeam takes a lock that does not hold up intake's foreign key.
func lockTeam(tx *gorm.DB, hotelID tenant.HotelID) error {
	return changeOne(tx.Exec(`SELECT FROM hotels WHERE id = ? FOR NO KEY UPDATE`, hotelID), fault.Missing())
}

// join makes the user a member. It never takes an owner's role away.
func (s *Service) join(tx *gorm.DB, scope tenant.Scope, user User, role tenant.Role) error {
	if err := tx.Exec(`DELETE FROM invitations WHERE hotel_id = ? AND email = ?`, scope.Hotel, user.Email).Error; err != nil {
		return err
	}
	joined := tx.Exec(`
		INSERT INTO memberships AS m (hotel_id, user_id, role, created_at) VALUES (?, ?, ?, ?)
		ON CONFLICT (hotel_id, user_id) DO UPDATE SET role = excluded.role WHERE m.role = 'desk' AND excluded.role = 'owner'`,
		scope.Hotel, user.ID, role, s.now())
	if joined.Error != nil || joined.RowsAffected == 0 {
		return joined.Error
	}
	return audit.Record(tx, scope, "team.joined", audit.Details{"Email": user.Email, "Role": string(role)})
}

func setRole(tx *gorm.DB, scope tenant.Scope, member Member, role tenant.Role) error {
	if err := tx.Exec(`UPDATE memberships SET role = ? WHERE user_id = ?`, role, member.UserID).Error; err != nil {
		return err
	}
	return audit.Record(tx, scope, "team.role_changed", audit.Details{"Email": member.Email, "Role": string(role)})
}

// withdrawInvitationsBy closes the way back in that a link they copied would be.
func withdrawInvitationsBy(tx *gorm.DB, user tenant.UserID) error {
	return tx.Exec(`DELETE FROM invitations WHERE hotel_id = current_hotel() AND inviter_id = ?`, user).Error
}

func pick(team []Member, user tenant.UserID) (member Member, others []Member, err error) {
	at := slices.IndexFunc(team, func(m Member) bool { return m.UserID == user })
	if at < 0 {
		return Member{}, nil, fault.Missing()
	}
	return team[at], slices.Concat(team[:at], team[at+1:]), nil
}

func owners(team []Member) []Member {
	return slices.DeleteFunc(slices.Clone(team), func(m Member) bool { return m.Role != tenant.Owner })
}

func checkRole(problems *fault.Fields, role tenant.Role) {
	if role != tenant.Owner && role != tenant.Desk {
		problems.Add("role", "fault.not_a_choice", "Value", string(role))
	}
}
