package budget

import (
	"sync"
	"time"

	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Meter is one process's count of what each hotel has been sent. It needs no database, and is no larger than the table of hotels.
type Meter struct {
	Budget

	mu   sync.Mutex
	uses map[tenant.HotelID]Use
}

// NewMeter returns one that has counted nothing.
func NewMeter(b Budget) *Meter { return &Meter{Budget: b, uses: map[tenant.HotelID]Use{}} }

// Take judges an enquiry, and counts it if it [Fits] or is [Rationed].
func (m *Meter) Take(hotel tenant.HotelID, size int, now time.Time) Verdict {
	m.mu.Lock()
	defer m.mu.Unlock()
	use := m.Drained(m.uses[hotel], now)
	verdict := m.Judge(use, size)
	if verdict == Fits || verdict == Rationed {
		m.uses[hotel] = m.Add(use, 1, size)
	}
	return verdict
}

// GiveBack undoes [Meter.Take] for an enquiry that was not stored after all.
func (m *Meter) GiveBack(hotel tenant.HotelID, size int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.uses[hotel] = m.Add(m.uses[hotel], -1, size)
}

// Learn raises a hotel's count to one that was made elsewhere. That may hold the same enquiries, so the two are not added.
func (m *Meter) Learn(hotel tenant.HotelID, known Use, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	own, known := m.Drained(m.uses[hotel], now), m.Drained(known, now)
	m.uses[hotel] = Use{max(own.Enquiries, known.Enquiries), max(own.Bytes, known.Bytes), own.At}
}
