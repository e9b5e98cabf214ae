package guest

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/hotelierkit/enquiries/internal/hotel"
)

const (
	sightingsAtOnce = 2
	sightingEvery   = time.Minute
	sightingTimeout = 5 * time.Second
	longestHost     = 260
)

// noteSighting records that another site has loaded the form. No guest waits for
// the write, and one that finds others under way is left to the next page view.
func (h *Handler) noteSighting(r *http.Request, seen hotel.Hotel) {
	site, err := url.Parse(r.Header.Get("Origin"))
	if err != nil || site.Host == "" || site.Host == r.Host || len(site.Host) > longestHost {
		return
	}
	if seen.FormSeenAt != nil && h.now().Sub(*seen.FormSeenAt) < sightingEvery {
		return
	}
	h.sightings.TryGo(func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), sightingTimeout)
		defer cancel()
		if err := h.hotels.NoteFormSeen(ctx, seen.ID, site.Host); err != nil {
			h.log.WarnContext(ctx, "could not note where a form was seen", "hotel", seen.Slug, "error", err)
		}
		return nil
	})
}

// Close waits for the sightings that are being written.
func (h *Handler) Close() { _ = h.sightings.Wait() }
