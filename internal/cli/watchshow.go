package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

const (
	watchFields = "id name owner status reason filter where events kb debounceSeconds cadence webhook users checkpoint dueAt pendingFires"
	fireFields  = "id at watchId watchName owner kb status reason attempts nextAttemptAt truncated reset changes { event path previousPath versionId }"
)

type watch struct {
	ID              string            `json:"id"`
	Name            string            `json:"name"`
	Owner           string            `json:"owner"`
	Status          note.WatchStatus  `json:"status"`
	Reason          string            `json:"reason,omitempty"`
	Filter          note.Filter       `json:"filter"`
	Where           []note.FieldMatch `json:"where,omitempty"`
	Events          []string          `json:"events,omitempty"`
	Kb              string            `json:"kb,omitempty"`
	DebounceSeconds int               `json:"debounceSeconds"`
	Cadence         note.Cadence      `json:"cadence"`
	Webhook         string            `json:"webhook,omitempty"`
	Users           []string          `json:"users,omitempty"`
	Checkpoint      string            `json:"checkpoint"`
	DueAt           time.Time         `json:"dueAt,omitzero"`
	PendingFires    int               `json:"pendingFires"`
}

func (w watch) target() string {
	if w.Webhook != "" {
		return "webhook " + w.Webhook
	}
	return "inbox of " + cmp.Or(strings.Join(w.Users, ", "), w.Owner)
}

func (w watch) timing() string {
	if w.Cadence == note.Immediate {
		return fmt.Sprint("after ", time.Duration(w.DebounceSeconds)*time.Second)
	}
	return strings.ToLower(string(w.Cadence))
}

// scope spells what the watch follows in the words of the flags.
func (w watch) scope() string {
	var parts []string
	add := func(label string, values ...string) {
		if joined := strings.Join(values, ", "); joined != "" {
			parts = append(parts, label+" "+joined)
		}
	}
	add("kb", w.Kb)
	add("path", w.Filter.IncludePatterns...)
	add("exclude", w.Filter.ExcludePatterns...)
	add("type", w.Filter.Types...)
	add("topic", w.Filter.Topics...)
	for _, match := range w.Where {
		switch {
		case match.Exists == nil:
			add("where", match.Field+"="+strings.TrimSpace(jsonLines(match.Equals)))
		case *match.Exists:
			add("where", match.Field)
		default:
			add("where", "!"+match.Field)
		}
	}
	add("event", w.Events...)
	return cmp.Or(strings.Join(parts, "; "), "every note")
}

type watchLs struct {
	All bool `help:"List everyone's. For admins and API keys."`
}

func (c *watchLs) Run(ctx context.Context, parent *watchCommand) error {
	watches, err := client.Call[[]watch](ctx, parent.Client(), `query($all: Boolean!) { watches(all: $all) { `+watchFields+` } }`, client.Variables{"all": c.All})
	if err != nil {
		return err
	}
	return printList(parent.Output, []string{"ID", "NAME", "OWNER", "STATUS", "TELLS", "WATCHES"}, watches, func(w watch) []string {
		return []string{w.ID, w.Name, w.Owner, string(w.Status), w.target(), w.scope()}
	})
}

type watchShow struct{ watchArgument }

func (c *watchShow) Run(ctx context.Context, parent *watchCommand) error {
	w, err := client.Call[*struct {
		watch
		Lag *int `json:"lag"`
		Log []struct {
			At     time.Time `json:"at"`
			Action string    `json:"action"`
			Actor  string    `json:"actor,omitempty"`
			Reason string    `json:"reason,omitempty"`
		} `json:"log"`
	}](ctx, parent.Client(), `query($id: ID!) { watch(id: $id) { `+watchFields+` lag log { at action actor reason } } }`, client.Variables{"id": c.Watch})
	switch {
	case err != nil:
		return err
	case w == nil:
		return missing("watch", c.Watch)
	case parent.JSON:
		return parent.Print(w)
	}
	lag := "unknown, since its feed cannot be read"
	if w.Lag != nil {
		lag = countChanges(*w.Lag, *w.Lag >= note.MaxWatchLag, "at least ")
	}
	rows := [][]string{
		{"id", w.ID}, {"name", w.Name}, {"owner", w.Owner}, {"status", withReason(string(w.Status), w.Reason)},
		{"watches", w.scope()}, {"tells", w.target()}, {"fires", w.timing()},
		{"checkpoint", w.Checkpoint}, {"lag", lag}, {"pending fires", strconv.Itoa(w.PendingFires)},
	}
	if !w.DueAt.IsZero() {
		rows = append(rows, []string{"next fire", formatTime(w.DueAt)})
	}
	for _, entry := range slices.Backward(w.Log) {
		rows = append(rows, []string{"log", withReason(formatTime(entry.At)+" "+entry.Action+" by "+cmp.Or(entry.Actor, "the hub"), entry.Reason)})
	}
	return printList(parent.Output, nil, rows, func(row []string) []string { return row })
}

func withReason(text, reason string) string {
	if reason == "" {
		return text
	}
	return text + ": " + reason
}

// countChanges puts the bound's words first if the count is only a bound.
func countChanges(count int, isBound bool, bound string) string {
	switch {
	case isBound:
		return fmt.Sprint(bound, count, " changes")
	case count == 1:
		return "1 change"
	}
	return fmt.Sprint(count, " changes")
}

type fire struct {
	ID            string          `json:"id"`
	At            time.Time       `json:"at"`
	WatchID       string          `json:"watchId"`
	WatchName     string          `json:"watchName"`
	Owner         string          `json:"owner"`
	Kb            string          `json:"kb,omitempty"`
	Status        string          `json:"status"`
	Reason        string          `json:"reason,omitempty"`
	Attempts      int             `json:"attempts"`
	NextAttemptAt time.Time       `json:"nextAttemptAt,omitzero"`
	Changes       []client.Change `json:"changes"`
	Truncated     bool            `json:"truncated"`
	Reset         bool            `json:"reset"`
}

type watchFires struct {
	watchArgument
	Limit int `short:"n" default:"20" help:"The most fires to list."`
}

func (c *watchFires) Run(ctx context.Context, parent *watchCommand) error {
	w, err := client.Call[*struct{ Fires []fire }](ctx, parent.Client(),
		`query($id: ID!, $first: Int!) { watch(id: $id) { fires(first: $first) { `+fireFields+` } } }`, client.Variables{"id": c.Watch, "first": c.Limit})
	if err != nil {
		return err
	}
	if w == nil {
		return missing("watch", c.Watch)
	}
	return printList(parent.Output, []string{"ID", "AT", "STATUS", "CHANGES", "REASON"}, w.Fires, func(f fire) []string {
		changes, reason := countChanges(len(f.Changes), f.Truncated, "more than "), f.Reason
		if f.Reset {
			changes += ", reset"
		}
		if !f.NextAttemptAt.IsZero() {
			reason += fmt.Sprintf("; attempt %d is at %s", f.Attempts+1, formatTime(f.NextAttemptAt))
		}
		return []string{f.ID, formatTime(f.At), f.Status, changes, reason}
	})
}
