package account

import (
	"context"
	"slices"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Listed is a user with the hotels that they belong to. Their password hash and TOTP secret are left empty.
type Listed struct {
	User
	Hotels []HotelRole
}

// HotelRole is what a user is in one hotel.
type HotelRole struct {
	UserID tenant.UserID
	Slug   string
	Role   tenant.Role
}

// BelongsTo reports whether they have a role in the hotel. Being staff is none.
func (l Listed) BelongsTo(slug string) bool {
	return slices.ContainsFunc(l.Hotels, func(h HotelRole) bool { return h.Slug == slug })
}

// Directory lists everyone who has an account, by address, for the operator.
func (s *Service) Directory(ctx context.Context) ([]Listed, error) {
	var users []User
	var roles []HotelRole
	err := s.db.AcrossHotels(ctx, "list the users", func(tx postgres.UnscopedTx) error {
		if err := tx.Omit("password_hash", "totp_secret").Order("email").Find(&users).Error; err != nil {
			return err
		}
		return tx.Raw(`SELECT r.user_id, h.slug, r.role FROM hotel_roles r JOIN hotels h ON h.id = r.hotel_id ORDER BY h.slug`).Scan(&roles).Error
	})
	if err != nil {
		return nil, err
	}
	rolesOf := map[tenant.UserID][]HotelRole{}
	for _, role := range roles {
		rolesOf[role.UserID] = append(rolesOf[role.UserID], role)
	}
	listed := make([]Listed, len(users))
	for i, user := range users {
		listed[i] = Listed{User: user, Hotels: rolesOf[user.ID]}
	}
	return listed, nil
}
