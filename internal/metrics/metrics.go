// Package metrics tells Prometheus how intake is going and whether work is piling up. No label
// names a hotel or a guest, so the number of series is fixed.
package metrics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/flood"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// The outcomes that are not a fault's code.
const (
	received = "received"
	replayed = "replayed"
)

// Metrics are those of one process, and of the database that it shares with the others.
type Metrics struct {
	registry *prometheus.Registry
	outcomes *prometheus.CounterVec
	latency  prometheus.Histogram
}

// New returns metrics that read the database at each scrape.
func New(db *postgres.DB, floods *flood.Service, log *slog.Logger) *Metrics {
	m := &Metrics{
		registry: prometheus.NewRegistry(),
		outcomes: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "hotelierkit_intake_requests_total",
			Help: "Requests to the enquiry API, by outcome: received, replayed, or the code of the error.",
		}, []string{"outcome"}),
		latency: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name:    "hotelierkit_intake_duration_seconds",
			Help:    "The time that the enquiry API took to answer.",
			Buckets: append([]float64{0.001, 0.0025}, prometheus.DefBuckets...),
		}),
	}
	// A rule sees the first failure as an increase only if its series began at zero.
	for _, outcome := range []fault.Code{received, replayed, fault.RateLimited, fault.Unavailable, fault.Internal} {
		m.outcomes.WithLabelValues(string(outcome))
	}
	m.registry.MustRegister(m.outcomes, m.latency, newBacklog(db, floods, log),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Observe is an [enquiry.Observer].
func (m *Metrics) Observe(attempt enquiry.Attempt) {
	success := received
	if attempt.Replayed {
		success = replayed
	}
	m.outcomes.WithLabelValues(cmp.Or(string(attempt.Code), success)).Inc()
	m.latency.Observe(attempt.Took.Seconds())
}

// Serve answers GET /metrics at the address until ctx ends.
func (m *Metrics) Serve(ctx context.Context, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("--metrics-listen needs a free address of this machine, such as 127.0.0.1:9090: %w", err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	server := &http.Server{ReadTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("X-App-Handled", "1")
		routes.ServeHTTP(w, request)
	})
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("hotelierkit_"+name, help, labels, nil)
}

func gauge(description *prometheus.Desc, value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(description, prometheus.GaugeValue, value, labels...)
}
