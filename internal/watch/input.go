package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// DefaultDebounceSeconds is for callers whose users may leave the debounce out.
const DefaultDebounceSeconds = 60

const (
	maxNameLength      = 100
	maxReasonLength    = 500
	maxDebounceSeconds = 24 * 60 * 60
	maxRecipients      = 50
	maxSpecBytes       = 64 << 10
)

// Input asks for a watch. The empty Cadence is Immediate.
type Input struct {
	Name            string
	Filter          *note.Filter
	Where           []*note.FieldMatch
	Events          []note.Event
	Kb              *string
	DebounceSeconds int
	Cadence         note.Cadence
	Webhook         *string
	Users           []string
}

// inField names the field of the Input that an error is about.
func inField(field string, err error) error {
	coded, ok := errors.AsType[*note.Error](err)
	if !ok || coded.Code.Retryable() {
		return err
	}
	named := note.Errorf(coded.Code, "%s: %s", field, coded.Message)
	for key, value := range coded.Details {
		named = named.With(key, value)
	}
	return named.With("field", field)
}

func badField(field, format string, args ...any) error {
	return inField(field, note.Errorf(note.BadInput, format, args...))
}

// cleanLine checks a short text that people will read.
func cleanLine(field, text string, maxLength int) (string, error) {
	text = norm.NFC.String(strings.TrimSpace(text))
	if length := utf8.RuneCountInString(text); length > maxLength {
		return "", badField(field, "it has %d characters; shorten it to %d", length, maxLength)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isControl) {
		return "", badField(field, "it has a control character; use one line of plain text")
	}
	return text, nil
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// check turns an Input into a watch that lacks only its place in the feed.
func (s *Service) check(ctx context.Context, owner store.Recipient, in Input) (w *store.Watch, err error) {
	w = &store.Watch{ID: newID("watch_"), Owner: owner, Status: note.WatchActive}
	if w.Name, err = cleanLine("name", in.Name, maxNameLength); err != nil {
		return nil, err
	}
	if w.Name == "" {
		return nil, badField("name", "it is empty; name the watch")
	}
	if err := s.checkScope(w, in); err != nil {
		return nil, err
	}
	w.DebounceSeconds, w.Cadence = in.DebounceSeconds, cmp.Or(in.Cadence, note.Immediate)
	if w.DebounceSeconds < 1 || w.DebounceSeconds > maxDebounceSeconds {
		return nil, badField("debounceSeconds", "it is %d; give 1 to %d, or choose a cadence", w.DebounceSeconds, maxDebounceSeconds)
	}
	if _, known := periods[w.Cadence]; !known {
		return nil, badField("cadence", "%.40q is none of IMMEDIATE, HOURLY, DAILY and WEEKLY; choose one", w.Cadence)
	}
	return w, s.checkTarget(ctx, w, in)
}

func (s *Service) checkScope(w *store.Watch, in Input) error {
	if in.Filter != nil {
		w.Filter = *in.Filter
	}
	if _, err := w.Filter.Compile(s.hub.Limits()); err != nil {
		return inField("filter", err)
	}
	for _, match := range in.Where {
		w.Where = append(w.Where, *match)
	}
	if _, err := note.CompileWhere(w.Where, s.hub.Limits()); err != nil {
		return inField("where", err)
	}
	if encoded, err := json.Marshal(w.Where); err != nil || len(encoded) > maxSpecBytes {
		return badField("where", "it is not JSON of at most %d bytes; use shorter values", maxSpecBytes)
	}
	if encoded, err := json.Marshal(w.Filter); err != nil || len(encoded) > maxSpecBytes {
		return badField("filter", "it is larger than %d bytes; use fewer or shorter patterns", maxSpecBytes)
	}
	if in.Events != nil && len(in.Events) == 0 {
		return badField("events", "the list is empty, so nothing would fire; name an event, or leave it out")
	}
	for _, event := range in.Events {
		if !slices.Contains([]note.Event{note.Create, note.Update, note.Move, note.Remove}, event) {
			return badField("events", "%.40q is none of CREATE, UPDATE, MOVE and REMOVE; choose from those", event)
		}
		if !slices.Contains(w.Events, event) {
			w.Events = append(w.Events, event)
		}
	}
	if in.Kb == nil {
		return nil
	}
	if isQuery(w) {
		return badField("where", "it works only on this hub's notes; leave out where or kb")
	}
	name, err := note.CleanLabel("kb", *in.Kb)
	w.Kb = name
	return inField("kb", err)
}

func (s *Service) checkTarget(ctx context.Context, w *store.Watch, in Input) error {
	if in.Webhook != nil {
		if len(in.Users) > 0 {
			return badField("users", "a watch tells either users or a webhook; make a watch for each")
		}
		if strings.Contains(*in.Webhook, "://") {
			return badField("webhook", "it is a URL; have an admin register it with `notewire webhook add`, and give its name")
		}
		name, err := note.CleanLabel("webhook", *in.Webhook)
		w.Webhook = name
		return inField("webhook", err)
	}
	if len(in.Users) > maxRecipients {
		return inField("users", note.Errorf(note.LimitExceeded, "there are %d, over the limit of %d; make several watches", len(in.Users), maxRecipients))
	}
	for i, name := range in.Users {
		recipient, err := s.checkRecipient(ctx, w, name)
		if err != nil {
			return inField(fmt.Sprintf("users[%d]", i), err)
		}
		if !slices.Contains(w.Users, recipient) {
			w.Users = append(w.Users, recipient)
		}
	}
	return nil
}

func (s *Service) checkRecipient(ctx context.Context, w *store.Watch, name string) (none store.Recipient, err error) {
	user, err := s.auth.User(ctx, name)
	if err != nil {
		return none, err
	}
	muted, err := s.hasMuted(ctx, user.ID, w)
	if err != nil {
		return none, err
	}
	if muted {
		return none, note.Errorf(note.Forbidden, "%s has muted you; leave them out, or ask them to run `notewire watch unmute`", user.Name)
	}
	return store.Recipient{ID: user.ID, Name: user.Name}, checkReader(ctx, s.auth.ActFor(user.ID), w)
}

// checkReader refuses an owner or a recipient whom the watch could tell nothing.
func checkReader(ctx context.Context, session *auth.Session, w *store.Watch) error {
	reader, err := session.Reader(ctx)
	switch {
	case err != nil:
		return err
	case w.Kb != "" && !reader.CanUse(w.Kb):
		return note.Errorf(note.Forbidden, "the access of %s does not list the kb %q; ask an admin to grant it", reader.Name, w.Kb)
	case w.Kb == "" && reader.Access().ReadsNothing():
		return note.Errorf(note.Forbidden, "%s can read no notes; ask an admin to grant access first", reader.Name)
	}
	return nil
}
