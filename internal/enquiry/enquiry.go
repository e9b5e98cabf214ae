// Package enquiry receives guests' enquiries exactly once, and keeps what happens to them.
package enquiry

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/money"
	"github.com/hotelierkit/enquiries/internal/reading"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// ID identifies an enquiry. Ids order the inbox.
type ID = id.Of[Enquiry]

// Status is how far the hotel has got with an enquiry.
type Status string

// The statuses. Erased marks a tombstone, which only queries across hotels can meet.
const (
	New     Status = "new"
	Replied Status = "replied"
	Booked  Status = "booked"
	Closed  Status = "closed"
	Erased  Status = "erased"
)

// Statuses lists those that a person can choose, in their usual order.
func Statuses() []Status { return []Status{New, Replied, Booked, Closed} }

// Source is the way that an enquiry reached the hotel.
type Source string

// The sources. All but FromForm can be entered by hand, and FromEmail also comes to the forwarding address.
const (
	FromForm     Source = "form"
	FromPaper    Source = "paper"
	FromPhone    Source = "phone"
	FromWhatsApp Source = "whatsapp"
	FromEmail    Source = "email"
	FromWalkIn   Source = "walk_in"
)

// Sources lists them all, the form first.
func Sources() []Source {
	return []Source{FromForm, FromPaper, FromPhone, FromWhatsApp, FromEmail, FromWalkIn}
}

// Answer is anything that the guest sent beyond the standard fields.
type Answer = reading.Answer

// Enquiry is one guest's request to one hotel. Text that is absent is empty.
type Enquiry struct {
	HotelID       tenant.HotelID `gorm:"primaryKey"`
	ID            ID             `gorm:"primaryKey"`
	SubmissionKey uuid.NullUUID  `gorm:"type:uuid"`
	Fingerprint   []byte
	Source        Source

	Name      string
	Email     string
	Phone     string
	Message   string
	Arrival   civil.Date
	Departure civil.Date
	Adults    *int
	// Children is unset where only ages were given. [Enquiry.ChildCount] counts either way.
	Children     *int
	ChildrenAges []int `gorm:"serializer:json"`
	Rooms        *int
	Language     string
	Answers      []Answer `gorm:"serializer:json"`

	// Form is the slug of its form, and UnknownForm the name that it was sent to, where the hotel has no such form.
	Form, UnknownForm string
	FormKind          hotel.FormKind
	FormVersion       int
	Origin            string
	Page              string
	// StoredCampaign is read through [Enquiry.Campaign].
	StoredCampaign reading.Campaign `gorm:"column:campaign;serializer:json"`
	// Attempt is above 1 when the browser's outbox rescued the enquiry.
	Attempt  int
	Honeypot bool
	// Placements are set for an enquiry from the hotel's own form, and say how that was read.
	Placements []reading.Placement `gorm:"serializer:json"`
	// CharsetGuessed marks a post that was not in UTF-8 and did not say what it was in.
	CharsetGuessed bool
	// AfterClosing marks one that was written while the form was open and arrived after it closed.
	AfterClosing bool
	// Files are stored with it. FilesLeftOut names the others that the guest chose, and [Enquiry.LeftOut] says why.
	Files          []attachment.File   `gorm:"serializer:json"`
	FilesLeftOut   []string            `gorm:"serializer:json"`
	LeftOutReasons []attachment.Reason `gorm:"serializer:json"`
	EnteredBy      string
	// WrittenAt is when Send was first pressed, or when a call or paper was taken.
	WrittenAt  time.Time
	ReceivedAt time.Time
	// KeptAt is when the standby took it, if it came that way.
	KeptAt *time.Time
	// Mail is set if it came to the hotel's forwarding address.
	Mail *Mail `gorm:"serializer:json"`

	Status     Status
	AssigneeID *tenant.UserID
	// Revision counts people's changes, so that a save over a newer one is caught.
	Revision int
	// RepliedAt is when the hotel first wrote to the guest or marked it as replied.
	RepliedAt *time.Time
	// WaitingSince is set while the guest waits again. See [Enquiry.NeedsAnswer].
	WaitingSince *time.Time
	// FollowUpOn is the hotel's day on which it comes due.
	FollowUpOn civil.Date
	// Value is what the stay is worth. It keeps its currency when the hotel's changes.
	Value       money.Amount
	LostReason  LostReason
	Spam        bool
	SpamReasons []string `gorm:"serializer:json"`
	// ReleasedAt is when someone last said that it is not spam.
	ReleasedAt *time.Time
	// DispatchedAt is unset until it has been screened and its work enqueued.
	DispatchedAt *time.Time
	// HotelAlertedAt is when a mail server first accepted an alert about it.
	HotelAlertedAt *time.Time

	// Link is no column. It is zero until duplicate.LoadLinks has read it.
	Link Link `gorm:"-"`
	// PastBudget is no column. Dispatch sets it, for its later steps, on one that came in a flood.
	PastBudget bool `gorm:"-"`
}

// Reference is the label that guest and hotel can quote to each other. It is no credential.
func (e Enquiry) Reference() string {
	if e.SubmissionKey.Valid {
		return Reference(e.SubmissionKey.UUID)
	}
	return Reference(e.ID.UUID)
}

// Nights is the length of the stay, or 0 unless both dates are known.
func (e Enquiry) Nights() int {
	if e.Arrival.IsZero() || e.Departure.IsZero() {
		return 0
	}
	return e.Arrival.DaysUntil(e.Departure)
}

// Guest is what to call the guest, who need not have given a name on the hotel's own form.
// A mail in which no guest was found goes by its sender.
func (e Enquiry) Guest() string {
	if e.Mail != nil {
		return cmp.Or(e.Name, e.Email, e.Phone, e.Mail.From, e.Reference())
	}
	return cmp.Or(e.Name, e.Email, e.Phone)
}

// IsWith reports whether it is assigned to the user.
func (e Enquiry) IsWith(user tenant.UserID) bool { return e.AssigneeID != nil && *e.AssigneeID == user }

// ChildCount is how many children are coming, whether or not their ages are known.
func (e Enquiry) ChildCount() *int {
	if e.Children == nil && len(e.ChildrenAges) > 0 {
		return new(len(e.ChildrenAges))
	}
	return e.Children
}

// OtherAnswers leaves out the answers that a standard field or the campaign already shows, and those that were corrected.
func (e Enquiry) OtherAnswers() []Answer {
	return slices.DeleteFunc(slices.Clone(e.Answers), func(a Answer) bool { return a.ReadAs != "" || a.Outdated || a.IsCampaign() })
}

// AboutStay reports whether it may count as a booking, an arrival or a duplicate.
func (e Enquiry) AboutStay() bool { return e.FormKind != hotel.OtherForm }

// FromOwnForm reports whether it came from a form that the hotel built.
func (e Enquiry) FromOwnForm() bool { return e.Placements != nil }

// OwedAlert reports whether the hotel must be told of it.
func (e Enquiry) OwedAlert() bool { return !e.ByHand() && !e.Spam && e.Status != Erased }

// ByHand reports whether one of the hotel's people entered it.
func (e Enquiry) ByHand() bool { return e.Source != FromForm && e.Mail == nil }

// Headline follows some opening words with the stay and the reference. The
// reference keeps a mailbox from folding two enquiries into one thread.
func (e Enquiry) Headline(say i18n.Printer, opening string) string {
	if stay := say.Stay(e.Arrival, e.Departure); stay != "" {
		opening += " · " + stay
	}
	return opening + " [" + e.Reference() + "]"
}
