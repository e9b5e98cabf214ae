package enquiry

import (
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/plain"
)

const (
	// MaxAbridged is the bytes of an enquiry's answers that are screened, indexed and mailed.
	MaxAbridged = 20_000
	// maxAbridgedLabel is in characters. A field with no label goes by its name, which can be of any length.
	// Labels are cut to it only when together they have over [MaxAbridged] bytes, which a hotel's own wording never needs.
	maxAbridgedLabel = 200
	// valueOverhead makes many tiny values weigh what it takes to part them.
	valueOverhead = 3
)

// TextBytes is the size of the text that its sender made us store. Files are not in it.
func (e *Enquiry) TextBytes() int {
	size := len(e.Name) + len(e.Email) + len(e.Phone) + len(e.Message) + len(e.Origin) + len(e.Page) + bytesOf(e.FilesLeftOut)
	for i := range e.Answers {
		a := &e.Answers[i]
		size += len(a.Name) + len(a.Label) + bytesOf(a.Values) + bytesOf(a.Posted)
	}
	for _, p := range e.Placements {
		size += len(p.Name) + len(p.Label)
	}
	for _, value := range e.StoredCampaign {
		size += len(value)
	}
	return size
}

func bytesOf(values []string) (size int) {
	for _, value := range values {
		size += len(value) + valueOverhead
	}
	return size
}

// Abridge returns the answers with at most [MaxAbridged] bytes of values, and whether that left anything out.
// Only the longest are shortened, so padding one field hides no other. What it was given stays as it is.
func Abridge(answers []Answer) (abridged []Answer, shortened bool) {
	abridged = slices.Clone(answers)
	share, padded := fairShare(answers), labelBytes(answers) > MaxAbridged
	for i, a := range answers {
		abridged[i].Name = plain.Shorten(a.Name, maxAbridgedLabel)
		if padded {
			abridged[i].Label = plain.Shorten(a.Label, maxAbridgedLabel)
		}
		abridged[i].Values, abridged[i].Posted = valuesWithin(a.Values, share), valuesWithin(a.Posted, share)
		shortened = shortened || bytesOf(a.Values) > share || abridged[i].Label != a.Label
	}
	return abridged, shortened
}

func labelBytes(answers []Answer) (size int) {
	for _, a := range answers {
		size += len(a.Label)
	}
	return size
}

// fairShare is the most that each answer may keep, if all are to fit.
func fairShare(answers []Answer) int {
	sizes := make([]int, len(answers))
	for i, a := range answers {
		sizes[i] = bytesOf(a.Values)
	}
	slices.Sort(sizes)
	room := MaxAbridged
	for i, size := range sizes {
		if share := room / (len(sizes) - i); size > share {
			return share
		}
		room -= size
	}
	return MaxAbridged
}

func valuesWithin(values []string, room int) []string {
	if bytesOf(values) <= room {
		return values
	}
	const more = "…"
	room -= len(more) + valueOverhead
	whole := 0
	for ; len(values[whole])+valueOverhead <= room; whole++ {
		room -= len(values[whole]) + valueOverhead
	}
	last := values[whole]
	return append(values[:whole:whole], strings.ToValidUTF8(last[:max(0, min(room, len(last)))], "")+more)
}
