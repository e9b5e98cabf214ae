package i18n

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAMessageWithoutPluralsReadsAsTheLibraryWouldWriteIt(t *testing.T) {
	t.Parallel()
	place := regexp.MustCompile(`\{\{\W*(\w+)`)
	for lang, c := range loaded() {
		require.NotEmpty(t, c.singular)
		for id, message := range c.singular {
			var pairs []any
			for i, found := range place.FindAllStringSubmatch(message, -1) {
				var value any = "<{{.Name}}> " + found[1]
				if i%2 == 1 || found[1] == "Count" {
					value = i
				}
				pairs = append(pairs, found[1], value)
			}
			require.Equal(t, c.localize(id, pairs), fill(message, pairs), "%s in %s", id, lang)
		}
	}
}
