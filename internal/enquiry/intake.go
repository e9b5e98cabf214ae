package enquiry

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// patience is how long a guest waits for a database that is away.
	patience = 4 * time.Second
	// oldestClaim is how long a browser keeps an enquiry, and so the greatest age believed.
	oldestClaim = 14 * 24 * time.Hour
)

// Intake stores what guests submit. It commits one row and does nothing else.
type Intake struct {
	hotels    *hotel.Service
	lookups   *postgres.DB
	committer *Committer
	limiter   *limiter
	now       func() time.Time

	inFlight sync.Map // hotelKey → a channel that closes with the request
}

type hotelKey struct {
	hotel tenant.HotelID
	key   uuid.UUID
}

// NewIntake returns an intake that takes perMinute new enquiries from one client
// for one hotel, with a burst of twice that. Zero means no limit.
func NewIntake(hotels *hotel.Service, lookups *postgres.DB, committer *Committer, perMinute int, now func() time.Time) *Intake {
	return &Intake{hotels: hotels, lookups: lookups, committer: committer, limiter: newLimiter(perMinute), now: now}
}

// Result is what became of a submission. With an error, it holds as much as was known by then.
type Result struct {
	Hotel hotel.Hotel
	// Form is the version that the guest saw.
	Form hotel.Form
	// Enquiry has its key from the start. For a replay it has only its ids, key, and state of alert.
	Enquiry  Enquiry
	Replayed bool
}

// Receive returns without an error only once the enquiry is committed, now or
// earlier. A replay outranks every refusal, and no refusal rests on the hotel cache.
func (in *Intake) Receive(ctx context.Context, slug string, s *Submission) (result Result, err error) {
	// A guest who closes the tab has still pressed Send.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()

	listing, err := in.hotels.Listing(ctx, slug)
	if err != nil {
		return result, err
	}
	result.Hotel, result.Form = listing.Hotel, listing.Form
	if err := in.identify(&result, s); err != nil {
		return result, err
	}
	defer in.afterTwin(ctx, result.Enquiry)()

	err = in.store(ctx, &result, listing, s)
	if fault.Is(err, fault.Closed, fault.Invalid) {
		if listing, err = in.hotels.FreshListing(ctx, slug); err == nil {
			err = in.store(ctx, &result, listing, s)
		}
	}
	if fault.Is(err, fault.Closed, fault.Invalid, fault.RateLimited, fault.KeyReused) {
		err = in.replayOr(ctx, &result, err)
	}
	return result, err
}

func (in *Intake) identify(result *Result, s *Submission) error {
	key, err := s.Key()
	fingerprint := s.Fingerprint()
	if !key.Valid && s.PlainForm {
		key = dailyKey(fingerprint, in.now())
	}
	result.Enquiry = Enquiry{HotelID: result.Hotel.ID, SubmissionKey: key, Fingerprint: fingerprint}
	return err
}

// afterTwin waits for any request with the same key that this process is storing.
// Otherwise a retry could be refused an instant before its original commits.
func (in *Intake) afterTwin(ctx context.Context, e Enquiry) (done func()) {
	if !e.SubmissionKey.Valid {
		return func() {}
	}
	key, mine := hotelKey{e.HotelID, e.SubmissionKey.UUID}, make(chan struct{})
	twin, found := in.inFlight.LoadOrStore(key, mine)
	if !found {
		return func() {
			in.inFlight.Delete(key)
			close(mine)
		}
	}
	select {
	case <-twin.(chan struct{}):
	case <-ctx.Done():
	}
	return func() {}
}

// store commits a new enquiry or says why not. A key that is taken reads as reused, until replayOr knows better.
func (in *Intake) store(ctx context.Context, result *Result, listing *hotel.Listing, s *Submission) error {
	form, err := in.hotels.FormAsSeen(ctx, listing, s.number("_form", math.MaxInt32))
	if err != nil {
		return err
	}
	now := in.now()
	e := read(s, listing.Hotel, form)
	e.HotelID, e.SubmissionKey, e.Fingerprint = listing.Hotel.ID, result.Enquiry.SubmissionKey, result.Enquiry.Fingerprint
	e.noteCircumstances(s, form, now)
	result.Hotel, result.Form = listing.Hotel, form

	if !listing.Hotel.OpenAt(now) {
		if e.AfterClosing, err = in.hotels.WasOpenAt(ctx, listing.Hotel, e.WrittenAt); err != nil {
			return err
		}
		if !e.AfterClosing {
			return fault.New(fault.Closed, "intake.closed")
		}
	}
	if err := e.check(form); err != nil {
		return err
	}
	sender := clientOf(e.HotelID, s.Client)
	if !in.limiter.take(sender, now) {
		return fault.New(fault.RateLimited, "intake.rate_limited")
	}

	e.ID = id.New[Enquiry]()
	if err := in.committer.commit(ctx, &e); err != nil {
		in.limiter.giveBack(sender, now)
		return err
	}
	result.Enquiry = e
	return nil
}

// noteCircumstances records how the enquiry reached us.
func (e *Enquiry) noteCircumstances(s *Submission, form hotel.Form, now time.Time) {
	const longestOrigin, longestPage, longestFileName, mostFiles = 255, 2000, 200, 20
	e.Source, e.Status, e.FormVersion = FromForm, New, form.Version
	e.Origin = clip(s.Origin, longestOrigin)
	e.Page = clip(cmp.Or(s.Control("_page"), s.Referer), longestPage)
	e.Attempt = max(1, s.number("_attempt", math.MaxInt32))
	e.Honeypot = s.Control("_gotcha") != ""
	e.WrittenAt, e.ReceivedAt = now, now
	if given, _ := s.Key(); given.Valid {
		age := s.number("_age_ms", float64(oldestClaim.Milliseconds()))
		e.WrittenAt = now.Add(-time.Duration(age) * time.Millisecond)
	}

	files := s.Files
	for _, field := range s.Fields {
		if strings.EqualFold(field.Name, "_files") {
			files = append(slices.Clip(files), field.Values...)
		}
	}
	for _, name := range files[:min(len(files), mostFiles)] {
		e.FilesLeftOut = append(e.FilesLeftOut, clip(name, longestFileName))
	}
}

// replayOr answers with the enquiry that is stored under the key, and only if there is none with refusal.
func (in *Intake) replayOr(ctx context.Context, result *Result, refusal error) error {
	sent := result.Enquiry
	if !sent.SubmissionKey.Valid {
		return refusal
	}
	var stored Enquiry
	err := in.lookups.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Raw(`
			SELECT hotel_id, id, submission_key, fingerprint, source, status, spam, files_left_out,
				received_at, released_at, hotel_alerted_at
			FROM enquiries WHERE hotel_id = ? AND submission_key = ?`, sent.HotelID, sent.SubmissionKey).Scan(&stored).Error
	})
	switch {
	case err != nil:
		return err
	case stored.ID.IsZero():
		return refusal
	case stored.Status != Erased && !bytes.Equal(stored.Fingerprint, sent.Fingerprint):
		return keyTaken()
	}
	result.Enquiry, result.Replayed = stored, true
	return nil
}

func keyTaken() error { return fault.New(fault.KeyReused, "intake.key_reused") }

// RetryAfter is how long a client should wait after a failure that is not a refusal.
func (in *Intake) RetryAfter(err error) time.Duration {
	if fault.Is(err, fault.RateLimited) {
		return in.limiter.interval()
	}
	return 5 * time.Second
}
