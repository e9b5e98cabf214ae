package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/pquerna/otp/totp"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	totpPeriod    = 30 // seconds
	recoveryCodes = 10
)

// Enrolment is what an authenticator app needs.
type Enrolment struct {
	Secret string // to type
	URL    string // to scan
}

// Enrolment returns the secret that the person is setting up, if they are.
func (u User) Enrolment() (Enrolment, bool) {
	if u.TOTPEnabled || u.TOTPSecret == "" {
		return Enrolment{}, false
	}
	query := url.Values{"secret": {u.TOTPSecret}, "issuer": {product}}
	link := url.URL{Scheme: "otpauth", Host: "totp", Path: "/" + product + ":" + u.Email, RawQuery: query.Encode()}
	return Enrolment{Secret: u.TOTPSecret, URL: link.String()}, true
}

// BeginTOTP gives the person a new secret, which counts only after [Service.EnableTOTP].
func (s *Service) BeginTOTP(ctx context.Context, session Session) error {
	key, err := totp.Generate(totp.GenerateOpts{Issuer: product, AccountName: session.User.Email})
	if err != nil {
		return err
	}
	return s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Exec(`UPDATE users SET totp_secret = ? WHERE id = ? AND NOT totp_enabled`, key.Secret(), session.User.ID).Error
	})
}

// EnableTOTP turns the second step on once a code proves that the app has the
// secret. It ends the person's other sign-ins and returns their recovery codes.
func (s *Service) EnableTOTP(ctx context.Context, session Session, password, code string) (codes []string, err error) {
	if err := s.confirmPassword(ctx, session.User, password); err != nil {
		return nil, err
	}
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		user, err := lockUser(tx, session.User.ID)
		if err != nil {
			return err
		}
		step, right := matchTOTP(user, cleanCode(code), s.now())
		if !right || user.TOTPEnabled {
			return wrongCode()
		}
		if err := tx.Exec(`UPDATE users SET totp_enabled = true, totp_last_step = ? WHERE id = ?`, step, user.ID).Error; err != nil {
			return err
		}
		if codes, err = renewRecoveryCodes(tx, user.ID); err != nil {
			return err
		}
		return endOtherSignIns(tx, session)
	})
	return codes, err
}

// DisableTOTP turns the second step off, unless the person is staff and it is required of staff.
func (s *Service) DisableTOTP(ctx context.Context, session Session, password string) error {
	if err := s.confirmPassword(ctx, session.User, password); err != nil {
		return err
	}
	return s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		if required, err := staffTOTPRequired(tx); err != nil {
			return err
		} else if required && session.User.Staff {
			return fault.New(fault.Conflict, "account.totp_required")
		}
		return clearTOTP(tx, session.User.ID)
	})
}

// ResetTOTP is the operator's way in for someone who has lost both phone and recovery codes.
func (s *Service) ResetTOTP(ctx context.Context, actor tenant.Actor, email string) error {
	address, _ := contact.Mailbox(email)
	user, err := s.userByEmail(ctx, address)
	if err != nil {
		return err
	}
	if user.ID.IsZero() {
		return fault.New(fault.NotFound, "account.unknown", "Email", email)
	}
	return s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		if err := clearTOTP(tx, user.ID); err != nil {
			return err
		}
		if err := endOtherSignIns(tx, Session{User: user}); err != nil {
			return err
		}
		return audit.Record(tx, tenant.Scope{Actor: actor}, "user.totp_reset", audit.Details{"Email": user.Email})
	})
}

// RenewRecoveryCodes replaces the person's recovery codes.
func (s *Service) RenewRecoveryCodes(ctx context.Context, session Session, password string) (codes []string, err error) {
	if !session.User.TOTPEnabled {
		return nil, fault.Missing()
	}
	if err := s.confirmPassword(ctx, session.User, password); err != nil {
		return nil, err
	}
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		codes, err = renewRecoveryCodes(tx, session.User.ID)
		return err
	})
	return codes, err
}

