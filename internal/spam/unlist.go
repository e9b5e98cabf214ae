package spam

import (
	"slices"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/postgres"
)

// Unlist drops the entries of the hotel's block list that name someone, in the transaction that erases them.
func Unlist(tx *gorm.DB, names func(entry string) bool) error {
	var stored blockList
	err := postgres.Locked(tx).Find(&stored).Error
	if err != nil || !slices.ContainsFunc(stored.Entries, names) {
		return err
	}
	stored.Entries = slices.DeleteFunc(stored.Entries, names)
	return tx.Select("entries").Updates(&stored).Error
}
