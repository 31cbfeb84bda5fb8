package graph

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

// gapFeed runs a hook between a poll's first read and its parking.
type gapFeed struct {
	hub.Feed
	inGap func()
}

func (f *gapFeed) Next(ctx context.Context, page *note.Page) error {
	err := f.Feed.Next(ctx, page)
	f.inGap()
	f.inGap = func() {}
	return err
}

func TestAWriteBetweenReadingAndParkingWakesThePoll(t *testing.T) {
	r := newRig(t, time.Hour, false)
	r.wake()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// The wait outlasts ctx, so only a wake-up can end the poll well.
	page, err := r.Hub.Park(ctx, r.admin, 3600, func(wake func()) (hub.Feed, error) {
		feed, err := r.Hub.Follow(r.admin, hub.FeedQuery{From: note.Now, Limit: 10}, wake)
		return &gapFeed{feed, func() { r.write("n", 1, "text") }}, err
	})
	if err != nil || len(page.Changes) != 1 {
		t.Fatalf("got %+v, %v", page, err)
	}
}

func TestALongLogIsReadByIndexAndInBoundedSteps(t *testing.T) {
	r := newRig(t, time.Hour, false)
	token := r.user("ada", "open/**")
	start := r.Hub.Head()
	r.tamper(fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT %d + 1 UNION ALL SELECT i + 1 FROM n LIMIT 100000)
		INSERT INTO log SELECT i, i, '', '', '', '', i, 'closed/' || i, '', '', '', '', 0, 1, '', x'', x'' FROM n`, start.Position))
	// A hub that starts now has only the newest of those in memory.
	db := must(store.OpenSQLite(t.Context(), r.file))
	defer db.Close()
	notes := must(hub.Open(t.Context(), db, r.Auth, note.DefaultLimits()))
	must(notes.Update(t.Context(), r.admin, []note.Edit{{Upsert: &note.UpsertEdit{Path: "open/a.md"}}}, ""))
	ada := must(r.Auth.Bearer(t.Context(), token))

	middle, before := note.Cursor{Position: 50_000, Tag: 50_000}, db.Statements()
	page := must(notes.Changes(t.Context(), ada, hub.FeedQuery{Cursor: middle.String(), From: note.Now, Limit: 10}, 0))
	if statements := db.Statements() - before; !page.HasMore || page.Reset || statements < 1 || statements > 10_000/512+2 {
		t.Errorf("a cursor in the middle took %d statements for %+v", statements, page)
	}

	calls := 0
	for page = (&note.Page{NextCursor: start.String(), HasMore: true}); page.HasMore; calls++ {
		from := must(note.ParseCursor(page.NextCursor))
		page = must(notes.Changes(t.Context(), ada, hub.FeedQuery{Cursor: page.NextCursor, From: note.Now, Limit: 10}, 0))
		if step := must(note.ParseCursor(page.NextCursor)).Position - from.Position; step < 1 || step > 10_000 || page.Reset {
			t.Fatalf("call %d went %d rows on, with reset %v", calls, step, page.Reset)
		}
	}
	if len(page.Changes) != 1 || page.Changes[0].Path != "open/a.md" || calls != 11 {
		t.Errorf("%d calls ended in %+v", calls, page)
	}
}

func TestTheDocumentCacheStaysWithinItsBytes(t *testing.T) {
	cache, padding := newDocumentCache(), strings.Repeat(" ", 60_000)
	for i := range 1000 {
		cache.Add(t.Context(), fmt.Sprint(i, padding), &ast.QueryDocument{})
	}
	cache.byText.CleanUp()
	if bytes, kept := cache.byText.WeightedSize(), cache.byText.EstimatedSize(); bytes > documentCacheBytes || kept == 0 || kept > 4 {
		t.Errorf("the cache keeps %d documents in %d bytes", kept, bytes)
	}
}

func TestAliasesOfAPlainFieldCannotMakeAnAnswerWithoutBound(t *testing.T) {
	r := newRig(t, time.Hour, false)
	r.write(strings.Repeat("long", 250), 1000, "")
	var aliases strings.Builder
	for i := range 200 {
		fmt.Fprintf(&aliases, " a%d: path", i)
	}
	request := must(http.NewRequest(http.MethodGet, r.server.URL+"?query="+url.QueryEscape("{ notes(first: 1000) { notes {"+aliases.String()+" } } }"), nil))
	request.Header.Set("Authorization", r.key)
	response, err := r.server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body := string(must(io.ReadAll(response.Body))); len(body) > 1000 || !strings.Contains(body, "max-page-bytes") {
		t.Errorf("the answer has %d bytes: %.300s", len(body), body)
	}
}
