// Package enquiry receives guests' enquiries exactly once, and keeps what happens to them.
package enquiry

import (
	"time"

	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/id"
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

// The sources. All but FromForm are entered by hand.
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

// Answer is anything that the guest sent beyond the standard fields, under the label that they saw.
type Answer struct {
	Name   string   `json:"name"`
	Label  string   `json:"label"`
	Values []string `json:"values"`
}

// Enquiry is one guest's request to one hotel. Text that is absent is empty.
type Enquiry struct {
	HotelID       tenant.HotelID `gorm:"primaryKey"`
	ID            ID             `gorm:"primaryKey"`
	SubmissionKey uuid.NullUUID  `gorm:"type:uuid"`
	Fingerprint   []byte
	Source        Source

	Name         string
	Email        string
	Phone        string
	Message      string
	Arrival      civil.Date
	Departure    civil.Date
	Adults       *int
	ChildrenAges []int `gorm:"serializer:json"`
	Rooms        *int
	Language     string
	Answers      []Answer `gorm:"serializer:json"`

	FormVersion int
	Origin      string
	Page        string
	// Attempt is above 1 when the browser's outbox rescued the enquiry.
	Attempt  int
	Honeypot bool
	// AfterClosing marks one that was written while the form was open and arrived after it closed.
	AfterClosing bool
	// FilesLeftOut names the attachments, which are never stored.
	FilesLeftOut []string `gorm:"serializer:json"`
	EnteredBy    string
	// WrittenAt is when Send was first pressed, or when a call or paper was taken.
	WrittenAt  time.Time
	ReceivedAt time.Time

	Status     Status
	AssigneeID *tenant.UserID
	// Revision counts people's changes, so that a save over a newer one is caught.
	Revision int
	// RepliedAt is when it was first marked as replied.
	RepliedAt   *time.Time
	Spam        bool
	SpamReasons []string `gorm:"serializer:json"`
	// ReleasedAt is when someone last said that it is not spam.
	ReleasedAt *time.Time
	// DispatchedAt is unset until it has been screened and its work enqueued.
	DispatchedAt *time.Time
	// HotelAlertedAt is when a mail server first accepted an alert about it.
	HotelAlertedAt *time.Time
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

// OwedAlert reports whether the hotel must be told of it.
func (e Enquiry) OwedAlert() bool { return e.Source == FromForm && !e.Spam && e.Status != Erased }
