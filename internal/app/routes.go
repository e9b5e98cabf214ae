package app

import (
	"github.com/hotelierkit/enquiries/internal/onboarding"
	"github.com/hotelierkit/enquiries/internal/web"
	"github.com/hotelierkit/enquiries/internal/web/bounce"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	"github.com/hotelierkit/enquiries/internal/web/guest"
	"github.com/hotelierkit/enquiries/internal/web/intake"
	"github.com/hotelierkit/enquiries/internal/web/pms"
	"github.com/hotelierkit/enquiries/internal/web/restapi"
	"github.com/hotelierkit/enquiries/internal/web/signin"
	"github.com/hotelierkit/enquiries/internal/web/staff"
)

type handler interface{ Mount(*edge.Routes) }

func (a *App) mountRoutes() {
	c := a.Config
	a.Routes = edge.NewRoutes(edge.Config{BaseURL: c.BaseURL, TrustedProxies: c.TrustedProxies, Log: c.Log})
	a.Routes.UseAccounts(a.Accounts, a.Hotels)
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
	forms := guest.New(a.Hotels, c.Now, c.Log)
	a.onClose(forms.Close)
	return []handler{
		forms,
		intake.New(a.Intake, a.Hotels, a.observers, c.Now),
		signin.Handler{Accounts: a.Accounts},
		bounce.Handler{Alerts: a.Alerts, Secret: c.BounceSecret},
		restapi.Handler{Keys: a.Keys, Feed: a.Feed},
		pms.Handler{Keys: a.Keys, AlpineBits: a.AlpineBits},
	}
}

func (a *App) dashboardHandlers() []handler {
	c := a.Config
	alerts := dashboard.Alerts{Alerts: a.Alerts, Hotels: a.Hotels}
	spam := dashboard.Spam{Enquiries: a.Enquiries}
	duplicates := dashboard.Duplicates{Duplicates: a.Duplicates}
	privacy := dashboard.Privacy{Privacy: a.Privacy, Exports: a.Exports, Now: c.Now}
	return []handler{
		alerts, spam, duplicates, privacy,
		dashboard.Inbox{Inbox: a.Inbox, Enquiries: a.Enquiries, Accounts: a.Accounts},
		dashboard.Enquiry{
			Enquiries: a.Enquiries, Hotels: a.Hotels, Accounts: a.Accounts, Inbox: a.Inbox, Replies: a.Replies,
			Panels: dashboard.Panels{
				Above: []dashboard.Panel{spam.HeldPanel, duplicates.Questions},
				Aside: []dashboard.Panel{duplicates.SameGuest, alerts.Panel, spam.MarkPanel, privacy.Panel},
			},
		},
		dashboard.Add{Hotels: a.Hotels, Enquiries: a.Enquiries, Duplicates: a.Duplicates},
		dashboard.Figures{Insights: a.Insights},
		dashboard.Export{Exports: a.Exports, Now: c.Now},
		dashboard.Settings{Hotels: a.Hotels, BaseURL: c.BaseURL},
		dashboard.Form{Hotels: a.Hotels, Now: c.Now},
		dashboard.Replies{Replies: a.Replies},
		dashboard.AlertSettings{Alerts: a.Alerts, Hotels: a.Hotels, Spam: a.Spam},
		dashboard.Team{Accounts: a.Accounts},
		dashboard.Integrations{Keys: a.Keys, Webhooks: a.Webhooks, AlpineBits: a.AlpineBits, BaseURL: c.BaseURL},
		dashboard.Webhook{Webhooks: a.Webhooks},
		dashboard.Audit{Log: a.Audit},
	}
}

func (a *App) staffHandlers() []handler {
	return []handler{
		staff.Hotels{
			Hotels: a.Hotels, Onboarding: a.Onboarding, Accounts: a.Accounts, Alerts: a.Alerts, Refusals: a.Refusals,
			Log: a.Audit, BaseURL: a.Config.BaseURL,
		},
		staff.Lifecycle{Hotels: a.Hotels, Accounts: a.Accounts, Exports: a.Exports, Now: a.Config.Now},
		staff.Import{Onboarding: a.Onboarding, Accounts: a.Accounts},
		staff.Support{Onboarding: a.Onboarding, Support: onboarding.Support{DB: a.DB, Inbox: a.Inbox, Refusals: a.Refusals}},
		staff.Team{Accounts: a.Accounts},
		staff.Audit{Log: a.Audit},
	}
}
