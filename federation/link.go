package federation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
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
	// At most this many large answers of one kb are read and decoded at once.
	largeAnswersPerKb = 2
)

// link is the way to one kb, by one invite. It checks no reader's access.
type link struct {
	*Kbs
	*lane
	kb *store.Kb
}

// lane bounds what one kb can cost, whichever invite is in use.
type lane struct {
	calls, largeAnswers chan struct{}
	// pairing is held from the first use of a new invite until it is stored.
	pairing sync.RWMutex
}

func (k *Kbs) linkTo(kb *store.Kb) link {
	known, ok := k.lanes.Load(kb.Name)
	if !ok {
		known, _ = k.lanes.LoadOrStore(kb.Name, &lane{calls: make(chan struct{}, callsPerKb), largeAnswers: make(chan struct{}, largeAnswersPerKb)})
	}
	return link{k, known.(*lane), kb}
}

// question is a query of the peer schema, with the check of its one root field.
type question[T any] struct {
	query     string
	variables client.Variables
	decode    func(decoder, json.RawMessage) (T, error)
}

// ask sends a question, which the kb may hold for wait.
func ask[T any](ctx context.Context, l link, q question[T], wait time.Duration) (result T, err error) {
	invite := Invite{Audience: l.kb.Audience, Kid: l.kb.Kid, Secret: l.kb.Secret}
	limits, release := l.hub.Limits(), func() {}
	defer func() { release() }()
	peer := client.Client{
		Endpoint: l.kb.URL, HTTP: l.http, AnswerTimeout: firstByteTimeout + wait, BodyTimeout: bodyTimeout,
		MaxAnswerBytes: 4*max(limits.MaxPageBytes, limits.MaxNoteBytes) + 1<<20,
		Prepare: func(request *http.Request, body []byte) error {
			token, err := invite.Sign(body, time.Now())
			request.Header.Set("Authorization", "Bearer "+token)
			return err
		},
		AdmitLarge: func(ctx context.Context) error {
			select {
			case l.largeAnswers <- struct{}{}:
				release = func() { <-l.largeAnswers }
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		},
	}
	var data roots
	if err = peer.Do(ctx, q.query, q.variables, &data); err == nil {
		result, err = q.decode(decoder{limits: limits}, data.only())
	}
	return result, l.explain(err)
}

// roots names the peer schema's root fields, so that decoding skips all others.
type roots struct{ Viewer, Note, ChangesSince, Search, SimilarNotes json.RawMessage }

func (r *roots) only() json.RawMessage {
	for _, field := range []json.RawMessage{r.Viewer, r.Note, r.ChangesSince, r.Search} {
		if field != nil {
			return field
		}
	}
	return r.SimilarNotes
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
	failure := (&note.Error{Code: code, Message: fmt.Sprintf("the kb %q %s: %.2500s", l.kb.Name, verb, err.Error())}).With("kb", l.kb.Name)
	for _, flag := range []string{waitLimit, "max-page-rows"} {
		if client.PassedLimit(err, flag) {
			failure = failure.With("limit", flag)
		}
	}
	return failure
}
