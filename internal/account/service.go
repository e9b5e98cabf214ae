// Package account keeps the people who can sign in: their passwords and sign-ins,
// the hotels that they belong to, and the invitations that bring them there.
package account

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// product is our name in invitations and authenticator apps.
const product = "HotelierKit"

// Config is what the service works with.
type Config struct {
	DB   *postgres.DB
	Jobs *queue.Queue
	// Mail is nil in a process that has no mail server.
	Mail mailer.Sender
	// BaseURL starts every link, so that no request's Host header can.
	BaseURL string
	Now     func() time.Time
	// Unassign takes a person's enquiries from them, in the transaction that removes them.
	Unassign func(tx *gorm.DB, scope tenant.Scope, user tenant.UserID) error
	// OnTransfer are run in the transaction that hands a hotel over.
	OnTransfer []Cutoff
}

// Cutoff ends a way to a hotel's data that needs no sign-in, which a former owner could go on using.
type Cutoff func(tx *gorm.DB, scope tenant.Scope) error

// Service manages accounts.
type Service struct {
	db       *postgres.DB
	jobs     *queue.Queue
	mail     mailer.Sender
	baseURL  string
	now      func() time.Time
	unassign func(*gorm.DB, tenant.Scope, tenant.UserID) error
	cutoffs  []Cutoff
	hasher   hasher
}

// NewService returns the service, and adds its background work to the queue.
func NewService(c Config) *Service {
	s := &Service{
		db: c.DB, jobs: c.Jobs, mail: c.Mail, baseURL: c.BaseURL, now: c.Now,
		unassign: c.Unassign, cutoffs: c.OnTransfer, hasher: newHasher(),
	}
	s.jobs.Every(time.Hour, "account_sweep", s.Sweep)
	if s.CanMail() {
		s.addMailWorkers()
	}
	return s
}

// CanMail reports whether invitations and reset links can be sent.
func (s *Service) CanMail() bool { return s.mail != nil }

// Sweep deletes what has expired. Nothing depends on it: every read checks the expiry itself.
func (s *Service) Sweep(ctx context.Context) error {
	return s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		for _, table := range []string{"sessions", "password_resets", "attempts"} {
			if err := tx.Exec(`DELETE FROM `+table+` WHERE expires_at <= ?`, s.now()).Error; err != nil {
				return err
			}
		}
		return nil
	})
}

// changeOne returns none when the statement ran and touched no row.
func changeOne(result *gorm.DB, none error) error {
	if result.Error == nil && result.RowsAffected == 0 {
		return none
	}
	return result.Error
}
