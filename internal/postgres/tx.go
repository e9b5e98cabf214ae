package postgres

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/tenant"
)

// orm is embedded under an unexported name, so that only this package can make a transaction of either type.
type orm = gorm.DB

// HotelTx is a transaction that row-level security confines to one hotel. A function
// that takes one needs no condition on the hotel, and never sees an erased enquiry.
type HotelTx struct {
	*orm
	// Scope is the hotel, and who is acting in it.
	Scope tenant.Scope
}

// UnscopedTx is a transaction that sees every hotel, and the tombstones of erased enquiries.
type UnscopedTx struct{ *orm }

// Tx is a [HotelTx] or an [UnscopedTx]. A function that takes one is right in both:
// it names the rows that it means, or reports on whichever rows its caller may see.
type Tx interface {
	Clauses(...clause.Expression) *gorm.DB
	Create(value any) *gorm.DB
	Exec(sql string, values ...any) *gorm.DB
	Find(dest any, conditions ...any) *gorm.DB
	Model(value any) *gorm.DB
	Raw(sql string, values ...any) *gorm.DB
	Table(name string, args ...any) *gorm.DB
	Take(dest any, conditions ...any) *gorm.DB
	Where(query any, args ...any) *gorm.DB
	statement() *gorm.Statement
}

func (tx HotelTx) statement() *gorm.Statement    { return tx.Statement }
func (tx UnscopedTx) statement() *gorm.Statement { return tx.Statement }

// InHotel runs fn in a transaction that is confined to the scope's hotel. Any
// error says what it was doing. A record that is not found comes back as [fault.NotFound].
func (db *DB) InHotel(ctx context.Context, scope tenant.Scope, doing string, fn func(HotelTx) error) error {
	settings := `SELECT set_config('role', ?, true), set_config('hotelierkit.hotel', ?, true)`
	if isHeavy(ctx) {
		// It gets one processor, and none of that goes on compiling a query that runs once.
		settings += `, set_config('max_parallel_workers_per_gather', '0', true), set_config('jit', 'off', true)`
	}
	return db.inShare(ctx, scope.Hotel, func(ctx context.Context) error {
		return db.AcrossHotels(ctx, doing, func(tx UnscopedTx) error {
			if err := tx.Exec(settings, db.role, scope.Hotel.String()).Error; err != nil {
				return fmt.Errorf("confine the transaction to its hotel: %w", err)
			}
			return fn(HotelTx{tx.orm, scope})
		})
	})
}

// AcrossHotels runs fn in a transaction that sees every hotel. It is for intake,
// dispatch, sweeps, sign-in and the staff console.
func (db *DB) AcrossHotels(ctx context.Context, doing string, fn func(UnscopedTx) error) error {
	return db.admit(ctx, doing, func(ctx context.Context) error {
		return db.orm.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
			if db.setUp != "" {
				if err := tx.Exec(db.setUp).Error; err != nil {
					return err
				}
			}
			return fn(UnscopedTx{tx})
		})
	})
}

// StatementAcrossHotels is [DB.AcrossHotels] with each statement as a transaction
// of its own. It is for where the round trips of BEGIN and COMMIT would count.
// Only in a lane behind a pooler do the statements share a transaction, which holds the lane's settings.
func (db *DB) StatementAcrossHotels(ctx context.Context, doing string, fn func(UnscopedTx) error) error {
	if db.setUp != "" {
		return db.AcrossHotels(ctx, doing, fn)
	}
	return db.admit(ctx, doing, func(ctx context.Context) error { return fn(UnscopedTx{db.orm.WithContext(ctx)}) })
}

// Lock is what a query keeps others from doing to the rows that it finds, until its transaction ends.
type Lock string

// None of the locks holds up a foreign key that refers to the row.
const (
	// ForUpdate makes those who change the row take turns.
	ForUpdate Lock = "NO KEY UPDATE"
	// ForShare keeps the row from being changed.
	ForShare Lock = "SHARE"
	// ForKeyShare keeps the row from being deleted or erased.
	ForKeyShare Lock = "KEY SHARE"
)

// Locked returns tx with queries that take the lock.
func (tx HotelTx) Locked(lock Lock) HotelTx { return HotelTx{lock.on(tx.orm), tx.Scope} }

// Locked returns tx with queries that take the lock.
func (tx UnscopedTx) Locked(lock Lock) UnscopedTx { return UnscopedTx{lock.on(tx.orm)} }

func (l Lock) on(tx *gorm.DB) *gorm.DB {
	return tx.Clauses(clause.Locking{Strength: string(l)}).Session(&gorm.Session{})
}

// Share gives tx to a library that speaks database/sql.
func Share(tx Tx) (context.Context, *sql.Tx, error) {
	shared, ok := tx.statement().ConnPool.(*sql.Tx)
	if !ok {
		return nil, nil, errors.New("no transaction is open")
	}
	return tx.statement().Context, shared, nil
}
