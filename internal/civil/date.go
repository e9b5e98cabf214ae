// Package civil holds calendar dates. A stay begins on a date and not at an
// instant, so it reads the same in every time zone.
package civil

import (
	"database/sql/driver"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// Date is a day of the calendar. The zero Date means "none": it is NULL in SQL,
// null in JSON and empty as text.
type Date struct{ midnightUTC time.Time }

// On returns the given day. Out-of-range values roll over as in [time.Date].
func On(year int, month time.Month, day int) Date {
	return Date{time.Date(year, month, day, 0, 0, 0, 0, time.UTC)}
}

// DateOf returns the day that t falls on in its own location.
func DateOf(t time.Time) Date { return On(t.Date()) }

// ParseISO reads YYYY-MM-DD, and reports whether that is a real day.
func ParseISO(text string) (Date, bool) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil || t.Year() < 1000 {
		return Date{}, false
	}
	return Date{t}, true
}

// IsZero reports whether there is no date.
func (d Date) IsZero() bool { return d.midnightUTC.IsZero() }

// Before reports whether d is an earlier day than other.
func (d Date) Before(other Date) bool { return d.midnightUTC.Before(other.midnightUTC) }

// AddDays returns the day n days later.
func (d Date) AddDays(n int) Date { return Date{d.midnightUTC.AddDate(0, 0, n)} }

// DaysUntil counts the nights from d to other.
func (d Date) DaysUntil(other Date) int {
	const secondsPerDay = 24 * 60 * 60
	return int((other.midnightUTC.Unix() - d.midnightUTC.Unix()) / secondsPerDay)
}

// In returns the instant at which the day begins in zone.
func (d Date) In(zone *time.Location) time.Time {
	year, month, day := d.midnightUTC.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, zone)
}

// String returns YYYY-MM-DD.
func (d Date) String() string {
	if d.IsZero() {
		return ""
	}
	return d.midnightUTC.Format(time.DateOnly)
}

// MarshalJSON implements [encoding/json.Marshaler].
func (d Date) MarshalJSON() ([]byte, error) {
	if d.IsZero() {
		return []byte("null"), nil
	}
	return []byte(`"` + d.String() + `"`), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Date) UnmarshalText(text []byte) error {
	parsed, ok := ParseISO(string(text))
	if !ok && len(text) > 0 {
		return fmt.Errorf("%q is not a date of the form YYYY-MM-DD", text)
	}
	*d = parsed
	return nil
}

// Value implements [driver.Valuer].
func (d Date) Value() (driver.Value, error) {
	if d.IsZero() {
		return nil, nil //nolint:nilnil // nil is how a driver spells NULL
	}
	return d.String(), nil
}

// Scan implements [database/sql.Scanner].
func (d *Date) Scan(src any) error {
	switch src := src.(type) {
	case nil:
		*d = Date{}
	case time.Time:
		*d = DateOf(src)
	default:
		return fmt.Errorf("cannot read %T as a date", src)
	}
	return nil
}

// GormDataType tells GORM that a Date is one column.
func (Date) GormDataType() string { return "date" }

// DateValue lets pgx send a date, or an array of them, without going through text.
func (d Date) DateValue() (pgtype.Date, error) {
	return pgtype.Date{Time: d.midnightUTC, Valid: !d.IsZero()}, nil
}
