package alert

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/views/email"
)

const (
	firstRetry = 2 * time.Second
	// longestRetry leaves room for the scheduler and the attempt itself within five minutes.
	longestRetry = 4 * time.Minute
	giveUpAfter  = 72 * time.Hour
)

// Priorities in the mail queue. A flooded hotel's alerts yield to everyone else's,
// and mail that can wait yields to alerts.
const (
	priorityAlert  = 1
	priorityNotice = 2
	priorityFlood  = 3
	priorityGuest  = 4
)

// retryAfter grows with the length of the trouble, so that a short outage ends with a short wait.
func retryAfter(failingFor time.Duration) time.Duration {
	return min(max(failingFor/4, firstRetry), longestRetry)
}

// worker runs a mail job. A relay's failure snoozes the job, so an error here is the
// database's or a killed process's, and neither is a reason to wait long.
type worker[T river.JobArgs] struct {
	river.WorkerDefaults[T]
	work func(context.Context, *river.Job[T]) error
}

func (w worker[T]) Work(ctx context.Context, job *river.Job[T]) error { return w.work(ctx, job) }

func (worker[T]) NextRetry(job *river.Job[T]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * firstRetry)
}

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
	if mailer.FailureOf(err).Permanent {
		s.log.WarnContext(ctx, "an email was refused for good", "message_id", msg.MessageID, "error", err)
		return false, nil
	}
	return false, river.JobSnooze(retryAfter(age))
}

// messageID is the same at each attempt, so that a mailbox can drop a repeat.
func (s *Service) messageID(name string) string {
	if base, err := url.Parse(s.baseURL); err == nil && !strings.Contains(base.Hostname(), ":") {
		return name + "@" + base.Hostname()
	}
	return name + "@hotelierkit.invalid" // an IPv6 address has no place in one
}

// letterID is the Message-ID of the letter that a job sends.
func (s *Service) letterID(job *rivertype.JobRow) string {
	return s.messageID(fmt.Sprintf("%s.%d.%d", job.Kind, job.ID, job.CreatedAt.UnixMicro()))
}
