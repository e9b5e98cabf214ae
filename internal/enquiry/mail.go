package enquiry

import (
	"cmp"
	"context"
	"strings"
	"time"

	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Mail is what is known of the email that brought an enquiry to the hotel's forwarding address.
type Mail struct {
	// MessageID and Subject let the hotel's answer join the thread in the guest's mailbox. Each is
	// empty where she does not have it. People are shown [Enquiry.MailSubject].
	MessageID string `json:"message_id,omitempty"`
	Subject   string `json:"subject,omitempty"`
	// From is the sender, who may be a portal or a colleague.
	From string `json:"from,omitempty"`
	// Via is the domain of the portal that it came through, and ForwardedBy the address of the colleague who passed it on.
	Via         string `json:"via,omitempty"`
	ForwardedBy string `json:"forwarded_by,omitempty"`
	// NoteBytes is how much of the message's start is that colleague's own words.
	NoteBytes int `json:"note_bytes,omitempty"`
	// Partial marks one that is longer than the message, or unreadable. All of it is in an [attachment.WholeMail].
	Partial bool `json:"partial,omitempty"`
	// Bulk marks one that a program or a list sent, and whose lines and headers name no guest.
	Bulk bool `json:"bulk,omitempty"`
	// Confirmation marks a mailbox's request to confirm that it may forward to the address.
	Confirmation bool `json:"confirmation,omitempty"`
}

// SubjectAnswer names the answer that holds the subject of a mail.
const SubjectAnswer = "_subject"

// MailSubject returns the subject that people are shown, if the mail had one.
func (e Enquiry) MailSubject() string {
	if e.Mail == nil || len(e.Answers) == 0 || e.Answers[0].Name != SubjectAnswer {
		return ""
	}
	return e.Answers[0].Values[0]
}

// Via returns the portal that it came through, or else the colleague who forwarded it, if any.
func (e Enquiry) Via() string {
	if e.Mail == nil {
		return ""
	}
	return cmp.Or(e.Mail.Via, e.Mail.ForwardedBy)
}

// WithoutColleague leaves out who forwarded it and what she wrote above it, for text that the guest may come to see.
func (e Enquiry) WithoutColleague() Enquiry {
	if e.Mail != nil {
		e.Mail = new(*e.Mail)
		e.Message, e.Mail.ForwardedBy, e.Mail.NoteBytes = strings.TrimSpace(e.Message[e.Mail.NoteBytes:]), "", 0
	}
	return e
}

// IsConfirmation reports whether it is a mailbox's request to confirm forwarding, and so no guest's.
func (e Enquiry) IsConfirmation() bool { return e.Mail != nil && e.Mail.Confirmation }

// SourceName says in a few words how it reached the hotel.
func (e Enquiry) SourceName(say i18n.Printer) string {
	switch m := e.Mail; {
	case m == nil:
		return say.T("source." + string(e.Source))
	case m.Confirmation:
		return say.T("mailed.confirmation")
	case m.Via != "" && m.ForwardedBy != "":
		return say.T("mailed.via_forwarded", "Portal", m.Via, "Colleague", m.ForwardedBy)
	case m.Via != "":
		return say.T("mailed.via", "Portal", m.Via)
	case m.ForwardedBy != "":
		return say.T("mailed.forwarded", "Colleague", m.ForwardedBy)
	}
	return say.T("mailed.direct")
}

// ReceiveMail stores an enquiry that has its hotel, its key and its Mail, with the uploads that there is room for.
// It refuses nothing, stores a key once, also after an erasure, and returns only when the row is durable.
func (s *Service) ReceiveMail(ctx context.Context, files *FileStore, e Enquiry, uploads []attachment.Upload) error {
	e.ID, e.Source, e.Status, e.Attempt = id.New[Enquiry](), FromEmail, New, 1
	e.Form, e.FormKind = hotel.Main, hotel.StayForm
	if e.IsConfirmation() {
		e.FormKind = hotel.OtherForm
	}
	e.ReceivedAt = s.now()
	e.WrittenAt = e.ReceivedAt

	store := func(tx postgres.HotelTx, fitting attachment.Set) (ID, error) {
		e := e // it may run again
		e.Files = fitting.Files
		for _, file := range fitting.LeftOut {
			e.LeaveOut(file.Name, file.Reason)
		}
		if insert := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&e); insert.RowsAffected == 0 {
			return ID{}, insert.Error
		}
		return e.ID, nil
	}
	if err := files.InHotel(ctx, tenant.Background(e.HotelID), "store a mailed enquiry", uploads, store); err != nil {
		return err
	}
	s.dispatch()
	return s.db.Confirm(ctx, `SELECT FROM enquiries WHERE hotel_id = $1 AND submission_key = $2`, e.HotelID.UUID, e.SubmissionKey.UUID)
}

// LastConfirmation returns the newest request to confirm forwarding of the past week. It is zero if there is none.
func (s *Service) LastConfirmation(ctx context.Context, scope tenant.Scope) (e Enquiry, err error) {
	const week = 7 * 24 * time.Hour
	err = s.db.InHotel(ctx, scope, "read the last forwarding confirmation", func(tx postgres.HotelTx) error {
		return tx.Where(`mail @> '{"confirmation": true}' AND NOT spam AND received_at > ?`, s.now().Add(-week)).
			Order("id DESC").Limit(1).Find(&e).Error
	})
	return e, err
}
