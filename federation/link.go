package federation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	firstByteTimeout = 2 * time.Second
	bodyTimeout      = 30 * time.Second
	// At most this many calls that do not park are under way to one kb.
	callsPerKb = 16
)

// link is the way to one kb. It checks no reader's access.
type link struct {
	*Kbs
	kb *store.Kb
}

func (l link) client() *client.Client {
	invite := Invite{Audience: l.kb.Audience, Kid: l.kb.Kid, Secret: l.kb.Secret}
	limits := l.hub.Limits()
	return &client.Client{
		Endpoint: l.kb.URL, HTTP: l.http, AnswerTimeout: firstByteTimeout, BodyTimeout: bodyTimeout,
		MaxAnswerBytes: 4*max(limits.MaxPageBytes, limits.MaxNoteBytes) + 1<<20,
		Prepare: func(request *http.Request, body []byte) error {
			token, err := invite.Sign(body, time.Now())
			request.Header.Set("Authorization", "Bearer "+token)
			return err
		},
	}
}

// ask sends one query, which the kb may hold for wait, and checks its one root field.
func ask[T any](ctx context.Context, l link, query string, variables client.Variables, wait time.Duration, decode func(decoder, json.RawMessage) (T, error)) (result T, err error) {
	peer := l.client()
	peer.AnswerTimeout += wait
	raw, err := client.Call[json.RawMessage](ctx, peer, query, variables)
	if err == nil {
		result, err = decode(decoder{limits: l.hub.Limits()}, raw)
	}
	return result, l.explain(err)
}

// call is ask, shared by all who ask the same at once. Calls share a request
// only if their epochs are equal too. The result must not be changed.
func call[T any](ctx context.Context, l link, epoch, query string, variables client.Variables, decode func(decoder, json.RawMessage) (T, error)) (result T, err error) {
	key, err := json.Marshal([]any{l.kb, epoch, query, variables})
	if err != nil {
		return result, err
	}
	flight := l.flights.DoChan(string(key), func() (any, error) {
		turn := l.turn()
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-time.After(firstByteTimeout):
			return nil, note.Errorf(note.KbUnavailable, "the kb %q is slow to answer the calls before this one; try again shortly", l.kb.Name)
		}
		return ask(l.lifetime, l, query, variables, 0, decode)
	})
	select {
	case landed := <-flight:
		result, _ = landed.Val.(T)
		return result, landed.Err
	case <-ctx.Done():
		return result, ctx.Err()
	}
}

func (l link) turn() chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.turns[l.kb.Name] == nil {
		l.turns[l.kb.Name] = make(chan struct{}, callsPerKb)
	}
	return l.turns[l.kb.Name]
}

// explain makes the kb's failure one of this hub's. Above all, the kb's refusal
// must not look as if this hub had refused the caller's own credential.
func (l link) explain(err error) error {
	if err == nil {
		return nil
	}
	code, verb := note.CodeOf(err), "says"
	switch {
	case code == note.Unauthenticated || code == note.Forbidden:
		code, verb = note.KbRefused, "refused this hub"
	case code.Retryable() || errors.Is(err, context.Canceled):
		code, verb = note.KbUnavailable, "is unavailable"
	case code != note.BadCursor && code != note.BadInput && code != note.BadPath && code != note.NotFound && code != note.LimitExceeded:
		code, verb = note.KbInvalid, "gave an answer that cannot be used"
	}
	return (&note.Error{Code: code, Message: fmt.Sprintf("the kb %q %s: %v", l.kb.Name, verb, err)}).With("kb", l.kb.Name)
}
