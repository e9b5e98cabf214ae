package enquiry

import (
	"net/netip"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/hotelierkit/enquiries/internal/tenant"
)

// rememberedClients bounds the limiter's memory at about 15 MB. A client that is
// forgotten starts afresh, which errs on the side of taking an enquiry.
const rememberedClients = 50_000

// limiter counts new enquiries per client and hotel, in this process.
type limiter struct {
	perMinute int
	buckets   *lru.Cache[client, *rate.Limiter]
}

type client struct {
	hotel   tenant.HotelID
	network netip.Addr
}

func newLimiter(perMinute int) *limiter {
	buckets, _ := lru.New[client, *rate.Limiter](rememberedClients) // fails only for a size below 1
	return &limiter{perMinute: perMinute, buckets: buckets}
}

// take uses up one enquiry of the client's quota. Call giveBack when none was stored after all.
func (l *limiter) take(hotel tenant.HotelID, address netip.Addr, now time.Time) (giveBack func(), ok bool) {
	if l.perMinute == 0 {
		return func() {}, true
	}
	if address = address.Unmap(); address.Is6() {
		// One household or phone has a whole /64 to choose from.
		network, _ := address.Prefix(64)
		address = network.Addr()
	}
	key := client{hotel, address}
	bucket, found := l.buckets.Get(key)
	if !found {
		bucket = rate.NewLimiter(rate.Every(l.interval()), 2*l.perMinute)
		if other, raced, _ := l.buckets.PeekOrAdd(key, bucket); raced {
			bucket = other
		}
	}
	return func() { bucket.AllowN(now, -1) }, bucket.AllowN(now, 1)
}

// interval is the time in which one more enquiry is earned.
func (l *limiter) interval() time.Duration { return time.Minute / time.Duration(l.perMinute) }
