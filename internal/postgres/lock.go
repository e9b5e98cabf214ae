package postgres

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Locked makes a query lock the rows that it finds, without holding up the foreign keys that refer to them.
func Locked(tx *gorm.DB) *gorm.DB { return tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}) }
