package mailer

import (
	"bufio"
	"net/textproto"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestDotsAreDoubledAsTheStandardLibraryDoesIt(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var got, want strings.Builder
		ours, theirs := newDotWriter(&got), textproto.NewWriter(bufio.NewWriter(&want))
		for range 2 {
			content := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{".", "\r\n", "a"}), 1, 30).Draw(t, "content"), "")
			cut := rapid.IntRange(0, len(content)).Draw(t, "cut")
			standard := theirs.DotWriter()
			for _, piece := range []string{content[:cut], content[cut:]} {
				_, _ = ours.Write([]byte(piece))
				_, _ = standard.Write([]byte(piece))
			}
			require.NoError(t, ours.Close())
			require.NoError(t, standard.Close())
		}
		require.Equal(t, want.String(), got.String())
	})
}
