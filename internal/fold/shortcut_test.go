package fold

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestTheShortcutsChangeNothing(t *testing.T) {
	t.Parallel()
	runes := rapid.OneOf(rapid.Int32Range(0, 0x7f), rapid.Int32Range(0x80, 0x7ff), rapid.RuneFrom(nil, unicode.Mn, unicode.Mc), rapid.Rune())
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.OneOf(rapid.StringOf(runes), rapid.StringOfN(rapid.Int32Range(0, 0x7f), 8, 30, -1), rapid.StringMatching(`[@-\[ a-z]{9,20}[0-9٠-٩]`))
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		require.Equal(t, decompose(text), Text(text))
		require.Equal(t, !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }), IsASCII(text))
		require.Equal(t, strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return Digit(r)
			}
			return -1
		}, text), Digits(text))
	})
}
