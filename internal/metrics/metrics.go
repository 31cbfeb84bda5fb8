// Package metrics shows a node to Prometheus. The other packages only keep
// plain counts, which are read here at each scrape.
package metrics

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/watch"
)

// Metrics is one node's metrics.
type Metrics struct {
	store   *store.Store
	auth    *auth.Service
	hub     *hub.Hub
	watches *watch.Service

	registry     *prometheus.Registry
	peerRequests *prometheus.CounterVec
}

// New starts measuring.
func New(db *store.Store, credentials *auth.Service, notes *hub.Hub, watches *watch.Service, version string) *Metrics {
	m := &Metrics{store: db, auth: credentials, hub: notes, watches: watches, registry: prometheus.NewRegistry()}
	m.peerRequests = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "notewire_peer_requests_total", Help: "Calls to the peer endpoint, by HTTP status.",
	}, []string{"code"})
	commits := prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "notewire_commit_seconds", Help: "How long a transaction that added to the log took, until it was on disk.",
		Buckets: prometheus.ExponentialBuckets(0.00025, 2, 16),
	})
	db.OnCommit(func(took time.Duration) { commits.Observe(took.Seconds()) })
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "notewire_build_info", Help: "The release that is running.", ConstLabels: prometheus.Labels{"version": version},
	})
	build.Set(1)
	m.registry.MustRegister(m.peerRequests, commits, build, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// CountPeers counts the requests that next answers.
func (m *Metrics) CountPeers(next http.Handler) http.Handler {
	return promhttp.InstrumentHandlerCounter(m.peerRequests, next)
}

// ServeHTTP answers a scrape, which must carry a manager's auth.Session.
func (m *Metrics) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	present := prometheus.NewRegistry()
	present.MustRegister(scrape{m, r.Context()})
	w.Header().Set("Cache-Control", "no-store")
	promhttp.HandlerFor(prometheus.Gatherers{m.registry, present}, promhttp.HandlerOpts{
		// What needs no database is of most use while that fails.
		ErrorHandling: promhttp.ContinueOnError,
		ErrorLog:      slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}).ServeHTTP(w, r)
}
