package account

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/id"
)

const resetLife = time.Hour

// passwordReset only gives the id of a reset its type.
type passwordReset struct{}

// RequestReset has a link emailed to the address if it has an account. It runs
// the same statements and gives the same answer either way.
func (s *Service) RequestReset(ctx context.Context, email string, from Client) error {
	var problems fault.Fields
	email = checkEmail(&problems, email)
	if err := problems.Err(); err != nil {
		return err
	}
	if err := s.spend(ctx, resetLimits(email, from)...); err != nil {
		return err
	}
	return s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		job := resetMail{Reset: id.New[passwordReset](), Language: i18n.From(ctx).Language()}
		err := tx.Exec(`INSERT INTO password_resets (id, user_id, expires_at) SELECT ?, id, ? FROM users WHERE email = ?`,
			job.Reset, s.now().Add(resetLife), email).Error
		if err != nil {
			return err
		}
		return s.jobs.Enqueue(tx, job)
	})
}

// ResetUser says whose password a link would reset, and changes nothing.
func (s *Service) ResetUser(ctx context.Context, token Token) (user User, err error) {
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		return changeOne(tx.Raw(`
			SELECT u.* FROM password_resets r JOIN users u ON u.id = r.user_id
			WHERE r.token_hash = ? AND r.expires_at > ?`, token.hash(), s.now()).Scan(&user), resetGone())
	})
	return user, err
}

// ResetPassword spends the link, ends every sign-in and starts a new one. A link
// proves only the mailbox, so the second step is still asked for.
func (s *Service) ResetPassword(ctx context.Context, token Token, password string, from Client) (ticket Ticket, err error) {
	user, err := s.ResetUser(ctx, token)
	if err != nil {
		return Ticket{}, err
	}
	var problems fault.Fields
	checkPassword(&problems, password, user.Email)
	if err := problems.Err(); err != nil {
		return Ticket{}, err
	}
	hash, err := s.hasher.hash(ctx, password)
	if err != nil {
		return Ticket{}, err
	}
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		if user, err = lockUser(tx, user.ID); err != nil {
			return err
		}
		if err := changeOne(tx.Exec(`DELETE FROM password_resets WHERE token_hash = ?`, token.hash()), resetGone()); err != nil {
			return err
		}
		if err := replacePassword(tx, user.ID, hash, SessionID{}); err != nil {
			return err
		}
		ticket, err = s.startSession(tx, user.ID, user.TOTPEnabled, from)
		return err
	})
	return ticket, err
}

func resetGone() error { return fault.New(fault.NotFound, "reset.gone") }
