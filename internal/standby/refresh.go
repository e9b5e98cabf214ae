package standby

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

const (
	refreshing   = "refresh the mirror"
	refreshEvery = 30 * time.Second
	// refreshRetry is the wait after a failure.
	refreshRetry = 2 * time.Second
)

type storedMirror struct {
	OnlyRow    bool `gorm:"primaryKey"`
	Document   []byte
	SecretHash []byte
}

func (storedMirror) TableName() string { return "mirror" }

// KeepMirrorFresh runs until ctx ends.
func (s *Service) KeepMirrorFresh(ctx context.Context) error {
	s.repeat(ctx, refreshing, func(ctx context.Context) (time.Duration, error) {
		if err := s.Refresh(ctx); err != nil {
			return refreshRetry, err
		}
		return refreshEvery, nil
	})
	return nil
}

// Refresh asks the primary for the mirror, and stores it. Calls take turns, so that a slow answer never replaces a newer one.
func (s *Service) Refresh(ctx context.Context) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	var have string
	if s.accepted.Load() {
		have = s.Mirror.Tag()
	}
	taken, err := s.primary.mirror(ctx, have)
	if err != nil || taken == nil {
		return s.heed(ctx, err)
	}
	if err := s.Mirror.Replace(taken); err != nil {
		return err
	}
	err = s.config.DB.StatementAcrossHotels(ctx, "store the mirror", func(tx postgres.UnscopedTx) error {
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&storedMirror{true, taken, s.secretHash()}).Error
	})
	// After a failure the whole mirror is asked for again, though it has not changed.
	s.accepted.Store(err == nil)
	s.withoutFiles.mirrorChanged.Store(true)
	s.withFiles.mirrorChanged.Store(true)
	return err
}

// heed passes on the failure of a call. When the secret was turned down, the standby stops keeping,
// and remembers that through a restart.
func (s *Service) heed(ctx context.Context, err error) error {
	if !errors.Is(err, errWrongSecret) || !s.accepted.Swap(false) {
		return err
	}
	return errors.Join(err, s.config.DB.StatementAcrossHotels(ctx, "forget the secret", func(tx postgres.UnscopedTx) error {
		return tx.Model(&storedMirror{OnlyRow: true}).Update("secret_hash", nil).Error
	}))
}

func (s *Service) loadMirror(ctx context.Context) error {
	var stored storedMirror
	err := s.config.DB.StatementAcrossHotels(ctx, "load the mirror", func(tx postgres.UnscopedTx) error { return tx.Find(&stored).Error })
	if err != nil || stored.Document == nil {
		return err
	}
	s.accepted.Store(bytes.Equal(stored.SecretHash, s.secretHash()))
	return s.Mirror.Replace(stored.Document)
}

func (s *Service) secretHash() []byte {
	hash := sha256.Sum256([]byte(s.config.Secret))
	return hash[:]
}

// unaccepted says why nothing can be kept. Anybody may read it, so the details are only in its cause.
func (s *Service) unaccepted() error {
	if s.accepted.Load() {
		return nil
	}
	cause := s.trouble(refreshing)
	if errors.Is(cause, errWrongSecret) {
		return fault.New(fault.Unavailable, "api.standby_turned_down").Because(cause)
	}
	return fault.New(fault.Unavailable, "api.standby_not_accepted").Because(cause)
}
