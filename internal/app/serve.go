package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

// Serve answers on listener and does the background work until ctx ends, and then drains both.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	if a.Config.Mail == nil {
		a.Config.Log.WarnContext(ctx, "no mail server is set, so alerts will wait; start with --smtp-url to send them")
	}
	tasks := a.background
	if !a.Config.NoWorkers {
		tasks = append(tasks, a.Dispatcher.Run, a.Jobs.Run)
	}
	return a.Config.serve(ctx, listener, a.handler, tasks...)
}

func (c Config) serve(ctx context.Context, listener net.Listener, handler http.Handler, tasks ...func(context.Context) error) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: min(10*time.Second, c.readTimeout()),
		ReadTimeout:       c.readTimeout(),
		// Long enough for a large export over a slow line.
		WriteTimeout:                 10 * time.Minute,
		IdleTimeout:                  2 * time.Minute,
		MaxHeaderBytes:               32 << 10,
		DisableGeneralOptionsHandler: true, // its answer would lack X-App-Handled
		ConnState:                    newConnections(cmp.Or(c.MaxConnections, maxConnections)).track,
		ErrorLog:                     slog.NewLogLogger(c.Log.Handler(), slog.LevelWarn),
	}

	group, ctx := errgroup.WithContext(ctx)
	for _, task := range tasks {
		group.Go(func() error { return task(ctx) })
	}
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.shutdownTimeout())
		defer cancel()
		if server.Shutdown(drain) != nil {
			return server.Close() // whoever is cut off retries
		}
		return nil
	})
	return group.Wait()
}
