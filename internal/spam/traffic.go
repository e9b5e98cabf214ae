package spam

import (
	"cmp"
	"crypto/sha256"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	repeatWindow = time.Hour
	repeatsFrom  = 5
	// Many guests write the same few words, so a short text is never counted as repeated.
	minRepeat = 40

	burstWindow = time.Minute
	burstFrom   = 30

	// A form may send one huge field with each real enquiry, such as a drawn signature, but not so often within a burst's window.
	floodFrom = 10

	maxRemembered = 20_000
)

// Traffic counts what each hotel has been sent lately. It lives in memory and per
// process: forgetting only weakens its signs, and it costs the database nothing.
type Traffic struct {
	mu     sync.Mutex
	counts *simplelru.LRU[trafficKey, window]
	// counted has the answer for each recent enquiry, since dispatch asks again when it retries a batch.
	counted *simplelru.LRU[enquiry.ID, trafficSigns]
}

type trafficSigns struct{ repeated, burst, flood bool }

// trafficKey has a zero text for the count of all that a hotel was sent, and for that of the oversized.
type trafficKey struct {
	hotel     tenant.HotelID
	oversized bool
	// forwarded keeps the standby's copies apart. They are counted by when they were kept, which can be hours ago.
	forwarded bool
	text      [sha256.Size]byte
}

type window struct {
	since time.Time
	count int
}

// NewTraffic returns empty counts of bounded size.
func NewTraffic() *Traffic {
	counts, _ := simplelru.NewLRU[trafficKey, window](maxRemembered, nil) // fails only for a size below one
	counted, _ := simplelru.NewLRU[enquiry.ID, trafficSigns](maxRemembered, nil)
	return &Traffic{counts: counts, counted: counted}
}

// Observe counts an enquiry once, and returns its sample with what the traffic around it shows.
func (t *Traffic) Observe(e enquiry.Enquiry) Sample {
	s := SampleOf(e)
	t.mu.Lock()
	defer t.mu.Unlock()
	signs, known := t.counted.Get(e.ID)
	if !known {
		text := e.Message
		if utf8.RuneCountInString(text) < minRepeat && len(s.Answers) > 0 {
			text = s.written()
		}
		if utf8.RuneCountInString(text) >= minRepeat {
			signs.repeated = t.count(trafficKey{hotel: e.HotelID, text: sha256.Sum256([]byte(text))}, e.ReceivedAt, repeatWindow) >= repeatsFrom
		}
		// After an outage the standby forwards at once what took hours to come.
		key, sentAt := trafficKey{hotel: e.HotelID, forwarded: e.KeptAt != nil}, *cmp.Or(e.KeptAt, &e.ReceivedAt)
		signs.burst = t.count(key, sentAt, burstWindow) >= burstFrom
		if key.oversized = s.Oversized; key.oversized {
			signs.flood = t.count(key, sentAt, burstWindow) >= floodFrom
		}
		t.counted.Add(e.ID, signs)
	}
	s.Repeated, s.Burst, s.Flood = signs.repeated, signs.burst, signs.flood
	return s
}

// count opens a new window for a time that is far from the present one, also in its past.
func (t *Traffic) count(key trafficKey, at time.Time, length time.Duration) int {
	w, _ := t.counts.Get(key)
	if at.Sub(w.since).Abs() > length {
		w = window{since: at}
	}
	w.count++
	t.counts.Add(key, w)
	return w.count
}
