package signin_test

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit"
)

const newcomer = "mia@people.example"

var invitationLink = regexp.MustCompile(`/invitations/[A-Z2-7]{26}`)

// invite returns the link that the team page shows.
func invite(t *testing.T, owner *testkit.Browser, email, role string) string {
	t.Helper()
	page := owner.PostForm(team, url.Values{"email": {email}, "role": {role}})
	require.Regexp(t, invitationLink, page.Body)
	return invitationLink.FindString(page.Body)
}

func acceptAsNew(b *testkit.Browser, link string) testkit.Page {
	return b.PostForm(link, url.Values{"name": {"Mia"}, "password": {"mia's own password"}})
}

// requireNowhere searches the log, and every table that accounts write to, for a link's token.
func requireNowhere(t *testing.T, kit *testkit.Kit, link string) {
	t.Helper()
	token := path.Base(link)
	require.NotContains(t, kit.Log(), token)
	for _, table := range []string{"invitations", "password_resets", "sessions", "users", "river_job", "audit_log"} {
		require.Zero(t, kit.Count(table+" t WHERE strpos(t::text, ?) > 0 OR strpos(t::text, encode(convert_to(?, 'UTF8'), 'hex')) > 0", token, token), table)
	}
}

func TestAnInvitationSurvivesAMailScannerAndWorksOnce(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	owner := kit.Owner(kit.Hotel("Lagoon"))
	copied := invite(t, owner, " Mia@People.example ", "desk")
	mail := kit.Mail.WaitFor(t, newcomer, 1)[0]
	mailed := mail.Links()[0]
	require.Equal(t, "Your invitation to Lagoon", mail.Subject)
	require.Contains(t, mail.Text, "Olivia Owner has invited you")
	requireNowhere(t, kit, copied)
	requireNowhere(t, kit, mailed)

	for _, method := range []string{http.MethodHead, http.MethodGet, http.MethodGet} {
		require.Equal(t, http.StatusOK, kit.Stranger().Send(method, mailed, nil).Status)
	}
	require.Contains(t, kit.Stranger().PostForm(mailed, url.Values{"name": {"Mia"}, "password": {"short"}}).Body, "at least 8")

	browsers := []*testkit.Browser{kit.Stranger(), kit.Stranger(), kit.Stranger()}
	pages := testkit.AtOnce(len(browsers), func(i int) testkit.Page { return acceptAsNew(browsers[i], mailed) })
	winner := slices.IndexFunc(pages, func(p testkit.Page) bool { return p.Location() == "/hotels/lagoon/enquiries" })
	require.GreaterOrEqual(t, winner, 0)
	for i, b := range browsers {
		require.Equal(t, i == winner, signedIn(b))
	}
	require.Equal(t, http.StatusForbidden, browsers[winner].Get(team).Status, "she was invited to the desk")
	require.Equal(t, http.StatusNotFound, kit.Stranger().Get(copied).Status, "the other link is spent too")
}

func TestAnInvitationToAnAccountNeedsItsSignInAndSetsNoPassword(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner, invited := kit.Owner(kit.Hotel("Lagoon")), kit.Owner(kit.Hotel("Alpenhof"))
	link := invite(t, owner, invited.User.Email, "owner")

	for _, holder := range []*testkit.Browser{kit.Stranger(), owner} {
		require.NotContains(t, holder.Get(link).Body, `type="password"`)
		require.Equal(t, http.StatusForbidden, acceptAsNew(holder, link).Status)
	}
	require.Equal(t, http.StatusNotFound, invited.Get(team).Status)

	require.Equal(t, "/hotels/lagoon/enquiries", acceptAsNew(invited, link).Location())
	require.Equal(t, http.StatusOK, invited.Get(team).Status)
	require.Equal(t, http.StatusSeeOther, kit.Stranger().SignIn(invited.User.Email, testkit.Password).Status)
}

func TestAnInvitationLapsesWhenOldReplacedOrWithdrawn(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner, neighbour := kit.Owner(kit.Hotel("Lagoon")), kit.Owner(kit.Hotel("Alpenhof"))
	works := func(link string) bool { return kit.Stranger().Get(link).Status == http.StatusOK }

	first, second := invite(t, owner, newcomer, "owner"), invite(t, owner, newcomer, "desk")
	require.False(t, works(first))
	kit.Advance(6 * 24 * time.Hour)
	require.True(t, works(second))
	kit.Advance(25 * time.Hour)
	require.Equal(t, http.StatusNotFound, acceptAsNew(kit.Stranger(), second).Status)
	require.Contains(t, owner.Get(team).Body, "Expired")

	third := invite(t, owner, newcomer, "desk")
	withdraw := regexp.MustCompile(`/settings/team/invitations/[^"]+`).FindString(owner.Get(team).Body)
	require.Equal(t, http.StatusNotFound, neighbour.PostForm("/hotels/alpenhof"+withdraw, nil).Status)
	require.True(t, works(third))
	owner.PostForm("/hotels/lagoon"+withdraw, nil)
	require.False(t, works(third))
}

func TestWithoutAMailServerTheLinkCanBeCopiedAndTheMailWaits(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoMail)
	owner := kit.Owner(kit.Hotel("Lagoon"))
	page := owner.PostForm(team, url.Values{"email": {newcomer}, "role": {"desk"}})
	require.Contains(t, page.Body, "No mail server is set up, so please pass this link")

	kit.Another()
	kit.Mail.WaitFor(t, newcomer, 1)
	require.Equal(t, http.StatusSeeOther, acceptAsNew(kit.Stranger(), invitationLink.FindString(page.Body)).Status)
}

func TestTheTeamPageSaysWhatIsWrongWithAnInvitation(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	owner := kit.Owner(kit.Hotel("Lagoon"))
	for email, problem := range map[string]string{"mia at home": "is not an email address", owner.User.Email: "is on the team already"} {
		page := owner.PostForm(team, url.Values{"email": {email}, "role": {"owner"}})
		require.Equal(t, http.StatusUnprocessableEntity, page.Status)
		require.Contains(t, page.Body, problem)
		require.Contains(t, page.Body, `value="`+email+`"`)
		require.Contains(t, page.Body, `value="owner" checked`)
	}

	kit.Mail.Refuse(newcomer, 550, "5.1.1 No such user")
	invite(t, owner, newcomer, "desk")
	kit.DrainJobs()
	require.Contains(t, owner.Get(team).Body, "Email failed")
}
