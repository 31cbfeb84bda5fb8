package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// aliased selects a field many times.
func aliased(times int, field string) string {
	var selection strings.Builder
	for i := range times {
		fmt.Fprintf(&selection, " a%d: %s", i, field)
	}
	return selection.String()
}

func TestASmallQueryCannotMakeAHugeAnswer(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t, "--max-note-bytes", "1000", "--max-page-bytes", "1000").Admin
	admin.Put(t, "a.md", strings.Repeat("x", 1000))
	admin.Do(t, `{ note(path: "a.md") {`+aliased(100, "content")+"} }", nil).Refused(t, "LIMIT_EXCEEDED", "--max-page-bytes")
	if errors := admin.Do(t, "{ viewer {"+strings.Repeat(" a: id a: name", 50)+"} }", nil).Errors; len(errors) == 0 || len(errors) > 100 {
		t.Errorf("2,500 conflicts give %d errors", len(errors))
	}
}

func TestDefaultPageSizesYieldToALowerLimit(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t, "--max-page-rows", "2").Admin
	admin.Write(t, numbered("a", 0, 3)...)
	for _, query := range []string{`{ changesSince(from: BEGINNING) { hasMore } }`, `{ notes { hasMore } }`} {
		if !hubtest.Query[struct{ HasMore bool }](t, admin, query, nil).HasMore {
			t.Errorf("%s ignores the limit", query)
		}
	}
}

func TestPastALimitComesARefusalThatNamesIt(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t, "--max-note-bytes", "1000", "--max-front-matter-bytes", "100", "--max-request-bytes", "200000").Admin
	admin.Put(t, "full.md", strings.Repeat("x", 1000))
	for _, c := range []struct {
		flag     string
		response *hubtest.Response
	}{
		{"max-note-bytes", admin.Edit(t, hubtest.Upsert("a.md", strings.Repeat("x", 1001)))},
		{"max-note-bytes", admin.Edit(t, hubtest.Append("full.md", "x"))},
		{"max-front-matter-bytes", admin.Edit(t, hubtest.Upsert("a.md", hubtest.InSubgraph(strings.Repeat("x", 100), "")))},
		{"max-path-bytes", admin.Edit(t, hubtest.Upsert(strings.Repeat("x", 1025), ""))},
		{"max-request-bytes", admin.Edit(t, hubtest.Upsert("a.md", strings.Repeat("x", 200_000)))},
		{"max-edits", admin.Edit(t, numbered("a", 0, 1001)...)},
		{"max-page-rows", admin.Ask(t, feed{Limit: 1001})},
		{"max-page-rows", admin.Do(t, `{ notes(first: 1001) { totalCount } }`, nil)},
		{"max-patterns", admin.Ask(t, feed{Filter: vars{"includePatterns": slices.Repeat([]string{"a"}, 101)}})},
		{"max-wait-seconds", admin.Ask(t, feed{Wait: 56})},
		// This is not GraphQL, so only a refusal that comes before parsing names the limit.
		{"max-query-bytes", admin.Do(t, strings.Repeat("?", 64<<10+1), nil)},
		{"max-query-bytes", refusal(t, admin.Open(t, strings.Repeat("?", 64<<10+1), nil))},
		{"max-query-tokens", admin.Do(t, "{ viewer { "+aliased(3400, "id")+"} }", nil)},
		// Validation compares every two fields of one name.
		{"max-query-tokens", admin.Do(t, "{ viewer { "+strings.Repeat("id ", 9000)+"} }", nil)},
		{"max-query-depth", admin.Do(t, "{ __schema { types { "+strings.Repeat("ofType { ", 20)+"name"+strings.Repeat("}", 23), nil)},
		{"max-query-cost", admin.Do(t, "{"+aliased(200, "notes(first: 1000) { notes { path title hash } }")+"}", nil)},
		{"max-query-cost", admin.Do(t, "{ notes(first: 1000) { notes { "+strings.Repeat("a", 60_000)+": id } } }", nil)},
		{"max-query-cost", admin.Do(t, "{ __schema { types { fields {"+aliased(1000, "description")+"} } } }", nil)},
	} {
		t.Run(c.flag, func(t *testing.T) { c.response.Refused(t, "LIMIT_EXCEEDED", "--"+c.flag) })
	}
	for _, f := range []feed{{Limit: -1}, {Wait: -1}, {Filter: vars{"includePatterns": []string{"a["}}}} {
		admin.Ask(t, f).Refused(t, "BAD_INPUT")
	}

	// Each fragment doubles the one before, in a document of two kilobytes.
	doubling := "{ viewer { ...f40 } } fragment f0 on Viewer { id }"
	for i := range 40 {
		doubling += fmt.Sprintf(" fragment f%d on Viewer { ...f%d ...f%d }", i+1, i, i)
	}
	if response := admin.Do(t, doubling, nil); response.Code() != "LIMIT_EXCEEDED" {
		response.OK(t)
	}
}

func TestOpenStreamsAreBoundedAndFreed(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, "--max-streams-per-credential", "2", "--max-streams", "3")
	ada := hub.NewUser(t, "ada", access{})
	first := hub.Admin.Listen(t, feed{})
	hub.Admin.Listen(t, feed{})
	refusal(t, hub.Admin.Subscribe(t, feed{})).Refused(t, "TOO_MANY_STREAMS", "--max-streams-per-credential")
	hub.Admin.Ask(t, feed{Cursor: first.LastID, Wait: 55}).Refused(t, "TOO_MANY_STREAMS")
	ada.Listen(t, feed{})
	refusal(t, ada.Subscribe(t, feed{})).Refused(t, "TOO_MANY_STREAMS", "--max-streams")
	hub.Admin.Put(t, "a.md", "")

	first.Close()
	hubtest.Eventually(t, "the dropped stream's place is free", func() bool {
		stream := hub.Admin.Subscribe(t, feed{})
		return stream.Response.Body == "" && stream.Next(t).Code() == ""
	})
}
