package app

import (
	"context"
	"slices"

	"github.com/hotelierkit/enquiries/internal/demo"
	"github.com/hotelierkit/enquiries/internal/feed"
	"github.com/hotelierkit/enquiries/internal/web/showroom"
)

// BecomeDemo seeds the database and adds the demo's pages. Call it before
// [App.Serve], on an app whose mail goes to mailbox.
func (a *App) BecomeDemo(ctx context.Context, mailbox *demo.Mailbox) error {
	pages := &showroom.Handler{Mailbox: mailbox}
	pages.Mount(a.Routes)
	a.handler = pages.Interrupt(a.handler)
	return demo.Seeder{
		DB: a.DB, Hotels: a.Hotels, Accounts: a.Accounts, Intake: a.Intake, Replies: a.Replies,
		Index: append(slices.Clip(a.Dispatcher.Index), feed.Stamp), Mailbox: mailbox, Now: a.Config.Now(),
	}.Seed(ctx)
}
