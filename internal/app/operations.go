package app

import (
	"context"

	"github.com/hotelierkit/enquiries/internal/metrics"
)

func (a *App) wireOperations() {
	address := a.Config.MetricsListen
	if address == "" {
		return
	}
	m := metrics.New(a.DB, a.Config.Log)
	a.observers = append(a.observers, m.Observe)
	a.background = append(a.background, func(ctx context.Context) error { return m.Serve(ctx, address) })
}