// RecoveryCodesLeft counts the codes that the person has not used.
func (s *Service) RecoveryCodesLeft(ctx context.Context, session Session) (left int, err error) {
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Raw(`SELECT count(*) FROM recovery_codes WHERE user_id = ?`, session.User.ID).Scan(&left).Error
	})
	return left, err
}

// FinishSignIn trades a pending ticket and a code, from the app or a recovery
// code, for a full ticket. Either kind of code works once.
func (s *Service) FinishSignIn(ctx context.Context, pending Token, code string, from Client) (ticket Ticket, err error) {
	var signIn SignIn
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		signIn, err = s.findSignIn(tx, pending, true)
		return err
	})
	if err != nil {
		return Ticket{}, err
	}
	limits := []limit{
		newLimit(5, 15*time.Minute, "code of "+signIn.UserID.String()),
		newLimit(30, 24*time.Hour, "codes in a day of "+signIn.UserID.String()),
	}
	err = s.attempt(ctx, limits, func() error {
		return s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
			if err := s.spendCode(tx, signIn.UserID, cleanCode(code)); err != nil {
				return err
			}
			if err := changeOne(tx.Exec(`DELETE FROM sessions WHERE id = ?`, signIn.ID), signedOut()); err != nil {
				return err
			}
			ticket, err = s.startSession(tx, signIn.UserID, false, from)
			return err
		})
	})
	return ticket, err
}

func (s *Service) spendCode(tx *gorm.DB, userID tenant.UserID, code string) error {
	user, err := lockUser(tx, userID)
	if err != nil {
		return err
	}
	if step, right := matchTOTP(user, code, s.now()); right {
		return tx.Exec(`UPDATE users SET totp_last_step = ? WHERE id = ?`, step, userID).Error
	}
	return changeOne(tx.Exec(`DELETE FROM recovery_codes WHERE user_id = ? AND code_hash = ?`, userID, Token(code).hash()), wrongCode())
}

// matchTOTP allows for a clock that is one step out, and takes no step that was used before.
func matchTOTP(user User, code string, now time.Time) (step int64, right bool) {
	present := now.Unix() / totpPeriod
	for step = max(present-1, user.TOTPLastStep+1); step <= present+1 && user.TOTPSecret != ""; step++ {
		want, err := totp.GenerateCode(user.TOTPSecret, time.Unix(step*totpPeriod, 0))
		if err == nil && subtle.ConstantTimeCompare([]byte(want), []byte(code)) == 1 {
			return step, true
		}
	}
	return 0, false
}

func renewRecoveryCodes(tx *gorm.DB, user tenant.UserID) ([]string, error) {
	if err := tx.Exec(`DELETE FROM recovery_codes WHERE user_id = ?`, user).Error; err != nil {
		return nil, err
	}
	codes := make([]string, recoveryCodes)
	for i := range codes {
		text := strings.ToLower(rand.Text())
		codes[i] = text[:4] + "-" + text[4:8] + "-" + text[8:12]
		err := tx.Exec(`INSERT INTO recovery_codes (user_id, code_hash) VALUES (?, ?)`, user, Token(cleanCode(codes[i])).hash()).Error
		if err != nil {
			return nil, err
		}
	}
	return codes, nil
}

func clearTOTP(tx *gorm.DB, user tenant.UserID) error {
	return tx.Exec(`
		WITH forgotten AS (DELETE FROM recovery_codes WHERE user_id = @user)
		UPDATE users SET totp_enabled = false, totp_secret = '', totp_last_step = 0 WHERE id = @user`,
		map[string]any{"user": user}).Error
}

// cleanCode drops the spaces, dashes and capitals that come with typing or pasting a code.
func cleanCode(typed string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, typed)
}

func wrongCode() error { return fieldFault("code", "account.code_wrong") }
