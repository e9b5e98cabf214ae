package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime/debug"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/hotelierkit/enquiries/internal/fault"
)

// A password is judged by its length alone, in characters.
const (
	MinPassword = 8
	maxPassword = 256
)

const (
	// hashesAtOnce bounds what any number of sign-ins can take: 24 MiB and two cores.
	hashesAtOnce = 2
	hashWait     = 10 * time.Second
	hashLull     = 2 * time.Second
	costFormat   = "m=%d,t=%d,p=%d"
)

// cost is the work that argon2id does for one password.
type cost struct {
	kibibytes, passes uint32
	lanes             uint8
}

// presentCost is one of OWASP's equivalent settings, the one that suits a small server.
func presentCost() cost { return cost{kibibytes: 12 << 10, passes: 3, lanes: 1} }

// hasher makes and checks password hashes, a few at a time.
type hasher struct {
	slots chan struct{}
	// release hands argon2's memory back after a lull. An idle server would otherwise keep it for many minutes.
	release *time.Timer
}

func newHasher() hasher {
	release := time.AfterFunc(hashLull, debug.FreeOSMemory)
	release.Stop()
	return hasher{slots: make(chan struct{}, hashesAtOnce), release: release}
}

// hash returns the PHC string for password. It names its cost, so that the cost can be raised later.
func (h hasher) hash(ctx context.Context, password string) (string, error) {
	salt, c := make([]byte, 16), presentCost()
	rand.Read(salt)
	key, err := h.derive(ctx, password, salt, c)
	if err != nil {
		return "", err
	}
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s",
		argon2.Version, c.kibibytes, c.passes, c.lanes, encode(salt), encode(key)), nil
}

// matches does the same work for an empty hash as for a real one, so that its
// duration does not tell whether an account exists.
func (h hasher) matches(ctx context.Context, hash, password string) (bool, error) {
	c, salt, want := parseHash(hash)
	got, err := h.derive(ctx, password, salt, c)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}

func (h hasher) derive(ctx context.Context, password string, salt []byte, c cost) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, hashWait)
	defer cancel()
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
		defer h.release.Reset(hashLull)
	case <-ctx.Done():
		return nil, fault.New(fault.Unavailable, "account.busy")
	}
	// Keyboards differ in whether "ü" is one code point or two.
	return argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.kibibytes, c.lanes, 32), nil
}

// parseHash returns no key for text that is not one of our hashes, and no password matches that.
func parseHash(hash string) (c cost, salt, key []byte) {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 {
		return presentCost(), nil, nil
	}
	if _, err := fmt.Sscanf(parts[3], costFormat, &c.kibibytes, &c.passes, &c.lanes); err != nil || c.passes == 0 || c.lanes == 0 {
		return presentCost(), nil, nil
	}
	salt, _ = base64.RawStdEncoding.DecodeString(parts[4])
	key, _ = base64.RawStdEncoding.DecodeString(parts[5])
	return c, salt, key
}

func checkPassword(problems *fault.Fields, password, email string) {
	switch length := utf8.RuneCountInString(norm.NFKC.String(password)); {
	case length < MinPassword:
		problems.Add("password", "account.password_short", "Min", MinPassword)
	case length > maxPassword:
		problems.Add("password", "fault.too_long", "Max", maxPassword)
	case strings.EqualFold(password, email):
		problems.Add("password", "account.password_is_email")
	}
}
