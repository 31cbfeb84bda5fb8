package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/prometheus/common/model"

	"github.com/notewire/notewire/internal/datadir"
	"github.com/notewire/notewire/internal/folder"
	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "serve", help: "Run a hub.", group: groupHub, grammar: &serveCommand{}})
}

// ServeOptions is how to run a hub.
type ServeOptions struct {
	Data        string        `default:"./notewire-data" placeholder:"DIR" help:"The data folder (default: ${default})."`
	Listen      string        `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Where to listen (default: ${default})."`
	DB          string        `name:"db" notempty:"" placeholder:"URL" help:"Keep the hub in this PostgreSQL database, which several nodes may share, and not in SQLite."`
	PublicURL   string        `placeholder:"URL" help:"Where browsers and peers reach the hub, if not at --listen."`
	AllowOrigin []string      `placeholder:"ORIGIN" help:"Let pages from this origin call the hub with a token. * allows all."`
	TLSCert     string        `name:"tls-cert" and:"tls" placeholder:"FILE" help:"Serve HTTPS and HTTP/2 with this certificate chain."`
	TLSKey      string        `name:"tls-key" and:"tls" placeholder:"FILE" help:"The certificate's private key."`
	Keep        Period        `placeholder:"DURATION" help:"Prune changes, replaced versions and removed notes after this long, such as 30d (default: keep all)."`
	NewAdminKey bool          `help:"Write a new API key to admin.key, for a hub whose keys are lost."`
	Heartbeat   time.Duration `default:"15s" help:"How often an idle stream shows that it is alive."`

	note.Limits `group:"Limits:"`
	// Version is the release that is running.
	Version string `kong:"-"`
	// OnTerminal is set if a person reads the greeting.
	OnTerminal bool `kong:"-"`
}

// Period is a length of time that may be given in days, weeks or years too.
type Period time.Duration

// UnmarshalText refuses 0, which could mean to keep all or to keep nothing.
func (p *Period) UnmarshalText(text []byte) error {
	period, err := model.ParseDuration(strings.ToLower(string(text)))
	// 6M may be meant as months, and pruning cannot be undone.
	if err != nil || time.Duration(period) < time.Second || strings.Contains(string(text), "M") {
		return fmt.Errorf("%q is not a time of at least 1s; write a whole number and one of y, w, d, h, m (minutes) and s, such as 30d", text)
	}
	*p = Period(period)
	return nil
}

// Server is a hub that has started.
type Server struct {
	// URL is where it is reached. SignInLink may be set while no admin has signed in.
	URL, SignInLink string
	// Failed gets an error if it stops by itself, and Outdated if its database was
	// restored or pruned under it, so that it must start again.
	Failed, Outdated <-chan error
	Stop             func() error
}

// StartFunc starts a hub, and returns once it is ready.
type StartFunc func(context.Context, ServeOptions) (*Server, error)

type serveCommand struct {
	Vault string `notempty:"" placeholder:"DIR" help:"Keep this folder of markdown and the hub equal."`
	ServeOptions
	LogFormat string     `enum:"text,json" default:"text" help:"The log's format: text or json."`
	LogLevel  slog.Level `default:"info" help:"The least that is logged: debug, info, warn or error."`
}

func (c *serveCommand) Run(ctx context.Context, start StartFunc) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	options := &slog.HandlerOptions{Level: c.LogLevel}
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, options)))
	if c.LogFormat == "json" {
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, options)))
	}
	c.Version, c.OnTerminal = Version, isTerminal(os.Stdout)
	server, err := start(ctx, c.ServeOptions)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var failure error
	go func() {
		select {
		case err := <-server.Failed:
			stop(serverFailure{err})
		case err := <-server.Outdated:
			stop(serverFailure{err})
		case <-ctx.Done():
		}
	}()
	if c.Vault == "" {
		c.greet(server)
		<-ctx.Done()
	} else {
		failure = syncVault(ctx, c.Vault, (&Connection{Data: c.Data}).Client(), slog.Default(), func() { c.greet(server) })
	}
	if cause, failed := errors.AsType[serverFailure](context.Cause(ctx)); failed {
		return cause.error
	}
	return failure
}

type serverFailure struct{ error }

func (c *serveCommand) check() error {
	if c.Heartbeat <= 0 {
		return usagef("--heartbeat must be more than 0")
	}
	if err := c.Check(); err != nil {
		return usageError{err}
	}
	if c.Vault != "" {
		return folder.Check(c.Vault)
	}
	return nil
}

func (c *serveCommand) greet(server *Server) {
	fmt.Printf("Notewire is running at %s\n", server.URL)
	if server.SignInLink != "" {
		fmt.Printf("\nSign in as admin (the link works once):\n  %s\n", server.SignInLink)
	} else {
		fmt.Printf("\nFor a link that signs you in, run: notewire user link admin --data %s\n", shellescape.Quote(c.Data))
	}
	keyFile := datadir.Dir(c.Data).KeyFile()
	if _, err := os.Stat(keyFile); err != nil {
		return
	}
	fmt.Printf(`
Stream every note, then every change:
  curl -N %s/graphql -H "Authorization: Bearer $(cat %s)" \
    -H 'Accept: text/event-stream' -H 'Content-Type: application/json' \
    -d '{"query": "subscription { noteChanges(from: BEGINNING) { changes { event path } } }"}'
`, server.URL, shellescape.Quote(keyFile))
}
