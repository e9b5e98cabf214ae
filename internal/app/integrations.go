package app

import (
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/alpinebits"
	"github.com/hotelierkit/enquiries/internal/apikey"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/feed"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
	"github.com/hotelierkit/enquiries/internal/web/pms"
	"github.com/hotelierkit/enquiries/internal/web/restapi"
	"github.com/hotelierkit/enquiries/internal/webhook"
)

type integrationParts struct {
	Keys       *apikey.Service
	Feed       *feed.Service
	Webhooks   *webhook.Service
	AlpineBits *alpinebits.Service
}

func (a *App) wireIntegrations() {
	config := a.Config
	a.Keys = apikey.NewService(a.DB, config.Now)
	a.Feed = feed.NewService(a.DB, a.Enquiries)
	a.AlpineBits = alpinebits.NewService(a.DB)
	a.Webhooks = webhook.NewService(a.DB, a.Jobs, webhook.Config{
		BaseURL: config.BaseURL, AllowPrivate: config.AllowPrivateWebhooks, Now: config.Now,
	})
	a.onClose(a.Webhooks.Close)

	a.Dispatcher.Announce = append(a.Dispatcher.Announce, func(tx *gorm.DB, batch []enquiry.Enquiry) error {
		return a.publish(tx, webhook.Received, batch)
	})
	a.Enquiries.Watch(func(tx *gorm.DB, _ tenant.Scope, changed []enquiry.Enquiry) error {
		return a.publish(tx, webhook.Updated, changed)
	})
	a.Alerts.OnMissed(func(tx *gorm.DB, missed []enquiry.Enquiry) error {
		return a.Webhooks.Announce(tx, webhook.AlertMissed, missed)
	})

	restapi.Handler{Keys: a.Keys, Feed: a.Feed}.Mount(a.Routes)
	pms.Handler{Keys: a.Keys, AlpineBits: a.AlpineBits}.Mount(a.Routes)
	dashboard.Integrations{Keys: a.Keys, Webhooks: a.Webhooks, AlpineBits: a.AlpineBits, BaseURL: config.BaseURL}.Mount(a.Routes)
	dashboard.Webhook{Webhooks: a.Webhooks}.Mount(a.Routes)
}

// publish tells both the programs that listen and those that poll.
func (a *App) publish(tx *gorm.DB, event webhook.Event, batch []enquiry.Enquiry) error {
	if err := a.Webhooks.Announce(tx, event, batch); err != nil {
		return err
	}
	return feed.Stamp(tx, batch)
}
