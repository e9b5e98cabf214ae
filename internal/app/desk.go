package app

import (
	"github.com/hotelierkit/enquiries/internal/duplicate"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
)

type deskParts struct {
	Duplicates *duplicate.Service
}

func (a *App) wireDesk() {
	a.Duplicates = duplicate.NewService(a.DB, a.Config.Now)
	a.Dispatcher.Index = append(a.Dispatcher.Index, duplicate.Index)

	duplicates := dashboard.Duplicates{Duplicates: a.Duplicates}
	a.panels.Above = append(a.panels.Above, duplicates.Questions)
	a.panels.Aside = append(a.panels.Aside, duplicates.SameGuest)
	duplicates.Mount(a.Routes)
	dashboard.Add{Hotels: a.Hotels, Enquiries: a.Enquiries, Duplicates: a.Duplicates}.Mount(a.Routes)
	dashboard.MountHomeScreen(a.Routes)
}
