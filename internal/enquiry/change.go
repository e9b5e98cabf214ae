package enquiry

import (
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// MaxNote is the longest note, in characters.
const MaxNote = 5000

// Assignee is the person who deals with an enquiry. The zero value is nobody.
type Assignee struct {
	ID   tenant.UserID
	Name string
}

// Change is what someone does to an enquiry. What is unset stays as it is.
type Change struct {
	Status   Status
	Assignee *Assignee
	// Spam holds the enquiry when true. When false it releases it, and the alert goes out.
	Spam *bool
	Note string
	// Over is the revision that the person saw. A newer one is a [fault.Conflict].
	Over *int
}

// Apply makes one change to each of the enquiries, all or none, and returns them as they now are.
func (s *Service) Apply(ctx context.Context, scope tenant.Scope, change Change, ids ...ID) (enquiries []Enquiry, err error) {
	change.Note = strings.TrimSpace(plain.Text(change.Note))
	var problems fault.Fields
	problems.Limit("note", change.Note, MaxNote)
	if change.Status != "" && !slices.Contains(Statuses(), change.Status) {
		problems.Add("status", "fault.not_a_choice", "Value", change.Status)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}

	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		err := postgres.Locked(tx).Order("id").Find(&enquiries, "id IN ?", ids).Error
		if err != nil {
			return err
		}
		if len(enquiries) == 0 {
			return fault.Missing()
		}
		return s.apply(tx, scope, change, enquiries)
	})
	if err == nil && change.Spam != nil {
		s.dispatch()
	}
	return enquiries, err
}

func (s *Service) apply(tx *gorm.DB, scope tenant.Scope, change Change, enquiries []Enquiry) error {
	var history []Event
	var changed []Enquiry
	for i := range enquiries {
		e, before := &enquiries[i], enquiries[i]
		events := change.applyTo(e, scope, s.now())
		if len(events) == 0 {
			continue
		}
		if change.Over != nil && *change.Over != e.Revision {
			return fault.New(fault.Conflict, "enquiry.changed_meanwhile")
		}
		e.Revision++
		err := tx.Model(e).
			Select("status", "replied_at", "assignee_id", "spam", "released_at", "dispatched_at", "revision").
			Updates(e).Error
		if err != nil {
			return err
		}
		history = append(history, events...)
		if e.Status != before.Status || e.Spam != before.Spam {
			changed = append(changed, *e)
		}
	}
	if err := Record(tx, history...); err != nil || len(changed) == 0 {
		return err
	}
	for _, watcher := range s.watchers {
		if err := watcher(tx, scope, changed); err != nil {
			return err
		}
	}
	return nil
}

// applyTo changes e in memory, and returns an event for each thing that is different now.
func (c Change) applyTo(e *Enquiry, scope tenant.Scope, now time.Time) (events []Event) {
	happened := func(kind string, details Details) { events = append(events, NewEvent(scope, e.ID, kind, details)) }

	if c.Status != "" && c.Status != e.Status {
		if e.Status = c.Status; c.Status == Replied && e.RepliedAt == nil {
			e.RepliedAt = &now
		}
		happened("marked_"+string(c.Status), nil)
	}
	switch to := c.Assignee; {
	case to == nil, to.ID.IsZero() && e.AssigneeID == nil, e.AssigneeID != nil && *e.AssigneeID == to.ID:
	case to.ID.IsZero():
		e.AssigneeID = nil
		happened("unassigned", nil)
	case to.ID == scope.Actor.ID:
		e.AssigneeID = &to.ID
		happened("taken", nil)
	default:
		e.AssigneeID = &to.ID
		happened("assigned", Details{"Assignee": to.Name})
	}
	switch {
	case c.Spam == nil || *c.Spam == e.Spam:
	case *c.Spam:
		e.Spam = true
		happened("marked_spam", nil)
	default:
		// The row is the outbox: put back, it is announced as any new enquiry is.
		e.Spam, e.ReleasedAt, e.DispatchedAt = false, &now, nil
		happened("released", nil)
	}
	if c.Note != "" {
		happened("noted", nil)
		events[len(events)-1].Note = c.Note
	}
	return events
}
