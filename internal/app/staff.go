package app

import (
	"time"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/onboarding"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
	"github.com/hotelierkit/enquiries/internal/web/staff"
)

type staffParts struct {
	Onboarding *onboarding.Service
	Refusals   *onboarding.Refusals
}

func (a *App) wireStaff() {
	a.Onboarding = onboarding.NewService(a.DB, a.Accounts, a.Alerts, a.Config.Now)
	a.Refusals = onboarding.NewRefusals(a.DB, a.Config.Log, a.Config.Now)
	a.observers = append(a.observers, a.Refusals.Observe)
	a.background = append(a.background, a.Refusals.Run)
	a.Jobs.Every(time.Hour, "refusal_sweep", a.Refusals.Sweep)

	log := audit.NewLog(a.DB)
	support := onboarding.Support{DB: a.DB, Inbox: a.Inbox, Refusals: a.Refusals}
	staff.Hotels{
		Hotels: a.Hotels, Onboarding: a.Onboarding, Accounts: a.Accounts, Alerts: a.Alerts, Refusals: a.Refusals,
		Log: log, BaseURL: a.Config.BaseURL,
	}.Mount(a.Routes)
	staff.Lifecycle{Hotels: a.Hotels, Accounts: a.Accounts, Exports: a.Exports, Now: a.Config.Now}.Mount(a.Routes)
	staff.Import{Onboarding: a.Onboarding, Accounts: a.Accounts}.Mount(a.Routes)
	staff.Support{Onboarding: a.Onboarding, Support: support}.Mount(a.Routes)
	staff.Team{Accounts: a.Accounts}.Mount(a.Routes)
	staff.Audit{Log: log}.Mount(a.Routes)
	dashboard.Audit{Log: log}.Mount(a.Routes)
}
