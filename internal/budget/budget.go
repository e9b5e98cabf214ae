// Package budget is the arithmetic of how much one hotel may be sent in a day, and of what still gets in after that.
package budget

import (
	"math"
	"time"
)

const (
	// Small is the bytes of text up to which an enquiry counts by number alone. Nearly every guest's is within it.
	Small = 4 << 10
	// maxSizePast is the largest enquiry that gets in just past a budget. The limit falls to [Small] as the reserve is used.
	maxSizePast = 32 << 10
	// ceiling is a budget with its reserve, in budgets. No more is ever counted, so every flood is worked off within a day.
	ceiling = 2
	day     = 24 * time.Hour
)

// Budget is what one hotel may be sent in a day. A part that is zero is no limit.
type Budget struct {
	Enquiries int64
	// Bytes is of the text of enquiries that are not [Small].
	Bytes int64
}

// Use is what a hotel had been sent at some moment. It drains evenly, at one budget a day.
type Use struct {
	Enquiries, Bytes float64
	At               time.Time
}

// Drained returns the use as it is at a later time. An earlier one changes nothing.
func (b Budget) Drained(u Use, now time.Time) Use {
	u = b.Add(u, 0, 0) // it may have been counted under a higher budget
	passed := now.Sub(u.At)
	if passed <= 0 {
		return u
	}
	days := float64(passed) / float64(day)
	return Use{max(0, u.Enquiries-days*float64(b.Enquiries)), max(0, u.Bytes-days*float64(b.Bytes)), now}
}

// Add returns the use with n more enquiries of a size, or with fewer.
func (b Budget) Add(u Use, n, size int) Use {
	u.Enquiries = min(max(0, u.Enquiries+float64(n)), ceiling*float64(b.Enquiries))
	if size > Small {
		u.Bytes += float64(n * size)
	}
	u.Bytes = min(max(0, u.Bytes), ceiling*float64(b.Bytes))
	return u
}

// IsPast reports whether either part is overspent.
func (b Budget) IsPast(u Use) bool { return b.spent(u) > 1 }

// spent is the use of the part that has most, in budgets.
func (b Budget) spent(u Use) float64 {
	return max(share(u.Enquiries, b.Enquiries), share(u.Bytes, b.Bytes))
}

func share(used float64, of int64) float64 {
	if of == 0 {
		return 0
	}
	return used / float64(of)
}

// Verdict says whether one more enquiry gets in.
type Verdict int

// The verdicts.
const (
	// Fits is for any enquiry within the budget, and for a light one while only the bytes are spent.
	Fits Verdict = iota
	// Rationed gets in from the count's reserve, unless its sender has had too much of that.
	Rationed
	// TooHeavy is for one that would get in if it were shorter.
	TooHeavy
	// Full is for any enquiry once the count's reserve is spent too.
	Full
)

// Judge turns the heaviest away first: the further a hotel is past its budget, the lighter an enquiry must be.
// So a flood of any one size shuts itself out, and leaves room for all that is lighter.
func (b Budget) Judge(u Use, size int) Verdict {
	spent := b.spent(u)
	switch {
	case spent <= 1:
		return Fits
	case share(u.Enquiries+1, b.Enquiries) > ceiling:
		return Full
	case size > Small && float64(size) > maxSizePast*math.Pow(float64(Small)/maxSizePast, (spent-1)/(ceiling-1)):
		return TooHeavy
	case share(u.Enquiries, b.Enquiries) > 1:
		return Rationed
	}
	return Fits
}
