package flood_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestPastTheBudgetTheHeavyAreToldToRetryAndAGuestGetsIn(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers, twoHeavy)
	lagoon, other := kit.Hotel("Lagoon"), kit.Hotel("Other")
	first, late := heavy(), heavy()
	for range 3 {
		require.Equal(t, http.StatusCreated, kit.Submit(lagoon, first).Status, "a replay takes nothing")
	}
	kit.Enquire(lagoon, heavy())

	refused := kit.Submit(lagoon, late)
	assert.Equal(t, []any{503, "retry", "rate_limited", "60"}, []any{refused.Status, refused.Outcome, refused.Code, refused.Header.Get("Retry-After")})
	assert.Contains(t, refused.Errors["form"][0], "shorten it")
	assert.Equal(t, "true", kit.Submit(lagoon, first).Header.Get("Idempotent-Replayed"))
	kit.Enquire(lagoon)
	kit.Enquire(other, heavy())

	typed := url.Values{"email": {"ada@guest.example"}, "wishes": {late["wishes"].(string) + "and a balcony"}}
	page := kit.Post(lagoon.Slug, "application/x-www-form-urlencoded", []byte(typed.Encode()), "Accept", "text/html")
	assert.Equal(t, http.StatusServiceUnavailable, page.Status)
	assert.Contains(t, page.Body, "view and a balcony")

	kit.Advance(5 * time.Hour)
	assert.Equal(t, http.StatusCreated, kit.Submit(lagoon, late).Status)
}

func TestASmallFloodIsRationedByNetworkUntilTheReserveIsGone(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers, within(budget.Budget{Enquiries: 25}))
	lagoon := kit.Hotel("Lagoon")
	taken := func(n int, address string) (count int) {
		for i := range n {
			if kit.Submit(lagoon, testkit.Submission(), "X-Forwarded-For", fmt.Sprintf(address, i+1)).Status == http.StatusCreated {
				count++
			}
		}
		return count
	}

	assert.Equal(t, 26+10, taken(40, "192.0.2.%d"), "the budget, the one that passes it, and one network's ration")
	assert.Equal(t, 10, taken(12, "2001:db8:0:%x::1"))
	assert.Equal(t, 4, taken(6, "10.0.%d.1"), "other networks have the rest")
	kit.Advance(time.Hour)
	assert.Equal(t, 1, taken(2, "10.1.%d.1"))
}

func TestAServerThatSawNoneOfTheFloodKeepsToTheBudget(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers, twoHeavy)
	lagoon := kit.Hotel("Lagoon")
	for range 2 {
		kit.Enquire(lagoon, heavy())
		kit.Dispatch()
	}
	kit.Stop()

	restarted := kit.Another(testkit.NoWorkers, twoHeavy)
	restarted.Eventually("it has read the count", func() bool {
		const size = 60_000
		meter := restarted.App.Intake.Meter()
		if meter.Take(lagoon.ID, size, kit.Now()) == budget.TooHeavy {
			return true
		}
		meter.GiveBack(lagoon.ID, size)
		return false
	})
	assert.Equal(t, "rate_limited", restarted.Submit(lagoon, heavy()).Code)

	raised := kit.Another(testkit.NoWorkers, within(budget.Budget{Bytes: 1 << 20}))
	require.NoError(t, raised.App.Floods.Share(t.Context()))
	raised.Enquire(lagoon, heavy())
}

func TestForwardedMailIsDigestedButNeverShutsGuestsOut(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers, testkit.Inbound, within(budget.Budget{Enquiries: 3}))
	lagoon := kit.Hotel("Lagoon")
	address, err := kit.App.Conversations.ForwardingAddress(t.Context(), testkit.Scope(lagoon))
	require.NoError(t, err)
	for range 8 {
		require.True(t, kit.Deliver(address, testkit.Email{From: "ada@guest.example", Subject: "May", Text: "Is a room free?"}.Raw()))
	}
	kit.Dispatch()
	require.NoError(t, kit.App.Floods.Share(t.Context()))

	assert.Equal(t, 5, kit.Count("alerts WHERE digest"))
	kit.Enquire(lagoon)
}

func TestStaffAndTheOwnerSeeAFloodUntilItIsOver(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers, twoHeavy)
	lagoon, other := kit.Hotel("Lagoon"), kit.Hotel("Other")
	staff, owner, neighbour := kit.Staff(), kit.Owner(lagoon), kit.Owner(other)
	const told, used = "far more than usual", "2 of 1,000 enquiries"
	kit.Enquire(lagoon, heavy())
	kit.Dispatch()
	assert.NotContains(t, staff.Get("/staff/health").Text(), "Flooded hotels")
	last := kit.Enquire(lagoon, heavy())
	kit.Dispatch()

	assert.Contains(t, staff.Get("/staff/health").Text(), used)
	assert.Contains(t, staff.Get("/staff/hotels/lagoon").Text(), used)
	assert.Contains(t, owner.Get("/hotels/lagoon/enquiries").Text(), told)
	assert.Contains(t, owner.Get("/hotels/lagoon/enquiries/"+last.ID.String()).Text(), "In a summary")
	assert.NotContains(t, neighbour.Get("/hotels/other/enquiries").Text(), told)

	kit.Advance(5 * time.Hour)
	assert.NotContains(t, owner.Get("/hotels/lagoon/enquiries").Text(), told)
	kit.Enquire(lagoon)
	kit.Dispatch()
	assert.Equal(t, 1, kit.Count("alerts WHERE digest"), "the next guest has an email of her own")
}
