package dashboard

import (
	"context"
	"io"

	"github.com/a-h/templ"

	"github.com/hotelierkit/enquiries/views/layout"
	"github.com/hotelierkit/enquiries/views/ui"
)

// AddView is what a fresh add page starts with.
type AddView struct {
	// Key makes two taps on Save one enquiry where no script runs.
	Key string
	// Language is the hotel's, and so the guest's most likely one.
	Language string
}

// AddOffline is [Add] for a browser to keep. It has no flash message and no
// banners, which go stale and could name a guest, and no key, which would be used twice.
func AddOffline(form ui.Form, view AddView) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		shell := layout.From(ctx)
		shell.Messages, view.Key = nil, ""
		return Add(form, view).Render(layout.WithShell(ctx, shell), w)
	})
}
