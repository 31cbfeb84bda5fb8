package ask

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

// Answer is what was added to the question's note, or the whole of another note.
type Answer struct {
	Path, Text string
}

// Page is the end of one wait.
type Page struct {
	Answers []Answer
	// NextCursor is where to wait for further answers.
	NextCursor string
	HasMore    bool
	// Reset says that an answer may have been missed.
	Reset bool
}

// Wait returns the answers in at most limit changes after a cursor. It waits for
// some up to waitSeconds, or as long as the hub allows.
func (s Service) Wait(ctx context.Context, session *auth.Session, x Exchange, cursor string, limit, waitSeconds int) (*Page, error) {
	filter, err := x.check(s.Hub.Limits())
	if err != nil {
		return nil, err
	}
	if cursor == "" {
		return nil, note.Errorf(note.BadCursor, "the cursor is empty; pass the one that asking returned")
	}
	source, err := s.Kbs.Source(ctx, session, x.Kb, &federation.Detail{Content: true})
	if err != nil {
		return nil, err
	}
	waitSeconds = min(waitSeconds, s.Hub.Limits().MaxWaitSeconds)
	deadline := time.Now().Add(time.Duration(waitSeconds) * time.Second)
	result := &Page{NextCursor: cursor}
	for {
		query := hub.FeedQuery{Cursor: result.NextCursor, From: note.Now, Filter: filter, Limit: min(limit, s.Hub.Limits().MaxPageRows)}
		page, err := source.Changes(ctx, session, query, waitSeconds)
		if err != nil {
			return nil, err
		}
		if result.Answers, err = s.answers(ctx, session, x, page); err != nil {
			return nil, err
		}
		result.NextCursor, result.HasMore, result.Reset = page.NextCursor, page.HasMore, result.Reset || page.Reset
		waitSeconds = int(time.Until(deadline).Round(time.Second).Seconds())
		// A quiet page means that the time is up, or that the hub is stopping.
		if len(result.Answers) > 0 || page.Quiet() || waitSeconds <= 0 {
			return result, nil
		}
	}
}

// answers gives one answer for each note, however often the page has it.
func (s Service) answers(ctx context.Context, session *auth.Session, x Exchange, page *note.Page) (answers []Answer, err error) {
	var paths []string
	histories := map[string][]note.Change{}
	for _, change := range page.Changes {
		if histories[change.Path] == nil {
			paths = append(paths, change.Path)
		}
		histories[change.Path] = append(histories[change.Path], change)
	}
	for _, path := range paths {
		var text string
		switch last := histories[path][len(histories[path])-1]; {
		case x.Kb == "" && path == x.Path:
			text, err = s.addition(ctx, session, histories[path])
		case last.Note == nil:
		case last.Note.Remote != nil:
			text = last.Note.Remote.Content
		default:
			text, err = s.text(ctx, last.Version)
		}
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(text) != "" {
			answers = append(answers, Answer{Path: path, Text: text})
		}
	}
	if x.Answer == "" && len(answers) == 0 && len(page.Changes) > 0 && !page.HasMore && page.Changes[len(page.Changes)-1].Event == note.Remove {
		return nil, note.Errorf(note.NotFound, "%q was removed or moved before anyone answered there; look for it, or ask again", x.Path).With("path", x.Path)
	}
	return answers, nil
}

// addition returns what some changes of one path added, all told. It compares
// versions and not the note as it is now, so that the next page repeats nothing.
func (s Service) addition(ctx context.Context, session *auth.Session, changes []note.Change) (string, error) {
	changes = slices.DeleteFunc(changes, func(change note.Change) bool { return change.Event == note.Remove })
	if len(changes) == 0 {
		return "", nil
	}
	first, last := changes[0].Version, changes[len(changes)-1].Version
	history, err := s.Hub.Versions(ctx, session, first, min(2, s.Hub.Limits().MaxPageRows))
	if err != nil {
		return "", err
	}
	var before string
	if len(history) == 2 && history[1].Path == first.Path {
		if before, err = s.text(ctx, history[1].Entry); err != nil {
			return "", err
		}
	}
	after, err := s.text(ctx, last)
	return added(before, after), err
}
