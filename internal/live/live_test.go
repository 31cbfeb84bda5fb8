package live_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/internal/hub/hubfixture"
	"github.com/notewire/notewire/internal/live"
	"github.com/notewire/notewire/note"
)

type fixture struct {
	*hubfixture.Hub
	queries *live.Queries
}

// inFakeTime runs a test on a hub of its own.
func inFakeTime(t *testing.T, test func(*testing.T, fixture)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		h := hubfixture.New(t)
		test(t, fixture{h, live.New(h.Notes)})
	})
}

// settle lets every pause and rest run out.
func settle() {
	time.Sleep(5 * time.Second)
	synctest.Wait()
}

// viewer drains a subscription as a stream does.
type viewer struct {
	session *auth.Session
	query   hub.ListQuery

	mu      sync.Mutex
	results []string
	err     error
}

func describe(list *hub.List) string {
	text := fmt.Sprint(list.TotalCount(), list.HasMore)
	for _, entry := range list.Notes {
		text += fmt.Sprintf(" %s@%d", entry.Path, entry.Version)
	}
	return text
}

func (f fixture) view(t *testing.T, session *auth.Session, query hub.ListQuery) *viewer {
	t.Helper()
	if query.First == 0 {
		query.First = 100
	}
	v, woken := &viewer{session: session, query: query}, make(chan struct{}, 1)
	subscription, err := f.queries.Subscribe(session, query, func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		defer subscription.Close()
		for v.take(subscription.Next(context.Background())) {
			select {
			case <-woken:
			case <-t.Context().Done():
				return
			}
		}
	}()
	return v
}

func (v *viewer) take(result *live.Result, err error) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.err = err; result != nil {
		v.results = append(v.results, describe(result.List))
	}
	return err == nil
}

func (v *viewer) seen() ([]string, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.results), v.err
}

// wantCurrent checks that the last result is that of a fresh query, and that none came twice in a row.
func (f fixture) wantCurrent(t *testing.T, v *viewer) (results []string) {
	t.Helper()
	fresh, err := f.Notes.Notes(t.Context(), v.session, v.query)
	if err != nil {
		t.Fatal(err)
	}
	results, err = v.seen()
	if err != nil || len(results) == 0 || results[len(results)-1] != describe(fresh) {
		t.Fatalf("%+v: got %q and %v, want it to end in %q", v.query, results, err, describe(fresh))
	}
	if len(slices.Compact(slices.Clone(results))) != len(results) {
		t.Fatalf("%+v: a result was sent again unchanged: %q", v.query, results)
	}
	return results
}

func ofType(name string) note.Filter { return note.Filter{Types: []string{name}} }

func TestWritesOfAnotherTypeCostNoQueryAndNoSQL(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f fixture) {
		const queries, notes, batch = 1000, 10_000, 500
		writeMemos := func(folder string, notes int) (statements int64) {
			before := f.Store.Statements()
			for from := 0; from < notes; from += batch {
				edits := make([]note.Edit, batch)
				for i := range edits {
					edits[i] = hubfixture.Upsert(fmt.Sprintf("%s/%d.md", folder, from+i), "---\ntype: memo\n---\n")
				}
				f.Edit(t, edits...)
			}
			settle()
			return f.Store.Statements() - before
		}
		f.Put(t, "loads the credential.md", "")
		perBatch := writeMemos("alone", batch)

		var last *viewer
		for i := range queries {
			last = f.view(t, f.Admin, hub.ListQuery{Filter: ofType("task"), Where: []note.FieldMatch{{Field: "board", Equals: i}}})
		}
		settle()
		if got, want := writeMemos("watched", notes), perBatch*notes/batch; got != want {
			t.Errorf("the writes took %d statements, and %d without live queries", got, want)
		}
		if got := f.queries.Evaluations(); got != queries {
			t.Errorf("got %d evaluations, want only the first of each of %d queries", got, queries)
		}

		f.Put(t, "task.md", fmt.Sprintf("---\ntype: task\nboard: %d\n---\n", queries-1))
		settle()
		if results := f.wantCurrent(t, last); len(results) != 2 || f.queries.Evaluations() != queries+1 {
			t.Errorf("a new task gave %q and %d evaluations in all", results, f.queries.Evaluations())
		}
	})
}

func TestOnlyTheSameAccessSharesAnEvaluation(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f fixture) {
		var viewers []*viewer
		for i := range 20 {
			user := f.User(t, fmt.Sprint("user", i), acl.Rules{Read: []string{fmt.Sprintf("team%d/**", i%2)}})
			viewers = append(viewers, f.view(t, user, hub.ListQuery{}))
		}
		settle()
		before := f.queries.Evaluations()
		f.Edit(t, hubfixture.Upsert("team0/a.md", ""), hubfixture.Upsert("team1/b.md", ""))
		settle()
		for _, v := range viewers {
			f.wantCurrent(t, v)
		}
		if got := f.queries.Evaluations() - before; got != 2 || f.queries.Open() != 2 {
			t.Errorf("got %d evaluations of %d queries, want one for each team", got, f.queries.Open())
		}

		if _, err := f.Auth.RemoveUser(t.Context(), f.Admin, "user0"); err != nil {
			t.Fatal(err)
		}
		f.Put(t, "team0/later.md", "")
		settle()
		if results, err := viewers[0].seen(); note.CodeOf(err) != note.Unauthenticated || len(results) != 2 {
			t.Errorf("a removed user got %q and %v", results, err)
		}
		f.wantCurrent(t, viewers[2])
	})
}

