package plain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hotelierkit/enquiries/internal/plain"
)

func TestTextIsMadeStorableAndOtherwiseLeftAlone(t *testing.T) {
	t.Parallel()
	const typed = " two\x00 rooms\xff\r\n\tfor\rus\x1b "
	assert.Equal(t, " two rooms\uFFFD\n\tfor\nus ", plain.Text(typed))
	assert.Equal(t, "two rooms\uFFFD for us", plain.Line(typed))
}

func TestShortenCountsCharacters(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "Işık", plain.Shorten("Işık", 4))
	assert.Equal(t, "Iş…", plain.Shorten("Işık", 3))
}
