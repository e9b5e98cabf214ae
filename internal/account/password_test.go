package account

import (
	"context"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/fault"
)

func TestHashesAreSaltedAndNameTheirCost(t *testing.T) {
	t.Parallel()
	h := newHasher()
	first, err := h.hash(t.Context(), "password")
	require.NoError(t, err)
	second, err := h.hash(t.Context(), "password")
	require.NoError(t, err)
	require.NotEqual(t, first, second)
	require.Contains(t, first, "$argon2id$v=19$m=12288,t=3,p=1$")

	// A test vector of argon2's reference implementation, at another cost than ours.
	const reference = "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4"
	for hash, want := range map[string]bool{first: true, reference: true, "": false, "$argon2id$v=19$m=8,t=0,p=0$$": false} {
		right, err := h.matches(t.Context(), hash, "password")
		require.NoError(t, err)
		require.Equal(t, want, right, hash)
	}
}

func TestHashingWaitsForAFreeSlot(t *testing.T) {
	t.Parallel()
	h := newHasher()
	for range hashesAtOnce {
		h.slots <- struct{}{}
	}
	gaveUp, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := h.hash(gaveUp, "password")
	require.True(t, fault.Is(err, fault.Unavailable))
}

func FuzzParseHash(f *testing.F) {
	f.Add("$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65")
	f.Add("$$$m=1,t=0,p=0$$")
	f.Fuzz(func(t *testing.T, hash string) {
		c, _, _ := parseHash(hash)
		require.Positive(t, c.passes, "argon2 panics on none")
		require.Positive(t, c.lanes, "argon2 panics on none")
	})
}

func TestCodesAllowForOneStepOfDriftAndWorkOnce(t *testing.T) {
	t.Parallel()
	// The secret, time and code of RFC 6238's second SHA-1 vector, at six digits.
	user, at, code := User{TOTPSecret: "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"}, time.Unix(1111111109, 0), cleanCode("081 804")
	for drift, want := range map[int]bool{-60: false, -30: true, 0: true, 30: true, 60: false} {
		_, right := matchTOTP(user, code, at.Add(time.Duration(drift)*time.Second))
		require.Equal(t, want, right, drift)
	}
	user.TOTPLastStep, _ = matchTOTP(user, code, at)
	_, right := matchTOTP(user, code, at)
	require.False(t, right)
}

func TestOneSubscribersAddressesShareALimit(t *testing.T) {
	t.Parallel()
	network := func(address string) string { return Client{Address: netip.MustParseAddr(address)}.network() }
	require.Equal(t, network("2001:db8:0:1::1"), network("2001:db8:0:1:ffff::2"))
	require.NotEqual(t, network("2001:db8:0:1::1"), network("2001:db8:0:2::1"))
	require.Equal(t, network("192.0.2.1"), network("::ffff:192.0.2.1"))
	require.NotEqual(t, network("192.0.2.1"), network("192.0.2.2"))
}
