package app

import (
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/alpinebits"
	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/dispatch"
	"github.com/hotelierkit/enquiries/internal/duplicate"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/feed"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/metrics"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/webhook"
)

// linkServices says what follows from what, where the imports run the other way.
func (a *App) linkServices() {
	a.Dispatcher.Screen = a.Spam.Screen
	a.Dispatcher.Index = []dispatch.Step{inbox.Index, duplicate.Index, a.Floods.Count}
	a.Dispatcher.Announce = []dispatch.Step{a.Alerts.FanOut, a.Acknowledgements.Enqueue, a.publisher(webhook.Received), a.Pushes.AnnounceEnquiries}

	a.Enquiries.FindStays = duplicate.FindStays
	a.Enquiries.WatchNotes(func(tx postgres.HotelTx, noted []enquiry.Enquiry) error { return inbox.Index(tx, noted) })
	a.Enquiries.WatchCorrections(func(tx postgres.HotelTx, corrected []enquiry.Enquiry) error { return inbox.Index(tx, corrected) })
	a.Enquiries.WatchCorrections(duplicate.Reindex)
	a.Enquiries.WatchCorrections(alpinebits.OfferAgain)
	publishUpdate := a.publisher(webhook.Updated)
	a.Enquiries.Watch(func(tx postgres.HotelTx, changed []enquiry.Enquiry) error {
		return publishUpdate(tx, changed)
	})
	a.Conversations.Stored = []conversation.Hook{func(tx postgres.HotelTx, e enquiry.Enquiry, _ conversation.Message) error {
		return inbox.Index(tx, []enquiry.Enquiry{e})
	}}
	a.Conversations.Sent = a.Offers.AfterMessage
	a.Conversations.Announce = []conversation.Hook{a.Webhooks.AnnounceMessage}
	a.Conversations.Alert = []conversation.Hook{a.Alerts.FanOutMessage, a.Pushes.AnnounceMessage}
	a.Alerts.OnMissed(func(tx postgres.UnscopedTx, missed []enquiry.Enquiry) error {
		return a.Webhooks.Announce(tx, webhook.AlertMissed, missed)
	})
	a.Alerts.OnMissed(a.Pushes.AnnounceMissed)

	a.observers = []enquiry.Observer{a.Alerts.Observe, a.Refusals.Observe}
	a.background = []func(context.Context) error{a.Alerts.HurryReplays, a.Refusals.Run, a.Floods.Run}
	if address := a.Config.MetricsListen; address != "" {
		m := metrics.New(a.DB, a.Floods, a.Config.Log)
		if a.Config.StandbySecret != "" {
			m.WatchStandby(a.DB)
		}
		a.observers = append(a.observers, m.Observe)
		a.background = append(a.background, func(ctx context.Context) error { return m.Serve(ctx, address) })
	}

	a.Jobs.Every(hotel.PurgeEvery, "purge_hotels", a.Hotels.Purge)
	a.Jobs.Every(10*time.Minute, "unite_stays", a.Duplicates.UniteEarlierStays)
	a.Jobs.Every(5*time.Minute, "renew_search_terms", a.Inbox.RenewTerms)
	a.Jobs.Every(time.Hour, "retention_sweep", a.Privacy.Sweep)
	a.Jobs.Every(time.Hour, "photo_sweep", a.Offers.SweepPhotos)
	a.Jobs.Every(time.Hour, "press_sweep", a.Presses.Sweep)
	a.Jobs.Every(time.Hour, "refusal_sweep", a.Refusals.Sweep)
}

// publisher tells both the programs that listen and those that poll.
func (a *App) publisher(event webhook.Event) dispatch.Step {
	return func(tx postgres.Tx, batch []enquiry.Enquiry) error {
		if err := a.Webhooks.Announce(tx, event, batch); err != nil {
			return err
		}
		return feed.Stamp(tx, batch)
	}
}
