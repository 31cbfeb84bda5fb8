package federation

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// Kbs is the remote knowledge bases that a hub reads from.
type Kbs struct {
	auth *auth.Service
	hub  *hub.Hub
	http *http.Client
	// lifetime bounds the calls that several readers share.
	lifetime context.Context
	end      context.CancelFunc

	// lanes holds a *lane for each kb's name.
	lanes   sync.Map
	flights flights
	relays  relays
	fetches atomic.Uint64
}

// NewKbs returns a hub's kbs.
func NewKbs(credentials *auth.Service, notes *hub.Hub) *Kbs {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 2 * callsPerKb
	transport.MaxResponseHeaderBytes = 64 << 10
	// A call that times out leaves an HTTP/2 connection open, even a dead one.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 5 * time.Second}
	lifetime, end := context.WithCancel(context.Background())
	return &Kbs{
		auth: credentials, hub: notes, http: &http.Client{Transport: transport}, lifetime: lifetime, end: end,
		flights: flights{boarding: map[string]*flight{}}, relays: relays{byKb: map[*store.Kb]map[string]*relay{}},
	}
}

// Run waits for ctx to end, and then ends every call.
func (k *Kbs) Run(ctx context.Context) {
	<-ctx.Done()
	k.end()
	k.http.CloseIdleConnections()
}

// Kb is a remote knowledge base, as its readers see it.
type Kb struct {
	Name, URL string
	link      link
	// status calls once. probeAll starts that for every kb of the same list.
	status   func() *Status
	probeAll func()
}

// Status is how a call to a kb went.
type Status struct {
	Reachable bool
	Message   *string
	Access    *acl.Access
}

// Status calls the kb. Those of one list are called together, so that dead ones
// do not add up.
func (kb *Kb) Status() *Status {
	kb.probeAll()
	return kb.status()
}

func (kb *Kb) probe() *Status {
	access, err := kb.grant(kb.link.lifetime)
	if err != nil {
		return &Status{Message: new(err.Error())}
	}
	return &Status{Reachable: true, Access: access}
}

func (kb *Kb) grant(ctx context.Context) (*acl.Access, error) {
	return call(ctx, kb.link, question[*acl.Access]{"{ viewer { access { subgraphs read } } }", client.Variables{}, decoder.grant})
}

func (k *Kbs) describe(stored *store.Kb) *Kb {
	kb := &Kb{Name: stored.Name, URL: stored.URL, link: k.linkTo(stored), probeAll: func() {}}
	kb.status = sync.OnceValue(kb.probe)
	return kb
}

// List returns the kbs that the caller may read from.
func (k *Kbs) List(ctx context.Context, session *auth.Session) ([]*Kb, error) {
	stored, err := k.auth.Kbs(ctx, session)
	kbs := make([]*Kb, len(stored))
	probeAll := sync.OnceFunc(func() {
		for _, kb := range kbs {
			go kb.status()
		}
	})
	for i := range stored {
		kbs[i] = k.describe(stored[i])
		kbs[i].probeAll = probeAll
	}
	return kbs, err
}

// Add tries an invite, and keeps it under a name if it works.
func (k *Kbs) Add(ctx context.Context, session *auth.Session, name, inviteText string, allowHTTP bool) (*Kb, error) {
	if _, err := session.Manager(ctx); err != nil {
		return nil, err
	}
	name, err := note.CleanLabel("kb", name)
	if err != nil {
		return nil, err
	}
	invite, err := ParseInvite(inviteText)
	if err != nil {
		return nil, err
	}
	if invite.exposed() && !allowHTTP {
		return nil, note.Errorf(note.BadInput, "%.200s is plain HTTP beyond this machine, so anyone on the path could read and forge its notes; "+
			"have that hub use HTTPS, or accept the risk with --allow-http (allowHttp)", invite.URL)
	}
	stored := &store.Kb{Name: name, URL: invite.URL, Audience: invite.Audience, Kid: invite.Kid, Secret: invite.Secret}
	kb := k.describe(stored)
	// Using a rotated invite ends the old one, so this goes on even if the caller leaves.
	ctx = context.WithoutCancel(ctx)
	kb.link.pairing.Lock()
	defer kb.link.pairing.Unlock()
	access, err := kb.grant(ctx)
	if err != nil {
		return nil, err
	}
	kb.status = func() *Status { return &Status{Reachable: true, Access: access} }
	return kb, k.auth.SaveKb(ctx, session, stored)
}

// Remove removes a kb, and reports whether there was one.
func (k *Kbs) Remove(ctx context.Context, session *auth.Session, name string) (bool, error) {
	name, err := note.CleanLabel("kb", name)
	if err != nil {
		return false, err
	}
	return k.auth.RemoveKb(ctx, session, name)
}
