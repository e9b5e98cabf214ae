package app

import (
	"cmp"
	"context"
	"net"
	"net/http"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/standby"
	"github.com/hotelierkit/enquiries/internal/web"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	"github.com/hotelierkit/enquiries/internal/web/guest"
	"github.com/hotelierkit/enquiries/internal/web/intake"
)

// Standby is a standby in one process. It has the guests' routes and no others.
type Standby struct {
	*standby.Service
	Config Config
	DB     *postgres.DB
	Routes *edge.Routes

	jobs *queue.Queue
	closers
}

// NewStandby is [New] for a standby and its own database.
func NewStandby(ctx context.Context, config Config, settings standby.Settings) (*Standby, error) {
	s := &Standby{Config: config}
	if err := s.connect(ctx, settings); err != nil {
		s.Close()
		return nil, err
	}
	s.Routes = edge.NewRoutes(edge.Config{BaseURL: config.BaseURL, TrustedProxies: config.TrustedProxies, Log: config.Log})
	guest.New(guest.Config{Hotels: s.Mirror, Servers: s.servers, IsStandby: true, Now: config.Now, Log: config.Log}).Mount(s.Routes)
	intake.New(s.Service, s.Mirror, attachment.NewSpool(config.Log), nil, config.Now).Mount(s.Routes)
	web.Mount(s.Routes, s.Ready)
	return s, nil
}

func (s *Standby) connect(ctx context.Context, settings standby.Settings) (err error) {
	c := s.Config
	if s.DB, err = postgres.OpenPooled(ctx, c.DatabaseURL, c.PoolerURL); err != nil {
		return err
	}
	s.onClose(func() { _ = s.DB.Close() })
	if _, err = s.DB.MigrateStandby(ctx); err != nil {
		return err
	}
	if s.jobs, err = queue.New(ctx, s.DB, c.Mail != nil, c.shutdownTimeout(), c.Log); err != nil {
		return err
	}
	s.onClose(s.jobs.Close)
	const conns, waiting = 8, 2048
	lane := s.DB.Lane(conns, waiting)
	s.onClose(func() { _ = lane.Close() })
	s.Service, err = standby.NewService(ctx, standby.Config{
		Settings: settings, DB: s.DB, Lane: lane, Queue: s.jobs, Letters: letter.NewSender(c.Mail, s.jobs, c.BaseURL, c.Log),
		Limits: c.limits(), Log: c.Log, Now: c.Now,
	})
	return err
}

// servers names the standby as the primary does, since that is the address in hotels' pages.
func (s *Standby) servers() hotel.Servers {
	servers := s.Mirror.Servers()
	servers.Standby = cmp.Or(servers.Standby, s.Config.BaseURL)
	return servers
}

// Serve is [App.Serve] for a standby.
func (s *Standby) Serve(ctx context.Context, listener net.Listener) error {
	if s.Config.Mail == nil {
		s.Config.Log.WarnContext(ctx, "no mail server is set, so no hotel is told during a long outage; start with --smtp-url")
	}
	return s.Config.serve(ctx, listener, s.handler(), s.tasks()...)
}

func (s *Standby) handler() http.Handler { return web.Handler(s.Routes) }

func (s *Standby) tasks() []func(context.Context) error {
	return []func(context.Context) error{s.KeepMirrorFresh, s.KeepForwarding, s.jobs.Run}
}
