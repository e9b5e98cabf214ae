package letter

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
)

const (
	// maxPause leaves room for the scheduler and the attempt itself within five minutes.
	maxPause = 4 * time.Minute
	// recordTimeout is the time to write an outcome down, even when the job's own has run out.
	recordTimeout = 5 * time.Second
	// recordPause is the wait before another try at that.
	recordPause = 250 * time.Millisecond
)

// Sender works the jobs that send letters.
type Sender struct {
	mail   mailer.Sender
	queue  *queue.Queue
	domain string
	log    *slog.Logger
	turns  *turns
}

// NewSender returns the sender. With a nil mail, jobs must leave the mail queue to a process that has one.
func NewSender(mail mailer.Sender, jobs *queue.Queue, baseURL string, log *slog.Logger) *Sender {
	domain := "hotelierkit.invalid" // an IPv6 address has no place in a Message-ID
	if base, err := url.Parse(baseURL); err == nil && !strings.Contains(base.Hostname(), ":") {
		domain = base.Hostname()
	}
	s := &Sender{mail: mail, queue: jobs, domain: domain, log: log}
	if mail != nil {
		s.turns = newTurns(mail.Connections(), newPause(log), jobs.Stopping())
		jobs.AddMailWorkers(mail.Connections())
	}
	return s
}

// CanSend reports whether this process has a mail server.
func (s *Sender) CanSend() bool { return s.mail != nil }

// MessageID returns that of the letter with this [Letter.ID].
func (s *Sender) MessageID(id string) string { return id + "@" + s.domain }

// Handle has each job of type T send the letter that write makes for it. Write runs
// anew at each attempt, so a letter follows what has changed meanwhile. When what the
// letter was about is not found, as after an erasure, the job ends.
func Handle[T river.JobArgs](s *Sender, write func(context.Context, *river.Job[T]) (Letter, error)) {
	queue.AddWorker(s.queue, queue.Persistent(func(ctx context.Context, job *river.Job[T]) error {
		l, err := due(write(ctx, job))
		if postgres.MetLock(err) {
			return queue.Later(queue.Age(job.JobRow), maxPause)
		}
		if err != nil || l.To == "" {
			return err
		}
		if !s.turns.takeSingle(ctx) {
			return river.JobSnooze(queue.MinWait)
		}
		outcome, err := s.send(ctx, job.JobRow, func() (Letter, bool, error) { return l, !queue.Snoozed(job.JobRow), nil })
		switch {
		case errors.Is(err, mailer.ErrBusy):
			return river.JobSnooze(queue.MinWait)
		case err == nil && outcome.State == Retrying:
			return river.JobSnooze(outcome.RetryIn)
		}
		return err
	}))
}

// due returns what was written, or the zero Letter if that is no longer to be sent.
func due(l Letter, err error) (Letter, error) {
	switch {
	case fault.Is(err, fault.NotFound) || err == nil && l.DropLate && l.Age > l.MaxAge:
		return Letter{}, nil
	case err != nil:
		return Letter{}, fmt.Errorf("write the letter: %w", err)
	}
	return l, nil
}

// IDOf is a [Letter.ID] for a letter that has no record of its own to be named after.
func IDOf(job *rivertype.JobRow) string {
	return fmt.Sprintf("%s.%d.%d", job.Kind, job.ID, job.CreatedAt.UnixMicro())
}

// send uses a turn to deliver a letter at least once. A crash between the mail server's
// acceptance and the record of it repeats the email, which costs less than losing it.
func (s *Sender) send(ctx context.Context, job *rivertype.JobRow, write func() (l Letter, first bool, err error)) (Outcome, error) {
	defer s.turns.unrecorded.leave()
	leaveConnection := sync.OnceFunc(s.turns.connections.leave)
	defer leaveConnection()

	l, first, err := write()
	if l, err = due(l, err); err != nil || l.To == "" {
		return Outcome{}, err
	}
	msg, err := s.compose(ctx, l)
	if err != nil {
		return Outcome{}, err
	}

	// No transaction is open here, so a slow mail server cannot drain the pool.
	answer, err := s.mail.Send(ctx, msg)
	outcome := Outcome{State: Accepted, Answer: answer}
	switch {
	case err == nil:
		s.turns.pause.note(ctx, nil)
	case errors.Is(ctx.Err(), context.Canceled):
		return Outcome{}, ctx.Err() // we are stopping, which says nothing about the mail server
	case errors.Is(err, mailer.ErrBusy):
		return Outcome{}, err // nor does waiting for a connection
	default:
		failure := mailer.FailureOf(err)
		s.turns.pause.note(ctx, failure)
		// Logging only a letter's first failure and its last keeps an outage from flooding the log.
		if outcome = judge(l, failure); first || outcome.State == Failed {
			s.log.WarnContext(ctx, "an email was not accepted",
				"kind", job.Kind, "job", job.ID, "letter", l.ID, "state", outcome.State, "error", failure)
		}
	}
	leaveConnection()

	if err := s.record(ctx, l, outcome); err != nil {
		return Outcome{}, fmt.Errorf("record that the letter is %s: %w", outcome.State, err)
	}
	return outcome, nil
}

// record holds on to an acceptance through an outage of the database, however long, since forgetting it repeats the email.
func (s *Sender) record(ctx context.Context, l Letter, outcome Outcome) error {
	if l.Record == nil {
		return nil
	}
	for first := true; ; first = false {
		try, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
		err := l.Record(try, outcome)
		cancel()
		if outcome.State != Accepted || !fault.Is(err, fault.Unavailable) {
			return err
		}
		if first {
			s.log.WarnContext(ctx, "an email was accepted, and its record waits for the database", "letter", l.ID, "error", err)
		}
		select {
		case <-time.After(recordPause):
		case <-s.queue.OutOfTime():
			return err
		}
	}
}

func (s *Sender) compose(ctx context.Context, l Letter) (mailer.Message, error) {
	body, err := l.Body.Render(ctx)
	if err != nil {
		return mailer.Message{}, fmt.Errorf("render the letter: %w", err)
	}
	msg := mailer.Message{
		To: l.To, ReplyTo: l.ReplyTo, ReplyToName: l.ReplyToName,
		Subject: l.Subject, Text: body.Text, HTML: body.HTML, Headers: l.Headers,
		FromName: l.FromName, References: l.References, Personal: l.Personal,
	}
	if l.ID != "" {
		msg.MessageID = s.MessageID(l.ID)
	}
	if l.Files != nil {
		if msg.Files, err = l.Files(ctx); err != nil {
			return mailer.Message{}, fmt.Errorf("read the letter's files: %w", err)
		}
	}
	return msg, nil
}

// judge says whether a failure is final.
func judge(l Letter, failure *mailer.Failure) Outcome {
	outcome := Outcome{State: Failed, Answer: failure.Answer, RelayFault: !failure.Recipient}
	if !failure.Permanent && l.Age <= l.MaxAge {
		outcome.State, outcome.RetryIn = Retrying, queue.Pause(l.Age, maxPause)
	}
	return outcome
}
