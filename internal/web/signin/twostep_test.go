package signin_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

var copyBox = regexp.MustCompile(`<pre[^>]*>([^<]+)</pre>`)

// phone is an authenticator app, and the recovery codes in its owner's drawer.
type phone struct {
	kit      *testkit.Kit
	secret   string
	recovery []string
}

// nextCode waits, by the kit's clock, for a code that has not been used.
func (p phone) nextCode() string {
	p.kit.Advance(30 * time.Second)
	code, err := totp.GenerateCode(p.secret, p.kit.Now())
	require.NoError(p.kit.T, err)
	return code
}

func enrol(kit *testkit.Kit, b *testkit.Browser) phone {
	page := b.Follow(b.PostForm("/account/two-step/begin", nil))
	require.Contains(kit.T, page.Body, `class="qr"`)
	p := phone{kit: kit, secret: copyBox.FindStringSubmatch(page.Body)[1]}
	page = b.PostForm("/account/two-step", url.Values{"code": {p.nextCode()}, "current_password": {testkit.Password}})
	require.Equal(kit.T, http.StatusOK, page.Status)
	p.recovery = strings.Fields(copyBox.FindStringSubmatch(page.Body)[1])
	return p
}

func signInWithCode(kit *testkit.Kit, email, code string) (*testkit.Browser, testkit.Page) {
	b := kit.Stranger()
	require.Contains(kit.T, b.SignIn(email, testkit.Password).Location(), "/signin/code")
	require.False(kit.T, signedIn(b), "the password alone is not enough")
	return b, b.PostForm("/signin/code", url.Values{"code": {code}, "next": {team}})
}

func TestTheSecondStepTakesEachCodeOnce(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner := kit.Owner(kit.Hotel("Lagoon"))
	app := enrol(kit, owner)
	require.Len(t, app.recovery, 10)

	for _, code := range []string{app.nextCode(), " " + strings.ToUpper(app.recovery[3])} {
		b, page := signInWithCode(kit, owner.User.Email, code)
		require.Equal(t, team, page.Location())
		require.True(t, signedIn(b))

		b, page = signInWithCode(kit, owner.User.Email, code)
		require.Equal(t, http.StatusUnprocessableEntity, page.Status)
		require.False(t, signedIn(b))
	}
	page := owner.Get("/account/two-step")
	require.Contains(t, page.Body, "9 recovery codes left")
	require.NotContains(t, page.Body, app.secret)
}

func TestGuessingCodesIsThrottledAcrossSignIns(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner := kit.Owner(kit.Hotel("Lagoon"))
	app := enrol(kit, owner)
	for range 5 {
		signInWithCode(kit, owner.User.Email, "a guess")
	}
	b, page := signInWithCode(kit, owner.User.Email, app.nextCode())
	require.Equal(t, http.StatusTooManyRequests, page.Status)

	kit.Advance(16 * time.Minute)
	require.Contains(t, b.PostForm("/signin/code", url.Values{"code": {app.nextCode()}}).Location(), "/signin?", "the first step has expired")
	_, page = signInWithCode(kit, owner.User.Email, app.nextCode())
	require.Equal(t, team, page.Location())
}

func TestAResetLinkDoesNotSkipTheSecondStep(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	owner, b := kit.Owner(kit.Hotel("Lagoon")), kit.Stranger()
	app := enrol(kit, owner)

	require.Contains(t, reset(b, resetLink(kit, owner.User.Email, 1)).Location(), "/signin/code")
	require.False(t, signedIn(b))
	b.PostForm("/signin/code", url.Values{"code": {app.nextCode()}})
	require.True(t, signedIn(b))
}

func TestChangingTheSecondStepNeedsThePassword(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner := kit.Owner(kit.Hotel("Lagoon"))
	app := enrol(kit, owner)
	right := url.Values{"current_password": {testkit.Password}}

	owner.PostForm("/account/two-step/begin", nil)
	for _, path := range []string{"/account/two-step", "/account/two-step/codes", "/account/two-step/off"} {
		require.Contains(t, owner.PostForm(path, url.Values{"current_password": {"a guess"}}).Body, "That is not your password.")
	}
	_, page := signInWithCode(kit, owner.User.Email, app.nextCode())
	require.Equal(t, team, page.Location(), "the secret is as it was")

	owner.PostForm("/account/two-step/codes", right)
	_, page = signInWithCode(kit, owner.User.Email, app.recovery[0])
	require.Equal(t, http.StatusUnprocessableEntity, page.Status, "new codes replace the old")

	owner.PostForm("/account/two-step/off", right)
	require.Equal(t, "/", kit.Stranger().SignIn(owner.User.Email, testkit.Password).Location())
}

func TestStaffCanBeRequiredToUseTheSecondStep(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner, staff := kit.Owner(kit.Hotel("Lagoon")), kit.Staff()
	operator := tenant.Actor{Kind: tenant.Command}
	require.NoError(t, kit.App.Accounts.RequireStaffTOTP(t.Context(), operator, true))

	require.Equal(t, "/account/two-step", staff.Get(team).Location())
	require.Equal(t, http.StatusOK, owner.Get(team).Status)
	enrol(kit, staff)
	require.Equal(t, http.StatusOK, staff.Get(team).Status)
	require.Equal(t, http.StatusConflict, staff.PostForm("/account/two-step/off", url.Values{"current_password": {testkit.Password}}).Status)

	// The operator's reset lets them back in, but only as far as setting it up again.
	require.NoError(t, kit.App.Accounts.ResetTOTP(t.Context(), operator, staff.User.Email))
	require.False(t, signedIn(staff))
	staff.SignIn(staff.User.Email, testkit.Password)
	require.Equal(t, "/account/two-step", staff.Get(team).Location())
}

func TestStaffWithoutARequiredSecondStepKeepTheirOwnDesk(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	staff := kit.SignedIn(account.NewUser{Email: kit.Staff().User.Email, Hotel: kit.Hotel("Lagoon").ID, Role: tenant.Desk})
	require.Equal(t, http.StatusOK, staff.Get(team).Status)
	require.NoError(t, kit.App.Accounts.RequireStaffTOTP(t.Context(), tenant.Actor{Kind: tenant.Command}, true))

	require.Equal(t, http.StatusOK, staff.Get("/hotels/lagoon/enquiries").Status)
	require.Equal(t, http.StatusForbidden, staff.Get(team).Status)
}
