package flood_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func within(b budget.Budget) testkit.Option {
	return func(c *app.Config) {
		c.Budget, c.TrustedProxies = b, []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	}
}

// twoHeavy is a budget that the second heavy enquiry passes.
var twoHeavy = within(budget.Budget{Enquiries: 1000, Bytes: 100_000})

func heavy() testkit.Fields {
	return testkit.Submission(testkit.Fields{"wishes": strings.Repeat("view ", 12_000)})
}
