package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("notewire_"+name, help, labels, nil)
}

// scrape reads the present values for one request.
type scrape struct {
	*Metrics
	ctx context.Context
}

// Describe sends nothing, since a scrape is registered for one use.
func (scrape) Describe(chan<- *prometheus.Desc) {}

// Collect sends the values.
func (s scrape) Collect(values chan<- prometheus.Metric) {
	s.collectFeed(values)
	s.collectPeers(values)
	s.collectWatches(values)
}

func (s scrape) collectFeed(out sink) {
	seated, counts := s.hub.Seated(), s.hub.Counts()
	streams := describe("streams", "Open streams and parked polls, by class of credential.", "class")
	for _, class := range []acl.Class{acl.APIKey, acl.Admin, acl.User, acl.ScopedToken, acl.Peer, acl.Anonymous} {
		out.gauge(streams, int64(seated[class]), string(class))
	}
	resets := describe("feed_resets_total", "Readers that were told to start over, by cause.", "cause")
	for cause, count := range counts.Resets {
		out.counter(resets, int64(count), cause)
	}
	out <- prometheus.MustNewConstHistogram(describe("feed_lag_rows", "How many log rows a reader was still behind after each page."),
		counts.Pages, float64(counts.LagSum), counts.PagesWithin)
	out.gauge(describe("notes", "Notes that exist."), int64(counts.Notes))
	out.gauge(describe("unindexed_notes", "Notes that wait for the search index."), int64(s.hub.Unindexed()))
	out.gauge(describe("log_head", "The position of the newest log row that this node has."), s.hub.Head().Position)

	oldest, err := s.store.Reader(s.ctx).Oldest()
	out.gaugeUnless(err, describe("log_oldest", "The position of the oldest log row that is kept."), oldest)
}

func (s scrape) collectPeers(out sink) {
	peers, err := s.auth.Peers(s.ctx, auth.FromContext(s.ctx))
	out.gaugeUnless(err, describe("peers", "Hubs that are invited to read this one."), int64(len(peers)))
	seen := describe("peer_last_seen_timestamp_seconds", "When a peer last called, to the minute.", "peer")
	for _, peer := range peers {
		if peer.LastSeenAt != nil {
			out.gauge(seen, peer.LastSeenAt.Unix(), peer.Name)
		}
	}
}

func (s scrape) collectWatches(out sink) {
	deliveries := describe("watch_deliveries_total", "Attempts to deliver a fire to a webhook or to inboxes, by outcome.", "outcome")
	for outcome, count := range s.watches.Deliveries() {
		out.counter(deliveries, count, outcome)
	}
	backlog, err := s.watches.Backlog(s.ctx)
	out.gaugeUnless(err, describe("watch_pending_fires", "Fires that wait for delivery, in the whole hub."), int64(backlog))
}

type sink chan<- prometheus.Metric

func (out sink) gauge(desc *prometheus.Desc, value int64, labels ...string) {
	out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
}

func (out sink) counter(desc *prometheus.Desc, value int64, labels ...string) {
	out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(value), labels...)
}

// gaugeUnless leaves out a value that could not be read, and has the cause logged.
func (out sink) gaugeUnless(err error, desc *prometheus.Desc, value int64) {
	if err != nil {
		out <- prometheus.NewInvalidMetric(desc, err)
		return
	}
	out.gauge(desc, value)
}
