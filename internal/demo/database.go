// Package demo fills a database with sample hotels, and keeps it apart from real ones.
package demo

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/postgres"
)

// CheckDatabase refuses a database of the wrong kind: the demo publishes its
// passwords, so it must never meet real data. It writes nothing, and is called before migrating.
func CheckDatabase(ctx context.Context, url string, wantDemo bool) error {
	db, err := postgres.Open(ctx, url)
	if err != nil {
		return err
	}
	defer db.Close()

	var found struct{ Marked, HoldsData bool }
	err = db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		switch has := tx.Migrator().HasTable; {
		case has("installation") && has("users"):
			return tx.Raw(`SELECT EXISTS (SELECT FROM installation WHERE name = 'demo') AS marked,
				EXISTS (SELECT FROM hotels) OR EXISTS (SELECT FROM users) AS holds_data`).Scan(&found).Error
		default: // not ours, or not migrated yet
			return tx.Raw(`SELECT EXISTS (SELECT FROM pg_stat_user_tables WHERE relname !~ '^(river|goose)_') AS holds_data`).Scan(&found).Error
		}
	})
	switch {
	case err != nil:
		return err
	case found.Marked && !wantDemo:
		return errors.New("this database belongs to the demo, whose passwords are public; " +
			"add --demo, or choose another --data-dir or --database-url")
	case wantDemo && !found.Marked && found.HoldsData:
		return errors.New("this database holds data that is not the demo's; give the demo an empty --data-dir or --database-url")
	}
	return nil
}

func mark(tx *gorm.DB) error {
	return tx.Exec(`INSERT INTO installation VALUES ('demo', 'true') ON CONFLICT DO NOTHING`).Error
}
