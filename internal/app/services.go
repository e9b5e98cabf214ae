package app

import (
	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/acknowledgement"
	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/alpinebits"
	"github.com/hotelierkit/enquiries/internal/apikey"
	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/duplicate"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/export"
	"github.com/hotelierkit/enquiries/internal/feed"
	"github.com/hotelierkit/enquiries/internal/flood"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/inbound"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/insight"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/offer"
	"github.com/hotelierkit/enquiries/internal/onboarding"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/press"
	"github.com/hotelierkit/enquiries/internal/privacy"
	"github.com/hotelierkit/enquiries/internal/push"
	"github.com/hotelierkit/enquiries/internal/refusal"
	"github.com/hotelierkit/enquiries/internal/reminder"
	"github.com/hotelierkit/enquiries/internal/reply"
	"github.com/hotelierkit/enquiries/internal/spam"
	"github.com/hotelierkit/enquiries/internal/support"
	"github.com/hotelierkit/enquiries/internal/webhook"
)

// Services are the capabilities, in the order in which they may depend on one another.
type Services struct {
	Presses          *press.Service
	Audit            *audit.Log
	Hotels           *hotel.Service
	Accounts         *account.Service
	Keys             *apikey.Service
	Intake           *enquiry.Intake
	Floods           *flood.Service
	Enquiries        *enquiry.Service
	Replies          *reply.Service
	Conversations    *conversation.Service
	Offers           *offer.Service
	Alerts           *alert.Service
	Inbound          *inbound.Service
	Acknowledgements *acknowledgement.Service
	Reminders        *reminder.Service
	Spam             *spam.Service
	Duplicates       *duplicate.Service
	Feed             *feed.Service
	Webhooks         *webhook.Service
	Pushes           *push.Service
	Inbox            *inbox.Service
	Exports          *export.Service
	Insights         *insight.Service
	Privacy          *privacy.Service
	Onboarding       *onboarding.Service
	Refusals         *refusal.Log
	Support          *support.Service
	AlpineBits       *alpinebits.Service
}

func (a *App) buildServices() {
	c, db, now, domain := a.Config, a.DB, a.Config.Now, conversation.Domain(a.Config.InboundDomain)
	// Workers that send mail have a pool of their own, so that a backlog cannot crowd out pages.
	lookups, mailing := a.lane(), a.lane()
	letters := letter.NewSender(c.Mail, a.Jobs, c.BaseURL, c.Log)

	a.Presses = press.NewService(db, now)
	a.Audit = audit.NewLog(db)
	a.Hotels = hotel.NewService(db, lookups, now)
	a.Intake = enquiry.NewIntake(a.Hotels, lookups, a.committer, c.limits(), now)
	a.Floods = flood.NewService(db, a.Intake.Meter(), c.Log, now)
	a.Enquiries = enquiry.NewService(db, a.Dispatcher.Wake, now)
	a.Accounts = account.NewService(account.Config{
		DB: db, Jobs: a.Jobs, Letters: letters, BaseURL: c.BaseURL, Now: now, Unassign: a.Enquiries.UnassignAll,
		Reference: enquiry.LoadReference, OnTransfer: []account.Cutoff{apikey.RevokeAll, webhook.SwitchAllOff},
	})
	a.Keys = apikey.NewService(db, now)
	a.Replies = reply.NewService(db)
	a.Conversations = conversation.NewService(conversation.Config{
		DB: db, Lane: mailing, Enquiries: a.Enquiries, Files: a.files, Queue: a.Jobs, Letters: letters, Domain: domain, BaseURL: c.BaseURL, Now: now,
	})
	a.Offers = offer.NewService(offer.Config{DB: db, Enquiries: a.Enquiries, Conversations: a.Conversations, BaseURL: c.BaseURL, Now: now})
	a.Alerts = alert.NewService(alert.Config{DB: db, Lane: mailing, Queue: a.Jobs, Letters: letters, Inbound: domain, BaseURL: c.BaseURL, Log: c.Log})
	a.Inbound = &inbound.Service{
		DB: db, Enquiries: a.Enquiries, Files: a.files, Spool: a.spool, Conversations: a.Conversations, Alerts: a.Alerts, Now: now,
	}
	a.Acknowledgements = acknowledgement.NewService(mailing, a.Jobs, letters, domain)
	a.Reminders = reminder.NewService(db, a.Jobs, letters, c.BaseURL, now)
	a.Spam = spam.NewService(db)
	a.Duplicates = duplicate.NewService(db, a.Enquiries, now)
	a.Feed = feed.NewService(db, a.Enquiries)
	a.Webhooks = webhook.NewService(db, a.Jobs, webhook.Config{BaseURL: c.BaseURL, AllowPrivate: c.AllowPrivateWebhooks, Now: now})
	a.onClose(a.Webhooks.Close)
	a.Pushes = push.NewService(db, a.Jobs, push.Config{BaseURL: c.BaseURL, AllowPrivate: c.AllowPrivateWebhooks, Log: c.Log, Now: now})
	a.onClose(a.Pushes.Close)
	a.Inbox = inbox.NewService(db, now)
	a.Exports = export.NewService(db, a.Inbox, a.Enquiries)
	a.Insights = insight.NewService(db, now)
	a.Privacy = privacy.NewService(db, now)
	a.Onboarding = onboarding.NewService(db, a.Accounts, now)
	a.Refusals = refusal.NewLog(db, c.Log, now)
	a.Support = &support.Service{
		DB: db, Alerts: a.Alerts, Floods: a.Floods, Inbox: a.Inbox, Refusals: a.Refusals, Onboarding: a.Onboarding, HasStandby: c.StandbySecret != "", Now: now,
	}
	a.AlpineBits = alpinebits.NewService(db)
}

// lane returns a small pool for one kind of work, which closes with the app.
func (a *App) lane() *postgres.DB {
	const conns, waiting = 4, 256
	lane := a.DB.Lane(conns, waiting)
	a.onClose(func() { _ = lane.Close() })
	return lane
}
