package alert

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/views/email"
)

// sendLetter sends mail that has no delivery log, retrying for as long as it is worth reading.
func (s *Service) sendLetter(ctx context.Context, msg mailer.Message, letter email.Letter, queued time.Time, worth time.Duration) (sent bool, err error) {
	age := time.Since(queued)
	if age > worth {
		return false, nil
	}
	body, err := letter.Render(ctx)
	if err != nil {
		return false, err
	}
	msg.Text, msg.HTML = body.Text, body.HTML
	if _, err = s.mail.Send(ctx, msg); err == nil {
		return true, nil
	}
	if errors.Is(err, mailer.ErrBusy) {
		return false, river.JobSnooze(queue.ShortestWait)
	}
	if mailer.FailureOf(err).Permanent {
		s.log.WarnContext(ctx, "an email was refused for good", "message_id", msg.MessageID, "error", err)
		return false, nil
	}
	return false, queue.Later(age, longestRetry)
}

// letterID is the Message-ID of the letter that a job sends.
func (s *Service) letterID(job *rivertype.JobRow) string {
	return s.messageID(fmt.Sprintf("%s.%d.%d", job.Kind, job.ID, job.CreatedAt.UnixMicro()))
}
