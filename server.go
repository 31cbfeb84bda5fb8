// Notewire is a self-hosted hub for markdown notes that tells people, apps,
// agents and other hubs what changed.
package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/graph"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/cli"
	"github.com/notewire/notewire/internal/datadir"
	"github.com/notewire/notewire/internal/gcpace"
	"github.com/notewire/notewire/internal/httpapi"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/live"
	"github.com/notewire/notewire/internal/mcp"
	"github.com/notewire/notewire/internal/metrics"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/watch"
	"github.com/notewire/notewire/web"
)

func main() {
	os.Exit(cli.Main(cli.StartFunc(start)))
}

// closers undoes a start, last step first.
type closers []func() error

func (c *closers) add(undo func() error) { *c = append(*c, undo) }

func (c *closers) close() (err error) {
	for _, undo := range slices.Backward(*c) {
		err = errors.Join(err, undo())
	}
	return err
}

// background runs loops until stop, which waits for them.
func background(loops ...func(context.Context)) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, loop := range loops {
		running.Go(func() { loop(ctx) })
	}
	return func() error {
		cancel()
		running.Wait()
		return nil
	}
}

func openStore(ctx context.Context, dir datadir.Dir, url string) (*store.Store, error) {
	if err := dir.CheckDatabase(url != ""); err != nil {
		return nil, err
	}
	if url == "" {
		return store.OpenSQLite(ctx, dir.Database())
	}
	db, err := store.OpenPostgres(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := dir.MarkPostgres(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func start(ctx context.Context, options cli.ServeOptions) (_ *cli.Server, err error) {
	var started closers
	defer func() {
		if err != nil {
			err = errors.Join(err, started.close())
		}
	}()
	dir := datadir.Dir(options.Data)
	release, err := dir.Hold()
	if err != nil {
		return nil, err
	}
	started.add(release)

	db, err := openStore(ctx, dir, options.DB)
	if err != nil {
		return nil, err
	}
	started.add(db.Close)
	newKey := false
	credentials, err := auth.Open(ctx, db, options.Limits, func(key string) error {
		newKey = true
		return dir.WriteKey(key)
	}, options.NewAdminKey)
	if err != nil {
		return nil, err
	}
	notes, err := hub.Open(ctx, db, credentials, options.Limits)
	if err != nil {
		return nil, err
	}
	kbs := federation.NewKbs(credentials, notes)
	watches := watch.New(db, credentials, notes, kbs)
	resolver := &graph.Resolver{Hub: notes, Auth: credentials, Kbs: kbs, Live: live.New(notes), Watches: watches}
	loops := []func(context.Context){notes.Run, notes.RunIndex, kbs.Run, watches.Run, gcpace.Run}
	if options.Keep > 0 {
		loops = append(loops, func(ctx context.Context) { db.Keep(ctx, time.Duration(options.Keep), notes.Pruned) })
	}
	stopLoops := background(loops...)
	started.add(stopLoops)

	listener, err := httpapi.Listen(ctx, options.Listen, options.TLSCert, options.TLSKey)
	if err != nil {
		return nil, err
	}
	streams := sse.NewTransport(options.Heartbeat)
	started.add(func() error {
		return listener.Shutdown(func() {
			// Together, since a stream may be waiting for a kb that only stopLoops lets go of.
			var closing sync.WaitGroup
			closing.Go(streams.Close)
			_ = stopLoops() // It never fails.
			closing.Wait()
		})
	})
	resolver.PublicURL = strings.TrimRight(cmp.Or(options.PublicURL, listener.URL), "/")
	api := &httpapi.API{
		Auth: credentials, Database: db, Limits: options.Limits,
		PublicURL: resolver.PublicURL, AllowedOrigins: options.AllowOrigin,
		GraphQL: resolver.Handler(streams), MCP: mcp.Handler(notes, kbs, watches, options.Version), App: web.Handler(),
		Metrics: metrics.New(db, credentials, notes, watches, options.Version),
	}
	if api.PeerGraphQL, err = resolver.PeerHandler(); err != nil {
		return nil, err
	}
	handler, err := api.Handler()
	if err != nil {
		return nil, err
	}
	server := &cli.Server{URL: resolver.PublicURL, Outdated: db.Failed(), Stop: started.close}
	// Otherwise a hub that is only used by API would put a live link into its service's log at every start.
	if newKey || options.OnTerminal {
		if code, err := credentials.FirstSignInCode(ctx); err != nil {
			slog.Warn("could not make a sign-in link", "error", err) // A full disk must not stop reads.
		} else if code != "" {
			server.SignInLink = auth.SignInLink(resolver.PublicURL, code)
		}
	}
	server.Failed = listener.Serve(handler)
	withdraw, err := dir.Announce(listener.LocalURL)
	if err != nil {
		return nil, err
	}
	started.add(withdraw)
	return server, nil
}
