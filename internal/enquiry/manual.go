package enquiry

import (
	"bytes"
	"context"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// ManualSources lists the sources of enquiries that are entered by hand.
func ManualSources() []Source {
	return slices.DeleteFunc(Sources(), func(s Source) bool { return s == FromForm })
}

// Enter stores an enquiry that one of the hotel's people took down, whether or not
// the form is open. Besides a guest's standard fields it reads source, status,
// taken_on and taken_time. A replay of its key returns the stored enquiry, or, once
// that is erased, only the key.
func (s *Service) Enter(ctx context.Context, scope tenant.Scope, entry *Submission) (e Enquiry, err error) {
	key, _ := entry.Key() // only a header's key can be malformed
	if !key.Valid {
		return e, fault.New(fault.Malformed, "add.key_needed")
	}
	now := s.now()
	// An entry may have waited for a signal for any length of time.
	const century = 100 * 365 * 24 * time.Hour
	enteredAt := now.Add(-time.Duration(entry.number("_age_ms", float64(century.Milliseconds()))) * time.Millisecond)

	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		h, err := hotel.Load(tx, scope.Hotel)
		if err != nil {
			return err
		}
		var refusal error
		e, refusal = readEntry(entry, h, enteredAt)
		e.HotelID, e.ID, e.SubmissionKey, e.Fingerprint = h.ID, id.New[Enquiry](), key, entry.Fingerprint()
		e.EnteredBy, e.ReceivedAt = scope.Actor.Name, now
		if refusal == nil {
			insert := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&e)
			if insert.Error != nil {
				return insert.Error
			}
			if insert.RowsAffected == 1 {
				return Record(tx, entryEvents(scope, e, enteredAt)...)
			}
		}
		e, err = replayedEntry(tx, e, refusal)
		return err
	})
	if err == nil {
		s.dispatch()
	}
	return e, err
}

// entryEvents are what the row itself does not say of how it was entered.
func entryEvents(scope tenant.Scope, e Enquiry, enteredAt time.Time) (events []Event) {
	if e.ReceivedAt.Sub(enteredAt) >= time.Minute {
		typed := NewEvent(scope, e.ID, "typed_offline", nil)
		typed.At = enteredAt
		events = append(events, typed)
	}
	if e.Status == Booked {
		events = append(events, NewEvent(scope, e.ID, "marked_booked", nil))
	}
	return events
}

// replayedEntry answers an entry that was not inserted. As at intake, a replay outranks a refusal.
func replayedEntry(tx *gorm.DB, sent Enquiry, refusal error) (stored Enquiry, err error) {
	err = tx.Find(&stored, "submission_key = ?", sent.SubmissionKey).Error
	switch {
	case err != nil:
		return stored, err
	case stored.ID.IsZero() && refusal != nil:
		return stored, refusal
	case stored.ID.IsZero():
		// The key is taken by a row that work inside a hotel cannot see.
		return Enquiry{HotelID: sent.HotelID, SubmissionKey: sent.SubmissionKey, Status: Erased}, nil
	case !bytes.Equal(stored.Fingerprint, sent.Fingerprint):
		return Enquiry{}, fault.New(fault.KeyReused, "add.key_reused")
	}
	return stored, nil
}

// Draft returns the guest's part of an entry, complete or not, as [Service.Enter] would store it.
func Draft(entry *Submission, h hotel.Hotel) Enquiry {
	standard := &Submission{Fields: slices.DeleteFunc(slices.Clone(entry.Fields), func(f Field) bool {
		return !slices.Contains(hotel.StandardFields(), f.Name)
	})}
	h.FieldMap = nil // it describes the hotel's own form, and this is ours
	return read(standard, h, hotel.Form{})
}

func readEntry(entry *Submission, h hotel.Hotel, enteredAt time.Time) (Enquiry, error) {
	e := Draft(entry, h)
	e.Attempt = max(1, entry.number("_attempt", math.MaxInt32))
	problems := e.problems()
	if e.Name == "" {
		delete(problems, "name") // that message speaks to the guest
		problems.Add("name", "add.name_needed")
	}
	if e.Source = Source(entry.Control("source")); !slices.Contains(ManualSources(), e.Source) {
		problems.Add("source", "add.source_needed")
	}
	switch e.Status = Status(entry.Control("status")); e.Status {
	case "":
		e.Status = New
	case New, Booked:
	default:
		problems.Add("status", "fault.not_a_choice", "Value", clip(string(e.Status), MaxName))
	}
	e.WrittenAt = readTaken(entry, enteredAt.In(h.Zone()), &problems)
	return e, problems.Err()
}

// readTaken reads when the enquiry was taken, in the zone of enteredAt. What is left
// out means the day and time of entry, or noon on an earlier day.
func readTaken(entry *Submission, enteredAt time.Time, problems *fault.Fields) time.Time {
	today := civil.DateOf(enteredAt)
	day := today
	if typed := entry.Control("taken_on"); typed != "" {
		var ok bool
		if day, ok = ReadDate(typed); !ok {
			problems.Add("taken_on", "fault.not_a_date", "Value", clip(typed, MaxName))
			return enteredAt
		}
	}
	typed := entry.Control("taken_time")
	switch {
	case today.Before(day):
		problems.Add("taken_on", "add.taken_in_future")
		return enteredAt
	case typed == "" && day == today:
		return enteredAt
	case typed == "":
		typed = "12:00"
	}

	// A wall clock at the desk may be a little ahead of ours.
	const leeway = 10 * time.Minute
	taken, err := time.ParseInLocation("2006-01-02 15:04", day.String()+" "+typed, enteredAt.Location())
	switch {
	case err != nil:
		problems.Add("taken_time", "add.not_a_time")
	case taken.After(enteredAt.Add(leeway)):
		problems.Add("taken_time", "add.taken_in_future")
	case taken.Before(enteredAt):
		return taken
	}
	return enteredAt
}
