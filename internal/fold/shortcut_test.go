package fold

import (
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestTheShortcutsOfTextChangeNothing(t *testing.T) {
	t.Parallel()
	runes := rapid.OneOf(rapid.Int32Range(0, 0x7f), rapid.Int32Range(0x80, 0x7ff), rapid.RuneFrom(nil, unicode.Mn, unicode.Mc), rapid.Rune())
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(runes, 0, 200, -1).Draw(t, "text")
		require.Equal(t, decompose(text), Text(text))
	})
}
