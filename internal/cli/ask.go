package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/alecthomas/kong"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "ask", help: "Append a question to a note, wait for an answer and print it.", group: groupFollow, grammar: &askCommand{}})
}

// askPollSeconds stays under the 30 s after which many proxies give up.
const askPollSeconds = 25

type askCommand struct {
	Path     string        `arg:"" help:"The note to ask in. It is created if it is missing."`
	Question string        `arg:"" optional:"" help:"The text to append, or - for standard input."`
	Answer   string        `notempty:"" placeholder:"GLOB" help:"Wait for a note in this folder or that matches this glob, and print all of it."`
	Kb       string        `notempty:"" placeholder:"NAME" help:"Look for the note of --answer on this remote knowledge base."`
	Timeout  time.Duration `placeholder:"DURATION" help:"Stop after this long, such as 10m, with exit status 124."`
	Cursor   string        `notempty:"" placeholder:"CURSOR" help:"In place of a question: go on waiting where an earlier run stopped."`
	Output
	Connection
}

type answer struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

type answerPage struct {
	Answers    []answer `json:"answers"`
	NextCursor string   `json:"nextCursor"`
	HasMore    bool     `json:"hasMore"`
	Reset      bool     `json:"reset"`
}

func (c *askCommand) Validate() error {
	switch {
	case c.Timeout < 0:
		return errors.New("--timeout cannot be negative")
	case c.Path != "" && (c.Question == "") == (c.Cursor == ""):
		return errors.New("give either a question, or --cursor to go on waiting for an earlier one")
	case c.Kb != "" && c.Answer == "":
		return errors.New("--kb needs --answer, since another hub answers in a note of its own")
	}
	return nil
}

func (c *askCommand) Run(ctx context.Context, parsed *kong.Context) error {
	hub := c.Client()
	if c.Cursor == "" {
		if err := c.ask(ctx, hub); err != nil {
			return err
		}
	}
	if isTerminal(os.Stderr) {
		tell("Waiting for an answer. Ctrl-C stops.")
	}
	page, err := c.wait(ctx, hub)
	switch code := note.CodeOf(err); {
	case err == nil:
		return c.print(page, parsed)
	case errors.Is(err, errTimeUp):
		err = timeoutError{fmt.Errorf("no answer within %s; to go on waiting without asking again, run: %s", c.Timeout, c.resumption(parsed))}
		if c.JSON {
			_ = c.Print(page) // The time-out is the news either way.
		}
	case code != note.NotFound && code != note.BadCursor && !c.JSON:
		tell("The question stands. To go on waiting, run: %s", c.resumption(parsed))
	}
	return err
}

func (c *askCommand) variables() client.Variables {
	glob := c.Answer
	if strings.HasSuffix(glob, "/") || looksLikeFolder(glob) {
		glob = strings.TrimSuffix(glob, "/") + "/**"
	}
	return client.Variables{"path": c.Path, "answer": glob, "kb": c.Kb}
}

// ask is not retried, since a write whose answer was lost may have happened.
func (c *askCommand) ask(ctx context.Context, hub *client.Client) (err error) {
	const mutation = `mutation($path: String!, $question: String!, $answer: String, $kb: String) {
		ask(path: $path, question: $question, answer: $answer, kb: $kb) }`
	variables := c.variables()
	if variables["question"] = c.Question; c.Question == "-" {
		if variables["question"], err = readText(ctx, "-"); err != nil {
			return err
		}
	}
	c.Cursor, err = client.Call[string](ctx, hub, mutation, variables)
	return err
}

// wait returns the first page with answers. It moves c.Cursor along, and a page
// that it returns with an error has none but says where to go on.
func (c *askCommand) wait(ctx context.Context, hub *client.Client) (answerPage, error) {
	const query = `query($path: String!, $cursor: String!, $answer: String, $kb: String, $wait: Int!) {
		answers(path: $path, cursor: $cursor, answer: $answer, kb: $kb, waitSeconds: $wait) { answers { path text } nextCursor hasMore reset } }`
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, errTimeUp)
		defer cancel()
	}
	variables, report := c.variables(), troubleTeller()
	variables["wait"] = askPollSeconds
	last := answerPage{Answers: []answer{}, NextCursor: c.Cursor}
	for len(last.Answers) == 0 {
		variables["cursor"] = c.Cursor
		var page answerPage
		err := client.Retry(ctx, report, func() (err error) {
			page, err = client.Call[answerPage](ctx, hub, query, variables)
			return err
		})
		if err != nil {
			return last, err
		}
		if page.Reset {
			tell("warning: the feed was reset, so an answer may have been missed; look at the notes")
		}
		page.Reset = page.Reset || last.Reset
		last, c.Cursor = page, page.NextCursor
	}
	return last, nil
}

func (c *askCommand) print(page answerPage, parsed *kong.Context) error {
	if c.JSON {
		return c.Print(page)
	}
	for _, answer := range page.Answers {
		if c.Answer != "" {
			tell("Answered in %s:", answer.Path)
		}
		if err := printDocument(strings.TrimSuffix(answer.Text, "\n") + "\n"); err != nil {
			return err
		}
	}
	if page.HasMore {
		tell("More is waiting. For the rest, run: %s", c.resumption(parsed))
	}
	return nil
}

// resumption returns the command that goes on waiting. It never shows a token.
func (c *askCommand) resumption(parsed *kong.Context) string {
	words := []string{"notewire", "ask", c.Path, "--cursor", c.Cursor}
	for _, flag := range [][2]string{{"answer", c.Answer}, {"kb", c.Kb}, {"timeout", c.Timeout.String()}, {"url", c.URL}, {"data", c.Data}} {
		if typed(parsed, flag[0]) {
			words = append(words, "--"+flag[0], flag[1])
		}
	}
	if typed(parsed, "token") {
		words = append(words, "--token", "TOKEN")
	}
	return shellescape.QuoteCommand(words)
}
