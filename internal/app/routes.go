package app

import (
	"github.com/hotelierkit/enquiries/internal/overview"
	"github.com/hotelierkit/enquiries/internal/web"
	"github.com/hotelierkit/enquiries/internal/web/bounce"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	"github.com/hotelierkit/enquiries/internal/web/guest"
	"github.com/hotelierkit/enquiries/internal/web/inboundapi"
	"github.com/hotelierkit/enquiries/internal/web/intake"
	"github.com/hotelierkit/enquiries/internal/web/pms"
	"github.com/hotelierkit/enquiries/internal/web/restapi"
	"github.com/hotelierkit/enquiries/internal/web/signin"
	"github.com/hotelierkit/enquiries/internal/web/staff"
	"github.com/hotelierkit/enquiries/internal/web/standbyapi"
)

type handler interface{ Mount(*edge.Routes) }

func (a *App) mountRoutes() {
	c := a.Config
	a.Routes = edge.NewRoutes(edge.Config{BaseURL: c.BaseURL, TrustedProxies: c.TrustedProxies, Log: c.Log})
	a.Routes.UseAccounts(a.Accounts, a.Hotels)
	a.Routes.UsePresses(a.Presses)
	for _, audience := range [][]handler{a.publicHandlers(), a.dashboardHandlers(), a.staffHandlers()} {
		for _, h := range audience {
			h.Mount(a.Routes)
		}
	}
	dashboard.MountHomeScreen(a.Routes)
	web.Mount(a.Routes, a.committer.Ready)
	a.handler = web.Handler(a.Routes)
}

func (a *App) publicHandlers() []handler {
	c := a.Config
	forms := guest.New(guest.Config{Hotels: a.Hotels, Servers: c.servers, NoteSeen: a.Hotels.NoteFormSeen, Now: c.Now, Log: c.Log})
	a.onClose(forms.Close)
	return []handler{
		forms,
		guest.Offers{Offers: a.Offers},
		intake.New(a.Intake, a.Hotels, a.spool, a.observers, c.Now),
		standbyapi.Handler{DB: a.DB, Intake: a.Intake, Spool: a.spool, Servers: c.servers(), Secret: c.StandbySecret, Now: c.Now},
		signin.Handler{Accounts: a.Accounts},
		signin.Push{Pushes: a.Pushes},
		bounce.Handler{Inbound: a.Inbound, Secret: c.BounceSecret},
		inboundapi.New(a.Inbound, c.InboundSecret),
		restapi.Handler{Keys: a.Keys, Feed: a.Feed, Enquiries: a.Enquiries, Conversations: a.Conversations, Offers: a.Offers},
		pms.Handler{Keys: a.Keys, AlpineBits: a.AlpineBits},
	}
}

func (a *App) dashboardHandlers() []handler {
	c := a.Config
	alerts := dashboard.Alerts{Alerts: a.Alerts}
	spam := dashboard.Spam{Enquiries: a.Enquiries}
	duplicates := dashboard.Duplicates{Duplicates: a.Duplicates}
	files := dashboard.Files{Enquiries: a.Enquiries, Conversations: a.Conversations, Hotels: a.Hotels, Quota: c.fileQuota()}
	privacy := dashboard.Privacy{Privacy: a.Privacy, Exports: a.Exports, Files: files, Now: c.Now}
	offers := dashboard.Offers{Offers: a.Offers, Spool: a.spool}
	return []handler{
		alerts, privacy, files, offers,
		dashboard.Inbox{Inbox: a.Inbox, Floods: a.Floods, Hotels: a.Hotels, Enquiries: a.Enquiries, Accounts: a.Accounts},
		dashboard.Enquiry{
			Enquiries: a.Enquiries, Hotels: a.Hotels, Accounts: a.Accounts, Inbox: a.Inbox, Replies: a.Replies,
			Conversations: a.Conversations, Spool: a.spool, BaseURL: c.BaseURL, Now: c.Now,
			Panels: dashboard.Panels{
				Above: []dashboard.Panel{spam.HeldPanel, duplicates.Questions, offers.AcceptedPanel},
				Below: []dashboard.Panel{offers.Panel},
				Aside: []dashboard.Panel{duplicates.SameGuest, alerts.Panel, spam.MarkPanel, privacy.Panel},
				Buttons: map[string]dashboard.Button{
					"/same": duplicates.Link, "/different": duplicates.Separate, "/ask-again": duplicates.AskAgain,
					"/unlink": duplicates.Unlink, "/main": duplicates.ChooseMain,
					"/spam": spam.Hold, "/not-spam": spam.Release, "/resend": alerts.Resend,
					"/nudge": offers.Nudge, "/confirm": offers.Confirm, "/withdraw": offers.Withdraw,
				},
			},
		},
		dashboard.Add{Hotels: a.Hotels, Enquiries: a.Enquiries, Duplicates: a.Duplicates},
		dashboard.Edit{Enquiries: a.Enquiries, Duplicates: a.Duplicates},
		dashboard.Overview{Overview: &overview.Service{DB: a.DB, Log: c.Log, Now: c.Now}},
		dashboard.Figures{Insights: a.Insights},
		dashboard.Export{Exports: a.Exports, Hotels: a.Hotels, Now: c.Now},
		dashboard.Settings{Hotels: a.Hotels},
		dashboard.Install{Hotels: a.Hotels, Enquiries: a.Enquiries, Refusals: a.Refusals, Servers: c.servers(), Now: c.Now},
		dashboard.Form{Hotels: a.Hotels, Now: c.Now},
		dashboard.Replies{Replies: a.Replies, Hotels: a.Hotels},
		dashboard.AlertSettings{Alerts: a.Alerts, Hotels: a.Hotels, Spam: a.Spam},
		dashboard.Forwarding{Conversations: a.Conversations, Enquiries: a.Enquiries, Hotels: a.Hotels},
		dashboard.Team{Accounts: a.Accounts, Hotels: a.Hotels},
		dashboard.Integrations{Keys: a.Keys, Webhooks: a.Webhooks, AlpineBits: a.AlpineBits, BaseURL: c.BaseURL},
		dashboard.Webhook{Webhooks: a.Webhooks, Hotels: a.Hotels},
		dashboard.Audit{Log: a.Audit},
	}
}

func (a *App) staffHandlers() []handler {
	return []handler{
		staff.Hotels{
			Hotels: a.Hotels, Onboarding: a.Onboarding, Accounts: a.Accounts, Alerts: a.Alerts, Refusals: a.Refusals,
			Floods: a.Floods, Log: a.Audit, Servers: a.Config.servers(),
		},
		staff.Lifecycle{Hotels: a.Hotels, Accounts: a.Accounts, Exports: a.Exports, Now: a.Config.Now},
		staff.Import{Onboarding: a.Onboarding, Accounts: a.Accounts},
		staff.Support{Support: a.Support},
		staff.Team{Accounts: a.Accounts},
		staff.Audit{Log: a.Audit},
	}
}
