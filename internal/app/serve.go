package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

// drainTime is how long requests get to finish after a stop. Jobs get as long, at the same time.
const drainTime = 10 * time.Second

// Serve answers on listener and does the background work until ctx ends, and then drains both.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           a.handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		// Long enough for a large export over a slow line.
		WriteTimeout:                 10 * time.Minute,
		IdleTimeout:                  2 * time.Minute,
		MaxHeaderBytes:               32 << 10,
		DisableGeneralOptionsHandler: true, // its answer would lack X-App-Handled
		ErrorLog:                     slog.NewLogLogger(a.Config.Log.Handler(), slog.LevelWarn),
	}

	if a.Config.Mail == nil {
		a.Config.Log.WarnContext(ctx, "no mail server is set, so alerts will wait; start with --smtp-url to send them")
	}
	group, ctx := errgroup.WithContext(ctx)
	tasks := a.background
	if !a.Config.NoWorkers {
		tasks = append(tasks, a.Dispatcher.Run, a.Jobs.Run)
	}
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
		drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
		defer cancel()
		if server.Shutdown(drain) != nil {
			return server.Close() // whoever is cut off retries
		}
		return nil
	})
	return group.Wait()
}
