// Package overview sums up and searches the hotels of someone who has several. It has no
// query of its own: each hotel is read by itself, in that person's scope there.
package overview

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/insight"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

const (
	// PageSize is the most hotels that one request reads.
	PageSize = 50

	hotelTimeout = 5 * time.Second
	pageTimeout  = 8 * time.Second
)

// Service reads the overview.
type Service struct {
	DB  *postgres.DB
	Log *slog.Logger
	Now func() time.Time
}

// Page is up to [PageSize] of a person's hotels.
type Page struct {
	// Number counts from 1. First and Last are the places of its hotels among All.
	Number, First, Last, All int

	user   account.User
	hotels []account.Membership
}

// PageOf cuts a person's hotels by name, with those where she is an installer last. A number out of range means the nearest page.
func PageOf(session account.Session, number int) Page {
	hotels := slices.Clone(session.Hotels)
	slices.SortStableFunc(hotels, func(a, b account.Membership) int { return trueFirst(a.Role.SeesGuests(), b.Role.SeesGuests()) })
	number = max(1, min(number, (len(hotels)+PageSize-1)/PageSize))
	from, to := (number-1)*PageSize, min(number*PageSize, len(hotels))
	return Page{Number: number, First: from + 1, Last: to, All: len(hotels), user: session.User, hotels: hotels[from:to]}
}

// Hotel is what was read in one hotel. Found is zero where the person is an installer, and where reading failed.
type Hotel[T any] struct {
	account.Membership
	Found  T
	Failed bool
}

// readEach takes the hotels in turn, so that it holds one connection. One that fails or is slow keeps only itself off the page.
func readEach[T any](ctx context.Context, s *Service, p Page, doing string, read func(postgres.HotelTx) (T, error)) []Hotel[T] {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	hotels := make([]Hotel[T], len(p.hotels))
	for i, member := range p.hotels {
		hotels[i].Membership = member
		if !member.Role.SeesGuests() {
			continue
		}
		ctx, cancel := context.WithTimeout(ctx, hotelTimeout)
		err := s.DB.InHotel(ctx, member.ScopeOf(p.user), doing, func(tx postgres.HotelTx) (err error) {
			hotels[i].Found, err = read(tx)
			return err
		})
		if err != nil {
			hotels[i] = Hotel[T]{Membership: member, Failed: true}
			if !errors.Is(ctx.Err(), context.Canceled) { // or the reader has left
				s.Log.ErrorContext(ctx, "a hotel is missing from an overview", "hotel", member.HotelID, "error", err)
			}
		}
		cancel()
	}
	return hotels
}

// Summary is how one hotel stands.
type Summary struct {
	ToDo   inbox.Backlog
	Missed int
	// Booked counts the bookings among the enquiries of the last 30 days.
	Booked int
}

// Summaries returns the most urgent first: hotels that could not be read, those with a missed alert, and then by the longest wait.
func (s *Service) Summaries(ctx context.Context, p Page) []Hotel[Summary] {
	hotels := readEach(ctx, s, p, "sum up a hotel", s.summarise)
	slices.SortStableFunc(hotels, func(a, b Hotel[Summary]) int {
		return cmp.Or(
			trueFirst(a.Failed, b.Failed),
			trueFirst(a.Found.Missed > 0, b.Found.Missed > 0),
			trueFirst(a.Found.ToDo.Count > 0, b.Found.ToDo.Count > 0),
			a.Found.ToDo.Oldest.Compare(b.Found.ToDo.Oldest))
	})
	return hotels
}

func (s *Service) summarise(tx postgres.HotelTx) (sum Summary, err error) {
	if sum.ToDo, err = inbox.LoadBacklog(tx, s.Now()); err != nil {
		return sum, err
	}
	if sum.Missed, err = alert.CountMissedIn(tx); err != nil {
		return sum, err
	}
	sum.Booked, err = insight.CountBooked(tx, insight.Days, s.Now())
	return sum, err
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
