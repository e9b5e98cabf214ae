package spam

import (
	"crypto/sha256"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	repeatWindow = time.Hour
	repeatsFrom  = 5
	// Many guests write the same few words, so a short text is never counted as repeated.
	shortestRepeat = 40

	burstWindow = time.Minute
	burstFrom   = 30

	remembered = 20_000
)

// Traffic counts what each hotel has been sent lately. It lives in memory and per
// process: forgetting only weakens two weak signs, and it costs the database nothing.
type Traffic struct {
	mu     sync.Mutex
	counts *simplelru.LRU[trafficKey, window]
}

// trafficKey has a zero text for the count of all that a hotel was sent.
type trafficKey struct {
	hotel tenant.HotelID
	text  [sha256.Size]byte
}

type window struct {
	since time.Time
	count int
}

// NewTraffic returns empty counts of bounded size.
func NewTraffic() *Traffic {
	counts, _ := simplelru.NewLRU[trafficKey, window](remembered, nil) // fails only for a size below one
	return &Traffic{counts: counts}
}

// Observe counts one enquiry, and says whether its text keeps coming and whether it is part of a burst.
func (t *Traffic) Observe(hotel tenant.HotelID, message string, at time.Time) (repeated, burst bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if utf8.RuneCountInString(message) >= shortestRepeat {
		repeated = t.count(trafficKey{hotel, sha256.Sum256([]byte(message))}, at, repeatWindow) >= repeatsFrom
	}
	return repeated, t.count(trafficKey{hotel: hotel}, at, burstWindow) >= burstFrom
}

func (t *Traffic) count(key trafficKey, at time.Time, length time.Duration) int {
	w, _ := t.counts.Get(key)
	if at.Sub(w.since) > length {
		w = window{since: at}
	}
	w.count++
	t.counts.Add(key, w)
	return w.count
}
