// Package httpapi is the hub's front door: its routes, and the checks of origin
// and credential that stand before them.
package httpapi

import (
	"context"
	"io"
	"net/http"
	"net/http/pprof"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/gqlhttp"
	"github.com/notewire/notewire/note"
)

// Database is what the door needs of the store.
type Database interface {
	Ping(ctx context.Context) error
	Refresh(ctx context.Context) error
}

// Metrics answers scrapes, and counts the calls of peers.
type Metrics interface {
	http.Handler
	CountPeers(next http.Handler) http.Handler
}

// API is the parts that the routes lead to.
type API struct {
	Auth     *auth.Service
	Database Database
	Limits   note.Limits
	// PublicURL and AllowedOrigins are where browsers may call from.
	PublicURL      string
	AllowedOrigins []string

	GraphQL, PeerGraphQL, MCP, App http.Handler
	Metrics                        Metrics

	rooms rooms
}

// Handler returns every route.
func (a *API) Handler() (http.Handler, error) {
	origins, err := newOrigins(a.PublicURL, a.AllowedOrigins)
	if err != nil {
		return nil, err
	}
	guarded := func(next http.Handler) http.Handler { return origins.guard(a.authenticate(origins, next)) }
	a.rooms = newRooms(a.Limits)
	mux := http.NewServeMux()
	mux.Handle("/graphql", guarded(a.GraphQL))
	mux.Handle("/mcp", paced(guarded(a.MCP)))
	mux.Handle("/peer/graphql", a.Metrics.CountPeers(a.authenticatePeer(a.PeerGraphQL)))
	mux.Handle("/peer/schema", guarded(managersOnly(a.PeerGraphQL)))
	mux.Handle("/metrics", paced(guarded(managersOnly(a.Metrics))))
	mux.Handle("/debug/pprof/", guarded(managersOnly(profiles())))
	mux.HandleFunc("/signin", a.signIn)
	mux.Handle("POST /signout", origins.guard(a.signOut(origins)))
	mux.HandleFunc("GET /healthz", a.health)
	mux.Handle("/", pagesOnly(paced(a.App)))
	return promptBodies(mux), nil
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	status := gqlhttp.StatusOf(err)
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	gqlhttp.Refuse(w, r, status, err)
	// Many clients read no answer until they have sent all, and would see only a
	// broken pipe. The body's deadline ends this.
	if r.ProtoMajor == 1 && r.ContentLength != 0 && http.NewResponseController(w).Flush() == nil {
		_, _ = io.Copy(io.Discard, r.Body)
	}
}

// pagesOnly tells a program that posts to the wrong address where the right ones are.
func pagesOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Allow", "GET, HEAD")
		gqlhttp.Refuse(w, r, http.StatusMethodNotAllowed, note.Errorf(note.BadInput, "%.80q takes no %.20s; GraphQL is at /graphql, and MCP at /mcp", r.URL.Path, r.Method))
	})
}

func managersOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := auth.FromContext(r.Context()).Manager(r.Context()); err != nil {
			refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// profiles leaves out the command line, which may hold the database's password.
func profiles() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return mux
}

func (a *API) health(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if a.Database.Ping(r.Context()) != nil {
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		return
	}
	_, _ = w.Write([]byte("ok\n"))
}
