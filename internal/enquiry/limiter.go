package enquiry

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hotelierkit/enquiries/internal/tenant"
)

// generation bounds the limiter's memory at a few megabytes. A client is forgotten
// after one or two generations of others and starts afresh, which errs on the side of taking an enquiry.
const generation = 25_000

// limiter counts new enquiries per client and hotel, in this process. For each it
// keeps one number: the time by which all that it has sent will have been earned.
// With no pointers in them, the maps cost the garbage collector nothing.
type limiter struct {
	// interval is the time in which one more enquiry is earned, or zero for no limit. A client may be burst ahead.
	interval, burst time.Duration

	mu            sync.Mutex
	recent, older map[client]int64
}

type client struct {
	hotel   tenant.HotelID
	network [16]byte
}

func newLimiter(interval, burst time.Duration) *limiter {
	return &limiter{interval: interval, burst: burst, recent: map[client]int64{}}
}

func clientOf(hotel tenant.HotelID, address netip.Addr) client {
	c := client{hotel, address.As16()}
	if address.Unmap().Is6() {
		clear(c.network[8:]) // one household or phone has a whole /64 to choose from
	}
	return c
}

// networkOf is clientOf for all the addresses that one sender is likely to have: an IPv4 /24, or an IPv6 /48.
func networkOf(hotel tenant.HotelID, address netip.Addr) client {
	c := client{hotel, address.As16()}
	if c.network[15] = 0; address.Unmap().Is6() {
		clear(c.network[6:])
	}
	return c
}

// take uses up one enquiry of the client's quota, if one is left.
func (l *limiter) take(c client, now time.Time) bool { return l.spend(c, now, 1) }

// giveBack undoes take when no enquiry was stored after all.
func (l *limiter) giveBack(c client, now time.Time) { l.spend(c, now, -1) }

func (l *limiter) spend(c client, now time.Time, enquiries int64) bool {
	if l.interval == 0 {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	earnedBy, known := l.recent[c]
	if !known {
		earnedBy = l.older[c]
	}
	earnedBy = max(earnedBy, now.UnixNano()) + enquiries*int64(l.interval)
	if enquiries > 0 && earnedBy > now.Add(l.burst).UnixNano() {
		return false
	}
	if len(l.recent) >= generation {
		l.recent, l.older = map[client]int64{}, l.recent
	}
	l.recent[c] = earnedBy
	return true
}
