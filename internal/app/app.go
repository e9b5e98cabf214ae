// Package app wires the capabilities to one another and to the web, and starts and stops them.
package app

import (
	"context"
	"net/http"
	"slices"

	"github.com/hotelierkit/enquiries/internal/dispatch"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/web"
	"github.com/hotelierkit/enquiries/internal/web/dashboard"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	"github.com/hotelierkit/enquiries/internal/web/intake"
)

// App is the whole product in one process. A command uses its services; [App.Serve] runs it.
type App struct {
	Config Config
	// SchemaVersion is that of the migrated database.
	SchemaVersion int64

	DB         *postgres.DB
	Jobs       *queue.Queue
	Dispatcher *dispatch.Dispatcher
	Routes     *edge.Routes

	Hotels    *hotel.Service
	Intake    *enquiry.Intake
	Enquiries *enquiry.Service
	accountParts
	alertParts
	inboxParts
	deskParts
	recordParts
	integrationParts
	staffParts

	handler   http.Handler
	committer *enquiry.Committer
	// observers hear of every request to the enquiry API.
	observers []enquiry.Observer
	panels    dashboard.Panels
	// background runs for as long as Serve does, with or without workers.
	background []func(context.Context) error
	closers    []func()
}

// New connects to the database, migrates it and wires everything. Nothing runs until [App.Serve].
func New(ctx context.Context, config Config) (*App, error) {
	a := &App{Config: config}
	if err := a.connect(ctx); err != nil {
		a.Close()
		return nil, err
	}
	a.wireEnquiries()
	a.wireAccounts()
	a.wireGuest()
	a.wireAlerts()
	a.wireInbox()
	a.wireDesk()
	a.wireRecords()
	a.wireIntegrations()
	a.wireStaff()
	a.wireOperations()

	// Last, since they take the panels and observers that the others have added.
	a.mountInbox()
	intake.New(a.Intake, a.Hotels, a.observers, config.Now).Mount(a.Routes)
	web.Mount(a.Routes, a.committer.Ready)
	a.handler = web.Handler(a.Routes)
	return a, nil
}

func (a *App) connect(ctx context.Context) (err error) {
	if a.DB, err = postgres.Open(ctx, a.Config.DatabaseURL); err != nil {
		return err
	}
	a.onClose(func() { _ = a.DB.Close() })
	if a.SchemaVersion, err = a.DB.Migrate(ctx); err != nil {
		return err
	}
	if a.Jobs, err = queue.New(ctx, a.DB, a.Config.Log); err != nil {
		return err
	}
	a.onClose(a.Jobs.Close)
	return nil
}

func (a *App) wireEnquiries() {
	const lookupConns, lookupsWaiting = 4, 256
	config := a.Config
	lookups := a.DB.Lane(lookupConns, lookupsWaiting)
	a.onClose(func() { _ = lookups.Close() })
	a.Dispatcher = dispatch.New(a.DB, config.Log, config.Now)
	a.onClose(a.Dispatcher.Close)
	a.committer = enquiry.NewCommitter(a.DB, a.Dispatcher.Wake)
	a.onClose(a.committer.Close)

	a.Hotels = hotel.NewService(a.DB, lookups, config.Now)
	a.Intake = enquiry.NewIntake(a.Hotels, lookups, a.committer, config.RateLimit, config.Now)
	a.Enquiries = enquiry.NewService(a.DB, a.Dispatcher.Wake, config.Now)
	a.Routes = edge.NewRoutes(edge.Config{BaseURL: config.BaseURL, TrustedProxies: config.TrustedProxies, Log: config.Log})
}

func (a *App) onClose(release func()) { a.closers = append(a.closers, release) }

// Close releases everything, the last acquired first.
func (a *App) Close() {
	for _, release := range slices.Backward(a.closers) {
		release()
	}
}
