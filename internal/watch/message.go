package watch

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// The summary must fit in a chat message.
const (
	summaryLines      = 10
	summaryPathLength = 120
)

// message is the body of a call to a webhook.
type message struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	// Text is what the incoming hooks of chat tools show.
	Text string    `json:"text"`
	Data *fireData `json:"data,omitempty"`
}

type fireData struct {
	ID        string       `json:"id"`
	WatchID   string       `json:"watchId"`
	WatchName string       `json:"watchName"`
	Kb        string       `json:"kb,omitempty"`
	Changes   []changeData `json:"changes"`
	Truncated bool         `json:"truncated"`
	Reset     bool         `json:"reset"`
}

type changeData struct {
	Event        note.Event `json:"event"`
	Path         string     `json:"path"`
	PreviousPath string     `json:"previousPath,omitempty"`
	VersionID    *string    `json:"versionId,omitempty"`
}

func testMessage(hook *store.Webhook) message {
	return message{Type: "webhook.test", Timestamp: time.Now().UTC(), Text: "Notewire can reach the webhook " + quote(hook.Name) + "."}
}

func fireMessage(w *store.Watch, f *store.Fire, part store.Report) message {
	data := &fireData{
		ID: f.ID, WatchID: w.ID, WatchName: w.Name, Kb: w.Kb,
		Changes: make([]changeData, len(part.Changes)), Truncated: len(part.TruncatedFor) > 0, Reset: part.Reset,
	}
	for i, change := range part.Changes {
		data.Changes[i] = changeData{change.Event, change.Path, change.PreviousPath, change.VersionID()}
	}
	return message{Type: "watch.fired", Timestamp: f.At, Text: data.summary(), Data: data}
}

var verbs = map[note.Event]string{note.Create: "New", note.Update: "Changed", note.Move: "Moved", note.Remove: "Removed"}

func (d *fireData) summary() string {
	count := fmt.Sprintf("%d changes", len(d.Changes))
	if d.Truncated {
		count = "more than " + count
	} else if len(d.Changes) == 1 {
		count = "1 change"
	}
	lines := []string{quote(d.WatchName) + ": " + count}
	for _, change := range d.Changes[:min(len(d.Changes), summaryLines)] {
		path := quote(change.Path)
		if change.PreviousPath != "" {
			path = quote(change.PreviousPath) + " to " + path
		}
		lines = append(lines, "• "+verbs[change.Event]+" "+path)
	}
	if len(d.Changes) > summaryLines {
		lines = append(lines, "• …")
	}
	if d.Reset {
		lines = append(lines, "The feed was reset, so changes may be missing.")
	}
	return strings.Join(lines, "\n")
}

// inert disarms the entities and <…> commands of Slack, the end of a code span,
// and mentions, which some tools find even in code.
var inert = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'", "@", "@\u200b")

// quote makes a user's text a code span that can hold no markup, link or mention.
func quote(text string) string {
	if utf8.RuneCountInString(text) > summaryPathLength {
		runes := []rune(text)
		text = "…" + string(runes[len(runes)-summaryPathLength:])
	}
	return "`" + inert.Replace(strings.Map(func(r rune) rune {
		if isControl(r) {
			return utf8.RuneError
		}
		return r
	}, text)) + "`"
}
