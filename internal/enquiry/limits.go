package enquiry

import (
	"net/netip"
	"time"

	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// From a hotel's reserve, one network gets rationBurst enquiries and then one in each rationEvery.
	rationBurst = 10
	rationEvery = time.Hour
	// retryPastBudget is long, since a budget comes back slowly and each attempt of a heavy enquiry is a heavy request.
	retryPastBudget = time.Minute
)

// Limits say how much intake takes. The zero value has none.
type Limits struct {
	// PerMinute is the new enquiries from one client for one hotel, with a burst of twice that.
	PerMinute int
	Budget    budget.Budget
}

// limits counts against [Limits], in this process.
type limits struct {
	clients, networks *limiter
	meter             *budget.Meter
}

func newLimits(l Limits) limits {
	var interval time.Duration
	if l.PerMinute > 0 {
		interval = time.Minute / time.Duration(l.PerMinute)
	}
	return limits{newLimiter(interval, 2*time.Minute), newLimiter(rationEvery, rationBurst*rationEvery), budget.NewMeter(l.Budget)}
}

// charge is what one enquiry counts for.
type charge struct {
	hotel    tenant.HotelID
	from     netip.Addr
	size     int
	at       time.Time
	rationed bool
}

// take counts an enquiry against every limit, or against none and says which it is past.
func (l limits) take(c *charge) error {
	sender := clientOf(c.hotel, c.from)
	if !l.clients.take(sender, c.at) {
		return fault.New(fault.RateLimited, "intake.rate_limited")
	}
	err := l.takeFromBudget(c)
	if err != nil {
		l.clients.giveBack(sender, c.at)
	}
	return err
}

func (l limits) takeFromBudget(c *charge) error {
	switch l.meter.Take(c.hotel, c.size, c.at) {
	case budget.TooHeavy:
		return fault.New(fault.RateLimited, "budget.too_heavy")
	case budget.Full:
		return fault.New(fault.RateLimited, "budget.full")
	case budget.Rationed:
		if c.rationed = l.networks.take(networkOf(c.hotel, c.from), c.at); !c.rationed {
			l.meter.GiveBack(c.hotel, c.size)
			return fault.New(fault.RateLimited, "budget.full")
		}
	}
	return nil
}

// giveBack undoes take when no enquiry was stored after all.
func (l limits) giveBack(c charge) {
	l.clients.giveBack(clientOf(c.hotel, c.from), c.at)
	l.meter.GiveBack(c.hotel, c.size)
	if c.rationed {
		l.networks.giveBack(networkOf(c.hotel, c.from), c.at)
	}
}

// retryAfter is the wait after a failure of take.
func (l limits) retryAfter(err error) time.Duration {
	if fault.From(err).Message.ID == "intake.rate_limited" {
		return l.clients.interval
	}
	return retryPastBudget
}
