package enquiry

import (
	"bytes"
	"context"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// databaseTimeout is how long a guest waits for a database that is away.
const databaseTimeout = 4 * time.Second

// Intake stores what guests submit. It commits one row, with any files, and does nothing else.
type Intake struct {
	*Admission
	hotels    *hotel.Service
	lookups   *postgres.DB
	committer *Committer

	inFlight sync.Map // hotelKey → a channel that closes with the request
}

type hotelKey struct {
	hotel tenant.HotelID
	key   uuid.UUID
}

// NewIntake returns an intake that keeps to the limits.
func NewIntake(hotels *hotel.Service, lookups *postgres.DB, committer *Committer, limits Limits, now func() time.Time) *Intake {
	return &Intake{Admission: NewAdmission(hotels, limits, now), hotels: hotels, lookups: lookups, committer: committer}
}

// Receive returns without an error only once the enquiry is committed, now or
// earlier. A replay outranks every refusal, and no refusal rests on the hotel cache.
func (in *Intake) Receive(ctx context.Context, slug string, s *Submission) (result Result, err error) {
	// A guest who closes the tab has still pressed Send.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), databaseTimeout)
	defer cancel()

	listing, err := in.listingFor(ctx, slug, s)
	if err != nil {
		return result, err
	}
	if result, err = in.Identify(listing, s); err != nil {
		return result, err
	}
	defer in.awaitSameKey(ctx, result.Enquiry)()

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

// listingFor asks the database before it lets an enquiry go to the main form in place of one that may be new.
func (in *Intake) listingFor(ctx context.Context, slug string, s *Submission) (*hotel.Listing, error) {
	listing, err := in.hotels.Listing(ctx, slug)
	if err != nil {
		return nil, err
	}
	if _, known := listing.Forms.Named(s.FormName); !known {
		return in.hotels.FreshListing(ctx, slug)
	}
	return listing, nil
}

// awaitSameKey waits for any request with the same key that this process is storing.
// Otherwise a retry could be refused an instant before its original commits.
func (in *Intake) awaitSameKey(ctx context.Context, e Enquiry) (done func()) {
	if !e.SubmissionKey.Valid {
		return func() {}
	}
	key, mine := hotelKey{e.HotelID, e.SubmissionKey.UUID}, make(chan struct{})
	other, found := in.inFlight.LoadOrStore(key, mine)
	if !found {
		return func() {
			in.inFlight.Delete(key)
			close(mine)
		}
	}
	select {
	case <-other.(chan struct{}):
	case <-ctx.Done():
	}
	return func() {}
}

// store commits a new enquiry or says why not. A key that is taken reads as reused, until replayOr knows better.
func (in *Intake) store(ctx context.Context, result *Result, listing *hotel.Listing, s *Submission) error {
	return in.Admit(ctx, result, listing, s, func(ctx context.Context, e *Enquiry) error { return in.committer.commit(ctx, e, s) })
}

// replayOr answers with the enquiry that is stored under the key, and only if there is none with refusal.
func (in *Intake) replayOr(ctx context.Context, result *Result, refusal error) error {
	sent := result.Enquiry
	if !sent.SubmissionKey.Valid {
		return refusal
	}
	// An upload may have spent the request's time in waiting for its turn.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), databaseTimeout)
	defer cancel()

	var stored Enquiry
	err := in.lookups.StatementAcrossHotels(ctx, "look up a key", func(tx postgres.UnscopedTx) error {
		return tx.Select("hotel_id", "id", "submission_key", "fingerprint", "source", "status", "spam", "files", "files_left_out",
			"left_out_reasons", "received_at", "released_at", "hotel_alerted_at",
		).Find(&stored, "hotel_id = ? AND submission_key = ?", sent.HotelID, sent.SubmissionKey).Error
	})
	switch {
	case err != nil:
		return err
	case stored.ID.IsZero():
		return refusal
	case stored.Status != Erased && !result.KeyDerived && !bytes.Equal(stored.Fingerprint, sent.Fingerprint):
		return keyTaken()
	}
	if err := confirm(ctx, in.lookups, stored); err != nil {
		return err
	}
	result.Enquiry, result.Replayed = stored, true
	return nil
}

func keyTaken() error { return fault.New(fault.KeyReused, "intake.key_reused") }
