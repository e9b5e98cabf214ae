package account

import (
	"cmp"
	"context"
	"errors"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/views/email"
)

// Each attempt at an email makes its own token and stores only the hash, so no
// token is ever in a job's arguments. The newest email is the one that works.

type invitationMail struct {
	Invitation InvitationID `json:"invitation"`
}

func (invitationMail) Kind() string { return "invitation_mail" }

// InsertOpts retries for about two days, behind alerts: a bulk of invitations must not delay one.
func (invitationMail) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, MaxAttempts: 16, Priority: queue.PriorityBulk}
}

type resetMail struct {
	Reset id.Of[passwordReset] `json:"reset"`
	// Language is that of the page on which it was asked for.
	Language string `json:"language"`
}

func (resetMail) Kind() string { return "reset_mail" }

// InsertOpts retries for as long as the link lives.
func (resetMail) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, MaxAttempts: 7}
}

func (s *Service) addMailWorkers() {
	queue.AddWorker(s.jobs, river.WorkFunc(s.mailInvitation))
	queue.AddWorker(s.jobs, river.WorkFunc(s.mailReset))
}

func (s *Service) mailInvitation(ctx context.Context, job *river.Job[invitationMail]) error {
	token := newToken()
	var to struct {
		Offer
		Language string
	}
	err := s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Raw(`
			WITH due AS (UPDATE invitations SET mailed_hash = ? WHERE id = ? AND mail = 'waiting' AND issued_at > ? RETURNING *)
			SELECT due.*, h.name AS hotel_name, coalesce(nullif(u.language, ''), h.language) AS language
			FROM due LEFT JOIN hotels h ON h.id = due.hotel_id LEFT JOIN users u ON u.email = due.email`,
			token.hash(), job.Args.Invitation, s.oldestLiveIssue()).Scan(&to).Error
	})
	if err != nil || to.Email == "" {
		return err
	}

	say := printer(to.Language)
	sendErr := s.send(ctx, to.Email, email.Letter{
		Language:   say.Language(),
		Heading:    say.T("invitation.mail_subject", "Place", to.Place()),
		Paragraphs: []string{to.Words(say)},
		Button:     email.Link{Label: say.T("invitation.mail_button"), URL: s.invitationLink(token)},
		Footer:     say.T("invitation.mail_footer", "Days", InvitationDays),
	})
	state := MailAccepted
	if sendErr != nil {
		if errors.Is(sendErr, mailer.ErrBusy) || !mailer.FailureOf(sendErr).Permanent && job.Attempt < job.MaxAttempts {
			return retry(sendErr)
		}
		state = MailFailed
	}
	return s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Exec(`UPDATE invitations SET mail = ? WHERE id = ?`, state, job.Args.Invitation).Error
	})
}

func (s *Service) mailReset(ctx context.Context, job *river.Job[resetMail]) error {
	token := newToken()
	var to struct{ Email, Language string }
	err := s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Raw(`
			UPDATE password_resets r SET token_hash = ? FROM users u
			WHERE r.id = ? AND r.expires_at > ? AND u.id = r.user_id RETURNING u.email, u.language`,
			token.hash(), job.Args.Reset, s.now()).Scan(&to).Error
	})
	if err != nil || to.Email == "" {
		return err
	}

	say := printer(cmp.Or(to.Language, job.Args.Language))
	err = s.send(ctx, to.Email, email.Letter{
		Language:   say.Language(),
		Heading:    say.T("reset.mail_subject"),
		Paragraphs: []string{say.T("reset.mail_text")},
		Button:     email.Link{Label: say.T("reset.title"), URL: s.baseURL + "/password/reset/" + string(token)},
		Footer:     say.T("reset.mail_footer"),
	})
	if err != nil && mailer.FailureOf(err).Permanent {
		return river.JobCancel(err)
	}
	return retry(err)
}

// retry does not count a wait for a free connection as one of a job's attempts.
func retry(err error) error {
	if errors.Is(err, mailer.ErrBusy) {
		return river.JobSnooze(queue.ShortestWait)
	}
	return err
}

func (s *Service) send(ctx context.Context, to string, letter email.Letter) error {
	body, err := letter.Render(ctx)
	if err != nil {
		return err
	}
	_, err = s.mail.Send(ctx, mailer.Message{To: to, Subject: letter.Heading, Text: body.Text, HTML: body.HTML})
	return err
}

// printer speaks a language of the dashboard, since that is where these letters lead.
func printer(language string) i18n.Printer {
	return i18n.For(i18n.Choose(i18n.DashboardLanguages(), language))
}
