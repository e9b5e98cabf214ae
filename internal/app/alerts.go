package app

import (
	"context"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/spam"
	"github.com/hotelierkit/enquiries/internal/web/bounce"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
)

type alertParts struct {
	Alerts *alert.Service
	Spam   *spam.Service
}

func (a *App) wireAlerts() {
	const mailConns, mailWaiting = 4, 256
	config := a.Config
	lane := a.DB.Lane(mailConns, mailWaiting)
	a.onClose(func() { _ = lane.Close() })
	a.Spam = spam.NewService(a.DB)
	a.Alerts = alert.NewService(alert.Config{
		DB: a.DB, Lane: lane, Queue: a.Jobs, Mail: config.Mail, BaseURL: config.BaseURL, Now: config.Now, Log: config.Log,
	})

	a.Dispatcher.Screen = a.Spam.Screen
	a.Dispatcher.Announce = append(a.Dispatcher.Announce, a.Alerts.FanOut)
	a.observers = append(a.observers, a.Alerts.Observe)
	a.background = append(a.background, func(ctx context.Context) error {
		if config.Mail == nil {
			config.Log.WarnContext(ctx, "no mail server is set, so alerts will wait; start with --smtp-url to send them")
		}
		return a.Alerts.HurryReplays(ctx)
	})

	alerts := dashboard.Alerts{Alerts: a.Alerts, Hotels: a.Hotels}
	held := dashboard.Spam{Enquiries: a.Enquiries}
	alerts.Mount(a.Routes)
	held.Mount(a.Routes)
	dashboard.AlertSettings{Alerts: a.Alerts, Hotels: a.Hotels, Spam: a.Spam}.Mount(a.Routes)
	bounce.Handler{Alerts: a.Alerts, Secret: config.BounceSecret}.Mount(a.Routes)
	a.panels.Above = append(a.panels.Above, held.HeldPanel)
	a.panels.Aside = append(a.panels.Aside, alerts.Panel, held.MarkPanel)
}
