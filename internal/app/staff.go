package app

import "github.com/hotelierkit/enquiries/internal/onboarding"

type staffParts struct {
	Onboarding *onboarding.Service
}

func (a *App) wireStaff() {
	a.Onboarding = onboarding.NewService(a.DB, a.Accounts, a.Config.Now)
}
