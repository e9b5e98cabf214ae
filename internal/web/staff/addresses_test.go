package staff_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func accept(t *testing.T, kit *testkit.Kit, link string) {
	t.Helper()
	joined := kit.Stranger().PostForm(link, url.Values{"name": {"Buyer"}, "password": {testkit.Password}})
	require.Equal(t, http.StatusSeeOther, joined.Status)
}

func transfer(t *testing.T, staff *testkit.Browser, to string) (link string) {
	t.Helper()
	page := staff.PostForm("/staff/hotels/lagoon/transfer", url.Values{"email": {to}})
	assert.Contains(t, page.Text(), "transferred to "+to+". Alerts for that address wait")
	return find(t, page, invitationLink)
}

// alerted lets the sweep and the workers finish, and returns the recipient of each alert that has gone.
func alerted(t *testing.T, kit *testkit.Kit) (recipients []string) {
	t.Helper()
	for range 2 {
		kit.DrainJobs()
		require.NoError(t, kit.App.Alerts.Sweep(t.Context()))
	}
	kit.DrainJobs()
	kit.Query(&recipients, "SELECT recipient FROM alerts WHERE first_tried_at IS NOT NULL ORDER BY recipient")
	return recipients
}

func guestsSee(kit *testkit.Kit, h hotel.Hotel) string {
	kit.T.Helper()
	listing, err := kit.App.Hotels.FreshListing(kit.T.Context(), h.Slug)
	require.NoError(kit.T, err)
	return kit.Stranger().Get("/enquire/"+h.Slug).Text() + hotel.Snippet(hotel.Servers{}, listing.Hotel, listing.Hotel.MainForm())
}

func TestARecipientNeverBecomesThePublicAddress(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	h := kit.Hotel("Lagoon")
	owner, staff := kit.Owner(h), kit.Staff()
	desk := kit.SignedIn(account.NewUser{Email: h.Contact.Email, Hotel: h.ID, Role: tenant.Desk})
	member := "/hotels/lagoon/settings/team/members/" + desk.User.ID.String()

	assert.Contains(t, owner.Get(member).Text(), "Guests are shown desk@lagoon.example as the hotel’s address")
	require.Equal(t, http.StatusSeeOther, owner.PostForm(member+"/remove", nil).Status)
	assert.Contains(t, staff.Get("/staff/hotels/lagoon").Text(), owner.User.Email)
	assert.NotContains(t, guestsSee(kit, h), owner.User.Email)

	page := staff.Follow(staff.PostForm("/staff/hotels/lagoon/recipients", url.Values{"alert_emails": {"private@people.example"}}))
	assert.Contains(t, page.Text(), "Guests are shown desk@lagoon.example")
	assert.NotContains(t, guestsSee(kit, h), "private@")
}

func TestAHotelCanBeAddedWithAPrivateRecipient(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	staff := kit.Staff()
	staff.PostForm("/staff/add", url.Values{"name": {"Lagoon"}, "alert_emails": {"private@people.example"}, "public_email": {"Info@lagoon.example"}})
	preview := upload(t, staff, "name,alert email,public email\nDune,private@people.example,info@dune.example\nReef,desk@reef.example,\n")
	assert.Contains(t, preview.Text(), "Guests are shown desk@reef.example")
	staff.PostForm("/staff/import/confirm", sheetIn(t, preview))

	var shown []string
	kit.Query(&shown, "SELECT contact_email FROM hotels ORDER BY slug")
	assert.Equal(t, []string{"info@dune.example", "info@lagoon.example", "desk@reef.example"}, shown)
}

func TestAfterATransferAlertsWaitForTheNewOwnerAndGoToNobodyElse(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	staff := kit.Staff()
	staff.PostForm("/staff/add", url.Values{
		"name": {"Lagoon"}, "alert_emails": {"seller@people.example, alias@people.example"}, "owner_email": {"seller@people.example"},
	})
	h, err := kit.App.Hotels.BySlug(t.Context(), "lagoon")
	require.NoError(t, err)

	typo := transfer(t, staff, "byuer@people.example")
	kit.Enquire(h)
	require.Empty(t, alerted(t, kit))
	link := transfer(t, staff, "buyer@people.example")
	kit.Enquire(h)
	staff.PostForm("/staff/hotels/lagoon/test", nil)
	require.Empty(t, alerted(t, kit))
	assert.Contains(t, staff.Get("/staff/hotels/lagoon").Text(), "transferred to buyer@people.example")
	assert.NotContains(t, guestsSee(kit, h), "@people.example", "guests are sent neither to the seller nor to the buyer")
	assert.Equal(t, http.StatusNotFound, kit.Stranger().Get(typo).Status)

	jobs := kit.Count("river_job WHERE kind LIKE 'alert_send%'")
	require.Empty(t, alerted(t, kit))
	assert.Equal(t, jobs, kit.Count("river_job WHERE kind LIKE 'alert_send%'"), "a waiting alert costs no work")

	accept(t, kit, link)
	const buyer = "buyer@people.example"
	assert.Equal(t, []string{buyer, buyer, buyer}, alerted(t, kit), "both enquiries and the test, once each")
	assert.NotContains(t, staff.Get("/staff/hotels/lagoon").Text(), "transferred to")
}

func TestWaitingAlertsGoToWhoeverStaffChooseInstead(t *testing.T) {
	t.Parallel()
	for name, correct := range map[string]func(*testing.T, *testkit.Kit, *testkit.Browser){
		"another owner": func(t *testing.T, kit *testkit.Kit, staff *testkit.Browser) {
			accept(t, kit, find(t, staff.PostForm("/staff/hotels/lagoon/invite", url.Values{"email": {"right@people.example"}}), invitationLink))
		},
		"another recipient": func(_ *testing.T, _ *testkit.Kit, staff *testkit.Browser) {
			staff.PostForm("/staff/hotels/lagoon/recipients", url.Values{"alert_emails": {"right@people.example"}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kit := testkit.New(t)
			h, staff := kit.Hotel("Lagoon"), kit.Staff()
			typo := transfer(t, staff, "rihgt@people.example")
			kit.Enquire(h)
			require.Empty(t, alerted(t, kit))
			staff.PostForm(find(t, staff.Get("/staff/hotels/lagoon"), `action="([^"]+/withdraw)"`), nil)
			require.Equal(t, http.StatusNotFound, kit.Stranger().Get(typo).Status)

			correct(t, kit, staff)
			assert.Equal(t, []string{"right@people.example"}, alerted(t, kit))
		})
	}
}

func TestAnOwnerWhomThePreviousReleaseAdmittedGetsTheWaitingAlerts(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	h, buyer := kit.Hotel("Lagoon"), kit.Owner(kit.Hotel("Dune"))
	transfer(t, kit.Staff(), buyer.User.Email)
	kit.Enquire(h)
	kit.Exec("INSERT INTO memberships (hotel_id, user_id, role) VALUES (?, ?, 'owner')", h.ID, buyer.User.ID)

	require.NoError(t, kit.App.Accounts.Sweep(t.Context()))
	assert.Equal(t, []string{buyer.User.Email}, alerted(t, kit))
}
