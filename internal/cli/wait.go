package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

func init() {
	register(command{name: "wait", help: "Wait for changes and print them, from where the last run stopped.", group: groupFollow, grammar: &waitCommand{}})
}

// resetEvent stands in the output for a page's reset.
const resetEvent = "RESET"

var (
	errReported = errors.New("a page was reported")
	errTimeUp   = errors.New("time is up")
)

type waitCommand struct {
	FilterFlags
	Kb            string        `notempty:"" placeholder:"NAME" help:"Follow this remote knowledge base."`
	Follow        bool          `short:"f" help:"Keep going after the first changes."`
	Timeout       time.Duration `placeholder:"DURATION" help:"Stop after this long, such as 30s. The exit status is 124 if nothing came."`
	FromBeginning bool          `help:"Start with every note that exists, and do so again after a reset."`
	CursorFile    string        `xor:"place" notempty:"" placeholder:"FILE" help:"Keep the cursor here, not in your state folder."`
	Consumer      string        `xor:"place" notempty:"" placeholder:"NAME" help:"Keep the cursor on the hub, under this name."`
	Interval      time.Duration `placeholder:"DURATION" help:"Ask at this interval, and hold no request open."`
	Exec          string        `notempty:"" placeholder:"COMMAND" help:"Run this shell command for each page, with the page as JSON on its standard input. The cursor moves only if it succeeds."`
	Content       bool          `help:"Put each note's present text and fields into the JSON."`
	Output
	Connection
}

func (c *waitCommand) Validate() error {
	switch {
	case c.Timeout < 0 || c.Interval < 0:
		return errors.New("--timeout and --interval cannot be negative")
	case c.Content && !c.JSON && c.Exec == "":
		return errors.New("--content goes with --json or --exec")
	}
	return nil
}

func (c *waitCommand) Run(ctx context.Context) error {
	waiting := ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeoutCause(ctx, c.Timeout, errTimeUp)
		defer cancel()
	}
	run := &waitRun{waitCommand: c, hub: c.Client(), report: troubleTeller()}
	err := run.follow(ctx, waiting)
	switch {
	case errors.Is(err, errReported), errors.Is(err, errTimeUp) && run.reported:
		return nil
	case errors.Is(err, errTimeUp) && !run.answered:
		return timeoutError{fmt.Errorf("no answer from the feed within %s; run the same command to try again", c.Timeout)}
	case errors.Is(err, errTimeUp):
		return timeoutError{fmt.Errorf("no changes within %s; run the same command to go on waiting", c.Timeout)}
	case c.Follow && ctx.Err() != nil:
		return nil
	case note.CodeOf(err) == note.BadCursor && run.file != "":
		return fmt.Errorf("%w (it came from %s; delete that file to start again)", err, run.file)
	}
	return err
}

// waitRun is the state of one wait.
type waitRun struct {
	*waitCommand
	hub    *client.Client
	report func(error, time.Duration)
	file   cursorFile
	cursor string
	// answered and reported say whether any page came, and any with news.
	answered, reported bool
	// unfinished says that the last page handed on had more after it.
	unfinished bool
}

// follow waits until waiting ends. A page that has come is dealt with under ctx,
// so that a time-out never cuts a command short or leaves a cursor unsaved.
func (r *waitRun) follow(ctx, waiting context.Context) error {
	viewer, err := r.hub.Viewer(waiting)
	if err != nil {
		return err
	}
	if allowsNothing(viewer.Access) && viewer.Name != "" {
		tell("warning: %s has no access, so no change will come until an admin grants some", viewer.Name)
	}
	r.warnOfUnknownTopics(waiting)
	following := r.following()
	if r.Consumer == "" {
		if r.file, r.cursor, err = openCursor(r.CursorFile, viewer, following.Feed); err != nil {
			return err
		}
		following.Cursor = r.cursor
	}
	return r.hub.Follow(waiting, following, func(page client.Page) error { return r.handle(ctx, page) })
}

// warnOfUnknownTopics only warns, since a worker may start before its topic is made.
func (r *waitRun) warnOfUnknownTopics(ctx context.Context) {
	if len(r.Topic) == 0 || r.Kb != "" {
		return
	}
	topics, err := listTopics(ctx, r.hub)
	for _, name := range r.Topic {
		if err == nil && !slices.ContainsFunc(topics, func(t topic) bool { return t.Name == note.Label(name) }) {
			tell("warning: there is no topic %s that you may read; 'notewire topic ls' lists them", name)
		}
	}
}

func (r *waitRun) following() client.Following {
	following := client.Following{
		Feed:     client.Feed{From: note.Now, Filter: r.Filter(), Kb: r.Kb, Consumer: r.Consumer},
		Interval: r.Interval,
		Report:   r.report,
	}
	switch {
	case r.Interval > 0:
		following.Mode = client.Poll
	case r.Kb != "":
		following.Mode = client.LongPoll
	}
	if r.FromBeginning {
		following.From = note.Beginning
	}
	switch {
	case r.Content:
		following.Fields = client.ChangeFields + " actor note { " + client.NoteFields + " }"
	case r.JSON || r.Exec != "":
		following.Fields = client.ChangeFields + " actor"
	default:
		following.Fields = "event path previousPath"
	}
	return following
}

// handle hands a page on, and only then saves its cursor.
func (r *waitRun) handle(ctx context.Context, page client.Page) error {
	// Every first snapshot starts with a reset, which is no news by itself.
	news := len(page.Changes) > 0 || page.Reset && (r.cursor != "" || !r.FromBeginning)
	if err := r.deliver(ctx, page); err != nil {
		return err
	}
	if err := r.save(ctx, page.NextCursor); err != nil {
		return err
	}
	if !r.answered && !news && !page.HasMore && isTerminal(os.Stderr) {
		tell("Waiting for changes. Ctrl-C stops.")
	}
	r.answered, r.reported = true, r.reported || news
	if r.Follow || !news {
		return nil
	}
	if page.HasMore && isTerminal(os.Stderr) {
		tell("More is waiting. Run the same command again, or add --follow.")
	}
	return errReported
}

func (r *waitRun) deliver(ctx context.Context, page client.Page) error {
	if r.Exec == "" {
		if page.Reset {
			if err := r.Print(map[string]string{"event": resetEvent}, resetEvent); err != nil {
				return err
			}
		}
		return printChanges(r.Output, page.Changes)
	}
	// A command that keeps a copy must hear that a snapshot is complete.
	completes := r.FromBeginning && r.unfinished && !page.HasMore
	if len(page.Changes) == 0 && !page.Reset && !completes {
		return nil
	}
	r.unfinished = page.HasMore
	if err := runShell(ctx, r.Exec, jsonLines(page)); err != nil {
		return fmt.Errorf("the command of --exec failed (%w); the next run gets the same changes again", err)
	}
	return nil
}

// ackGrace is how long an acknowledgement may go on after a signal.
const ackGrace = 2 * time.Second

func (r *waitRun) save(ctx context.Context, cursor string) error {
	if r.answered && cursor == r.cursor {
		return nil
	}
	r.cursor = cursor
	if r.Consumer == "" {
		return r.file.save(cursor)
	}
	// What was printed should be acknowledged even if a signal comes just then.
	acking, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(ackGrace, cancel) })()
	return client.Retry(acking, r.report, func() error { return r.hub.Acknowledge(acking, r.Consumer, cursor) })
}