func TestABurstIsCoalesced(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f fixture) {
		v := f.view(t, f.Admin, hub.ListQuery{})
		for i := range 100 {
			f.Put(t, fmt.Sprint(i, ".md"), "")
			time.Sleep(5 * time.Millisecond)
		}
		settle()
		if results := f.wantCurrent(t, v); len(results) < 5 || f.queries.Evaluations() > 12 {
			t.Errorf("half a second of writes gave %d results from %d evaluations", len(results), f.queries.Evaluations())
		}
	})
}

func TestAnEditOutsideTheResultCostsNoQuery(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f fixture) {
		f.Put(t, "a.md", "---\nstatus: done\n---\n")
		v := f.view(t, f.Admin, hub.ListQuery{Where: []note.FieldMatch{{Field: "status", Equals: "open"}}})
		settle()
		f.Edit(t, hubfixture.Upsert("a.md", "---\nstatus: done\n---\nedited"), hubfixture.Move("a.md", "b.md"), hubfixture.Hide("b.md"))
		settle()
		if f.wantCurrent(t, v); f.queries.Evaluations() != 1 {
			t.Errorf("got %d evaluations, want only the first", f.queries.Evaluations())
		}
	})
}

func TestAPageThatEndsAtItsBytesStaysCurrent(t *testing.T) {
	inFakeTime(t, func(t *testing.T, f fixture) {
		large := strings.Repeat("x", f.Notes.Limits().MaxPageBytes/2+1)
		f.Edit(t, hubfixture.Upsert("a.md", large), hubfixture.Upsert("b.md", ""), hubfixture.Upsert("c.md", large), hubfixture.Upsert("d.md", ""))
		v := f.view(t, f.Admin, hub.ListQuery{})
		for _, edit := range []note.Edit{hubfixture.Upsert("e.md", ""), hubfixture.Move("a.md", "z.md"), hubfixture.Move("z.md", "0.md"), hubfixture.Hide("c.md")} {
			settle()
			f.Edit(t, edit)
			settle()
			f.wantCurrent(t, v)
		}
	})
}

func TestALiveResultEndsEqualToAFreshQuery(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inFakeTime(t, func(t *testing.T, f fixture) { wander(t, f, rand.New(rand.NewPCG(seed, 0))) })
		})
	}
}

// wander makes random writes and changes of access under random queries.
func wander(t *testing.T, f fixture, random *rand.Rand) {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	path := func() string { return pick("a/", "a/deep/", "b/", "") + pick("1", "2", "3") + ".md" }
	rules := func() acl.Rules {
		return acl.Rules{Read: []string{pick("a/**", "b/**", "none/**")}, Subgraphs: []string{pick("red", "blue")}}
	}
	sessions := []*auth.Session{f.Admin, f.User(t, "ada", rules()), f.User(t, "bob", rules())}
	filters := []note.Filter{{}, ofType("task"), {IncludePatterns: []string{"a/**"}, ExcludePatterns: []string{"a/deep/**"}}}
	wheres := [][]note.FieldMatch{nil, {{Field: "status", Equals: "open"}}, {{Field: "status", Exists: new(false)}}}
	var viewers []*viewer
	accepted := 0
	for step := range 200 {
		if step%4 == 0 {
			viewers = append(viewers, f.view(t, sessions[random.IntN(3)], hub.ListQuery{
				Filter: filters[random.IntN(3)], Where: wheres[random.IntN(3)], Order: note.Order(pick("PATH", "NEWEST")), First: []int{1, 3, 100}[random.IntN(3)],
			}))
		}
		edit := hubfixture.Upsert(path(), fmt.Sprintf("---\ntype: %s\nsubgraph: %s\n%s\n---\n%d",
			pick("task", "memo"), pick("red", "blue", "green"), pick("status: open", "status: done", ""), step))
		switch random.IntN(10) {
		case 0, 1:
			edit = hubfixture.Move(path(), path())
		case 2:
			edit = hubfixture.Hide(path())
		case 3:
			f.Grant(t, pick("ada", "bob"), rules())
		case 4:
			if _, err := f.Auth.SetPublicAccess(t.Context(), f.Admin, acl.Rules{Subgraphs: []string{pick("green", "none")}}); err != nil {
				t.Fatal(err)
			}
		}
		// A move from nowhere, or onto a note, is refused.
		if _, err := f.Notes.Update(t.Context(), f.Admin, []note.Edit{edit}, ""); err == nil {
			accepted++
		}
		time.Sleep(time.Duration(random.IntN(3)) * 20 * time.Millisecond)
		if random.IntN(5) == 0 {
			settle()
			for _, v := range viewers {
				f.wantCurrent(t, v)
			}
		}
	}
	if accepted < 100 {
		t.Fatalf("only %d writes were accepted", accepted)
	}
}
