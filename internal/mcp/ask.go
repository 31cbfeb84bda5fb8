package mcp

import (
	"context"
	"maps"

	"github.com/notewire/notewire/internal/ask"
	"github.com/notewire/notewire/internal/gqlhttp"
	"github.com/notewire/notewire/note"
)

type askArguments struct {
	Path        string `json:"path" jsonschema:"The note to ask in. It is created if it is missing."`
	Question    string `json:"question,omitempty" jsonschema:"The markdown to append. Leave it out when you pass cursor."`
	Cursor      string `json:"cursor,omitempty" jsonschema:"The nextCursor of an earlier call, to go on waiting without asking again."`
	Answer      string `json:"answer,omitempty" jsonschema:"A glob. The answer is then a note that matches it, such as answers/**."`
	Kb          string `json:"kb,omitempty" jsonschema:"The remote knowledge base in which answer is looked for."`
	WaitSeconds *int   `json:"waitSeconds,omitempty" jsonschema:"How long to wait: 45 s by default, and at most. 0 asks and returns at once."`
}

type answer struct {
	Path      string `json:"path"`
	Text      string `json:"text" jsonschema:"The lines that were added to the question's note, or the whole of any other note."`
	Truncated bool   `json:"truncated,omitempty" jsonschema:"The text is cut short. read_note has the rest."`
}

type askResult struct {
	Answers    []answer `json:"answers" jsonschema:"Empty if nobody has answered yet."`
	NextCursor string   `json:"nextCursor"`
	HasMore    bool     `json:"hasMore" jsonschema:"More changes are ready at nextCursor."`
	Reset      bool     `json:"reset" jsonschema:"An answer may have been missed. Look with read_note."`
}

func (c caller) askNote(ctx context.Context, in askArguments) (out askResult, err error) {
	wait := longestWait
	if in.WaitSeconds != nil {
		wait = c.wait(max(0, *in.WaitSeconds))
	}
	asking, exchange, cursor := ask.Service{Hub: c.hub, Kbs: c.kbs}, ask.Exchange{Path: in.Path, Answer: in.Answer, Kb: in.Kb}, in.Cursor
	if cursor != "" && in.Question != "" {
		return out, note.Errorf(note.BadInput, "question and cursor are both given, and nothing was asked; pass question to ask, or cursor to go on waiting")
	}
	if cursor == "" {
		if cursor, err = asking.Ask(ctx, c.session, exchange, in.Question); err != nil {
			return out, err
		}
	}
	out.Answers, err = fit(c.rows(0, 100), func(limit int) ([]answer, error) {
		page, err := asking.Wait(ctx, c.session, exchange, cursor, limit, wait)
		if err != nil {
			return nil, err
		}
		out = askResult{NextCursor: page.NextCursor, HasMore: page.HasMore, Reset: page.Reset}
		answers := make([]answer, len(page.Answers))
		for i, found := range page.Answers {
			answers[i].Path = found.Path
			answers[i].Text, answers[i].Truncated = clip(found.Text, resultBytes)
		}
		return answers, nil
	})
	switch {
	case ranOut(ctx, err):
		return askResult{Answers: []answer{}, NextCursor: cursor}, nil
	case err != nil && in.Cursor == "" && note.CodeOf(err) != note.NotFound:
		return out, afterAsking(err, cursor)
	}
	return out, err
}

// afterAsking adds to an error that the question stands.
func afterAsking(err error, cursor string) error {
	presented := gqlhttp.Present(err)
	code, _ := presented.Extensions["code"].(string)
	failed := note.Errorf(note.Code(code), "%s. The question was asked, so do not repeat it; pass cursor to go on waiting", presented.Message).With("cursor", cursor)
	maps.Copy(failed.Details, presented.Extensions)
	return failed
}
