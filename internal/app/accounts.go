package app

import (
	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
	"github.com/hotelierkit/enquiries/internal/web/signin"
)

type accountParts struct {
	Accounts *account.Service
}

func (a *App) wireAccounts() {
	a.Accounts = account.NewService(account.Config{
		DB: a.DB, Jobs: a.Jobs, Mail: a.Config.Mail, BaseURL: a.Config.BaseURL, Now: a.Config.Now,
		Unassign: a.Enquiries.UnassignAll,
	})
	a.Routes.UseAccounts(a.Accounts, a.Hotels)
	signin.Handler{Accounts: a.Accounts}.Mount(a.Routes)
	dashboard.Team{Accounts: a.Accounts}.Mount(a.Routes)
}
