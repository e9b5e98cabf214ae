// Package press makes one press of a button one action, however often the browser sends it.
// The first request does the work, and every other gets the first one's answer.
package press

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha512"
	"time"

	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

const (
	// maxWait is how long a repeat waits for the first request's answer.
	maxWait      = 45 * time.Second
	pollInterval = 50 * time.Millisecond
	// maxOutage is how long the end of a press waits to be recorded, after its request has been answered.
	maxOutage = 10 * time.Minute
)

// press is a request that has been taken up. An answer may show a new secret, so it
// is sealed, and nothing in the database can open it.
type press struct {
	ID        []byte `gorm:"primaryKey"`
	Answer    []byte
	ExpiresAt time.Time
}

// Service remembers presses, for all servers.
type Service struct {
	db  *postgres.DB
	now func() time.Time
}

// NewService returns the service.
func NewService(db *postgres.DB, now func() time.Time) *Service { return &Service{db: db, now: now} }

// Once runs act, unless the same request has had it run within life. Then it returns
// what act answered that time. The request must hold something that cannot be guessed.
//
// An act that answers nil has changed nothing, and may run again. One that a
// crash or a hung commit has cut short is not run again, since it may have had its effect.
func (s *Service) Once(ctx context.Context, request []byte, life time.Duration, act func() []byte) (earlier []byte, err error) {
	id, box := keysOf(request)
	for deadline := time.After(maxWait); ; {
		mine := press{ID: id, ExpiresAt: s.now().Add(life)}
		found, claimed, err := s.claim(ctx, mine)
		switch {
		case err != nil:
			go s.recordLater(mine) // the claim may have been committed
			return nil, err
		case claimed:
			return nil, s.run(context.WithoutCancel(ctx), mine, box, act)
		case found.Answer != nil:
			return box.Open(nil, nil, found.Answer, nil)
		}
		select {
		case <-time.After(pollInterval):
		case <-deadline:
			return nil, fault.New(fault.Conflict, "ui.still_working")
		case <-ctx.Done():
			return nil, postgres.Unavailable(ctx.Err())
		}
	}
}

func keysOf(request []byte) (id []byte, box cipher.AEAD) {
	sum := sha512.Sum512(request)
	block, _ := aes.NewCipher(sum[32:]) // neither can fail with a key of this length
	box, _ = cipher.NewGCMWithRandomNonce(block)
	return sum[:32], box
}

// claim outlives its request, which a browser drops at the second press: a claim
// that was committed unbeknown to its owner would keep every repeat waiting.
func (s *Service) claim(ctx context.Context, mine press) (found press, claimed bool, err error) {
	err = s.db.StatementAcrossHotels(context.WithoutCancel(ctx), "claim a press", func(tx postgres.UnscopedTx) error {
		expired := clause.Where{Exprs: []clause.Expression{clause.Lte{Column: "presses.expires_at", Value: s.now()}}}
		inserted := tx.Clauses(clause.OnConflict{UpdateAll: true, Where: expired}).Create(&mine)
		if claimed = inserted.RowsAffected == 1; claimed || inserted.Error != nil {
			return inserted.Error
		}
		return tx.Find(&found, "id = ?", mine.ID).Error
	})
	return found, claimed, err
}

func (s *Service) run(ctx context.Context, mine press, box cipher.AEAD, act func() []byte) error {
	if answer := act(); answer != nil {
		mine.Answer = box.Seal(nil, nil, answer, nil)
	} else if postgres.CommitInDoubt(ctx) {
		return nil
	}
	err := s.record(ctx, mine)
	if err != nil {
		go s.recordLater(mine)
	}
	return err
}

// record stores the answer, or with none gives up the claim. The expiry tells that from a later request's.
func (s *Service) record(ctx context.Context, mine press) error {
	return s.db.StatementAcrossHotels(ctx, "record a press", func(tx postgres.UnscopedTx) error {
		claim := tx.Model(&press{}).Where("id = ? AND expires_at = ?", mine.ID, mine.ExpiresAt)
		if mine.Answer == nil {
			return claim.Delete(&press{}).Error
		}
		return claim.Update("answer", mine.Answer).Error
	})
}

// recordLater waits for the database to come back, so that the form on the error's page can then be sent again.
func (s *Service) recordLater(mine press) {
	ctx, cancel := context.WithTimeout(context.Background(), maxOutage)
	defer cancel()
	for fault.Is(s.record(ctx, mine), fault.Unavailable) && ctx.Err() == nil {
		time.Sleep(time.Second)
	}
}

// Sweep deletes the presses that have expired.
func (s *Service) Sweep(ctx context.Context) error {
	return s.db.StatementAcrossHotels(ctx, "sweep presses", func(tx postgres.UnscopedTx) error {
		return tx.Delete(&press{}, "expires_at <= ?", s.now()).Error
	})
}
