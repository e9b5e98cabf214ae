package alert

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Settings are a hotel's choices about mail, besides its recipients.
type Settings struct {
	// ReplyToGuest makes the guest the Reply-To of an alert.
	ReplyToGuest bool
	// Acknowledge emails the guest that the enquiry has arrived.
	Acknowledge bool
	// RemindAfterHours is one of [ReminderHours].
	RemindAfterHours int
}

// DefaultSettings are those of a hotel that has chosen nothing.
func DefaultSettings() Settings { return Settings{ReplyToGuest: true, RemindAfterHours: 24} }

// ReminderHours lists how long an enquiry may stay new before a reminder. Zero is never.
func ReminderHours() []int { return []int{0, 2, 4, 8, 24, 48, 72} }

// Settings returns the hotel's choices.
func (s *Service) Settings(ctx context.Context, scope tenant.Scope) (settings Settings, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		settings, err = loadSettings(tx)
		return err
	})
	return settings, err
}

func loadSettings(tx *gorm.DB) (Settings, error) {
	var stored []Settings
	err := tx.Table("alert_settings").Find(&stored).Error
	return append(stored, DefaultSettings())[0], err
}

// SetSettings replaces the hotel's choices.
func (s *Service) SetSettings(ctx context.Context, scope tenant.Scope, settings Settings) error {
	if !slices.Contains(ReminderHours(), settings.RemindAfterHours) {
		var problems fault.Fields
		problems.Add("remind_after_hours", "alerts.not_a_reminder_time")
		return problems.Err()
	}
	return s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if before, err := loadSettings(tx); err != nil || before == settings {
			return err
		}
		err := tx.Exec(`
			INSERT INTO alert_settings (hotel_id, reply_to_guest, acknowledge, remind_after_hours) VALUES (?, ?, ?, ?)
			ON CONFLICT (hotel_id) DO UPDATE SET reply_to_guest = excluded.reply_to_guest,
				acknowledge = excluded.acknowledge, remind_after_hours = excluded.remind_after_hours`,
			scope.Hotel, settings.ReplyToGuest, settings.Acknowledge, settings.RemindAfterHours).Error
		if err != nil {
			return err
		}
		return audit.Record(tx, scope, "alerts.settings_changed", nil)
	})
}
