package fold_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hotelierkit/enquiries/internal/fold"
)

func TestTextIsWhatSomeoneWouldType(t *testing.T) {
	t.Parallel()
	for written, typed := range map[string]string{
		"Işık İSTANBUL": "isik istanbul", "Søren Łukasz Đorđe": "soren lukasz dorde", "Strauß Æsa": "strauss aesa",
		"Zoe\u0308 ZOË": "zoe zoe", "Ёлка": "елка", "ΟΔΟΣ οδός": "οδοσ οδοσ", "أَحْمـد": "احمد", "٠٩ ۱۲ ７": "09 12 7",
	} {
		assert.Equal(t, typed, fold.Text(written))
	}
	assert.Equal(t, []string{"o", "brien", "smith", "2"}, fold.Words(" O’Brien-Smith (2) 😀"))
}
