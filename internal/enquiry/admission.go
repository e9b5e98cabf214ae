package enquiry

import (
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/id"
)

// maxOutboxAge is how long a browser keeps an enquiry, and so the greatest age believed.
const maxOutboxAge = 14 * 24 * time.Hour

// Admission decides what a form takes. Intake and the standby share it, and differ in where they commit.
type Admission struct {
	// Mirrored is set where the directory may lack a form or a version that the guest has seen.
	Mirrored bool

	directory hotel.Directory
	limits    limits
	now       func() time.Time
}

// NewAdmission returns one that takes new enquiries within the limits.
func NewAdmission(directory hotel.Directory, limits Limits, now func() time.Time) *Admission {
	return &Admission{directory: directory, limits: newLimits(limits), now: now}
}

// Meter is its count against each hotel's budget.
func (a *Admission) Meter() *budget.Meter { return a.limits.meter }

// Result is what became of a submission. With an error, it holds as much as was known by then.
type Result struct {
	Hotel hotel.Hotel
	// Form has the version that the guest saw.
	Form hotel.Form
	// Enquiry has its key from the start. For a replay it has only its ids, key, and state of alert.
	Enquiry  Enquiry
	Replayed bool
	// KeyDerived is set when the key stands for the content, so that whatever is stored under it is the same enquiry.
	KeyDerived bool
}

// Identify begins a submission's result, with its hotel and its key.
func (a *Admission) Identify(listing *hotel.Listing, s *Submission) (Result, error) {
	form, _ := listing.Forms.Named(s.FormName)
	result, key := Result{Hotel: listing.Hotel, Form: form}, s.Key
	if result.KeyDerived = !key.Valid && s.PlainForm; result.KeyDerived {
		content := contentFingerprint(s.sent.Fields, s.FormName, s.fieldMap(result.Hotel, result.Form))
		if form.TakesFiles() {
			content = s.withFiles(content)
		}
		key = dailyKey(content, a.now())
	}
	result.Enquiry = Enquiry{HotelID: result.Hotel.ID, SubmissionKey: key, Fingerprint: s.Fingerprint}
	return result, s.badKey
}

// Admit reads an identified submission and hands the enquiry to commit, or says why the form does not take it.
func (a *Admission) Admit(ctx context.Context, result *Result, listing *hotel.Listing, s *Submission, commit func(context.Context, *Enquiry) error) error {
	present, known := listing.Forms.Named(s.FormName)
	form, err := a.directory.FormAsSeen(ctx, listing.Hotel, present, s.formVersion)
	if err != nil {
		return err
	}
	now := a.now()
	e := s.arrive(listing.Hotel, form, result.Enquiry.SubmissionKey, now)
	inDoubt := a.Mirrored && (!known || s.formVersion > form.Version)
	e.attach(s.files, form.TakesFiles() || present.TakesFiles() || inDoubt)
	result.Hotel, result.Form = listing.Hotel, form

	if !listing.Hotel.IsOpen(form, now) {
		written := e.WrittenAt
		if form.ArchivedAt != nil && s.Key.Valid && s.age == 0 {
			written = form.ArchivedAt.Add(-time.Second) // it may have waited in an outbox that does not say how long
		}
		if e.AfterClosing, err = a.directory.WasOpenAt(ctx, listing.Hotel, form, written); err != nil {
			return err
		}
		if !e.AfterClosing {
			return formClosed()
		}
	}
	if err := e.check(form); err != nil {
		return err
	}
	cost := charge{hotel: e.HotelID, from: s.sent.Client, size: e.TextBytes(), at: now}
	if err := a.limits.take(&cost); err != nil {
		return err
	}

	e.ID = id.New[Enquiry]()
	if err := commit(ctx, &e.Enquiry); err != nil {
		a.limits.giveBack(cost)
		return err
	}
	result.Enquiry = e.Enquiry
	return nil
}

func formClosed() error { return fault.New(fault.Closed, "intake.closed") }

// RetryAfter is how long a client should wait after a failure that is not a refusal.
func (a *Admission) RetryAfter(err error) time.Duration {
	if fault.Is(err, fault.RateLimited) {
		return a.limits.retryAfter(err)
	}
	return 5 * time.Second
}
