package app

import (
	"time"

	"github.com/hotelierkit/enquiries/internal/export"
	"github.com/hotelierkit/enquiries/internal/insight"
	"github.com/hotelierkit/enquiries/internal/privacy"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
)

type recordParts struct {
	Exports  *export.Service
	Insights *insight.Service
	Privacy  *privacy.Service
}

func (a *App) wireRecords() {
	a.Exports = export.NewService(a.DB, a.Inbox)
	a.Insights = insight.NewService(a.DB, a.Config.Now)
	a.Privacy = privacy.NewService(a.DB, a.Config.Now)
	a.Jobs.Every(time.Hour, "retention_sweep", a.Privacy.Sweep)

	dashboard.Figures{Insights: a.Insights}.Mount(a.Routes)
	dashboard.Export{Exports: a.Exports, Now: a.Config.Now}.Mount(a.Routes)
	guests := dashboard.Privacy{Privacy: a.Privacy, Exports: a.Exports, Now: a.Config.Now}
	guests.Mount(a.Routes)
	a.panels.Aside = append(a.panels.Aside, guests.Panel)
}
