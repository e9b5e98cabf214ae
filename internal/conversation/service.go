package conversation

import (
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Config is what a Service works with.
type Config struct {
	DB *postgres.DB
	// Lane serves the workers that send, so that a backlog of mail cannot crowd out pages.
	Lane      *postgres.DB
	Enquiries *enquiry.Service
	Files     *enquiry.FileStore
	Queue     *queue.Queue
	Letters   *letter.Sender
	Domain    Domain
	BaseURL   string
	Now       func() time.Time
}

// Hook hears of a new message, inside its transaction.
type Hook func(tx postgres.HotelTx, e enquiry.Enquiry, m Message) error

// Service stores messages, and sends those to the guest.
type Service struct {
	// Stored hooks hear of every message. Announce hooks hear of those that are news, unless the
	// enquiry is held as spam, and Alert of as many of these as a mailbox should get. Set them at start-up.
	Stored, Announce, Alert []Hook
	// Sent ends the transaction of each message that is to be mailed. Its error undoes the message. Set it at start-up.
	Sent func(Step) error

	config Config
}

// NewService returns the service, with its workers and its chore added to the queue.
func NewService(c Config) *Service {
	s := &Service{config: c}
	letter.Handle(c.Letters, s.writeMessage)
	letter.Handle(c.Letters, s.writeNotice)
	c.Queue.Every(time.Minute, "message_sweep", s.Sweep)
	return s
}

// Domain is where mail comes in.
func (s *Service) Domain() Domain { return s.config.Domain }

// Thread returns the messages of an enquiry. It is empty for one that the hotel does not have.
func (s *Service) Thread(ctx context.Context, scope tenant.Scope, of enquiry.ID) (thread Thread, err error) {
	err = s.config.DB.InHotel(ctx, scope, "read a conversation", func(tx postgres.HotelTx) error {
		thread, err = LoadThread(tx, of)
		return err
	})
	return thread, err
}

// LoadThread is [Service.Thread] in the caller's transaction.
func LoadThread(tx postgres.HotelTx, of enquiry.ID) (thread Thread, err error) {
	defer fault.Wrap(&err, "load the messages")
	err = tx.Order("position").Find(&thread, "enquiry_id = ?", of).Error
	return thread, err
}

// File finds a file of the enquiry or of its messages, for [enquiry.Service.ReadFile].
func (s *Service) File(ctx context.Context, scope tenant.Scope, e enquiry.Enquiry, id attachment.ID) (attachment.File, error) {
	if file, err := e.File(id); err == nil {
		return file, nil
	}
	thread, err := s.Thread(ctx, scope, e.ID)
	if err != nil {
		return attachment.File{}, err
	}
	return thread.File(id)
}

// turn is a locked enquiry with its thread so far.
type turn struct {
	tx      postgres.HotelTx
	enquiry enquiry.Locked
	thread  Thread
}

func (s *Service) takeTurn(tx postgres.HotelTx, of enquiry.ID) (t turn, err error) {
	if t.enquiry, err = s.config.Enquiries.Lock(tx, of); err != nil {
		return t, err
	}
	t.tx = tx
	t.thread, err = LoadThread(tx, of)
	return t, err
}

// store gives m its place in the thread and has add finish and insert it, unless its key is there
// already. It returns the stored message either way, and only once that is durable.
func (s *Service) store(ctx context.Context, scope tenant.Scope, m Message, uploads []attachment.Upload, add func(turn, *Message) error) (Message, error) {
	given := m
	err := s.config.Files.InHotel(ctx, scope, "store a message", uploads, func(tx postgres.HotelTx, files attachment.Set) (enquiry.ID, error) {
		m = given
		t, err := s.takeTurn(tx, m.EnquiryID)
		if err != nil {
			return enquiry.ID{}, err
		}
		if earlier, isRepeat := t.thread.withKey(m.Key); isRepeat {
			m = earlier
			return enquiry.ID{}, nil
		}
		// The time is cut to what the database keeps, since the enquiry's time of reply is compared with it.
		m.HotelID, m.ID, m.Position, m.At = scope.Hotel, id.New[Message](), len(t.thread)+1, s.config.Now().Truncate(time.Microsecond)
		m.Set = files
		if err := add(t, &m); err != nil {
			return enquiry.ID{}, err
		}
		if m.State == Waiting {
			if err := s.Sent(Step{tx, t.enquiry, t.thread, &m, s}); err != nil {
				return enquiry.ID{}, err
			}
		}
		return m.EnquiryID, t.run(s.Stored, m)
	})
	if err != nil {
		return Message{}, err
	}
	return m, s.config.DB.Confirm(ctx, `SELECT FROM messages WHERE hotel_id = $1 AND id = $2`, m.HotelID.UUID, m.ID.UUID)
}

func (t turn) run(hooks []Hook, m Message) error {
	for _, hook := range hooks {
		if err := hook(t.tx, *t.enquiry.Enquiry, m); err != nil {
			return err
		}
	}
	return nil
}
