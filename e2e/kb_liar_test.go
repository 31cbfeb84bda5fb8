package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// liar is a provider that pairs properly, and then answers as a test says.
type liar struct {
	calls  atomic.Int64
	answer atomic.Pointer[http.HandlerFunc]
}

func addLiar(t *testing.T, hub *hubtest.Hub, name string) *liar {
	t.Helper()
	l := &liar{}
	l.says(`{"viewer":{"access":{"subgraphs":[],"read":["**"]}}}`)
	address := serveMock(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // Only then does a caller that leaves end the context.
		l.calls.Add(1)
		(*l.answer.Load())(w, r)
	})
	invite := redirected(hubtest.Invite{Audience: name, Kid: "kid", Secret: "secret"}, address)
	hub.Admin.Do(t, addKb, vars{"name": name, "invite": invite.Invite}).OK(t)
	return l
}

func (l *liar) does(answer http.HandlerFunc) { l.answer.Store(&answer) }

func (l *liar) says(data string) { l.does(raw(`{"data":` + data + `}`)) }

func raw(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func silent(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// forged returns an object as JSON, with some of its fields replaced.
func forged(proper, replaced vars) json.RawMessage {
	for name, value := range replaced {
		proper[name] = value
	}
	encoded, _ := json.Marshal(proper)
	return encoded
}

func forgedNote(replaced vars) json.RawMessage {
	return forged(vars{"id": "1", "path": "a.md", "title": "A", "content": "text", "hash": hashOf("text"), "versionId": "1",
		"updatedAt": "2020-01-01T00:00:00Z", "subgraphs": []string{}, "warnings": []string{}, "fields": vars{}}, replaced)
}

func forgedChange(replaced vars) json.RawMessage {
	return forged(vars{"event": "CREATE", "path": "a.md", "versionId": "1", "hash": hashOf("text"), "at": "2020-01-01T00:00:00Z", "note": forgedNote(nil)}, replaced)
}

func forgedPage(replaced vars) http.HandlerFunc {
	page := forged(vars{"changes": []any{forgedChange(nil)}, "nextCursor": "c2", "hasMore": false, "reset": false}, replaced)
	return raw(`{"data":{"changesSince":` + string(page) + `}}`)
}

func TestALyingKbCostsAClearError(t *testing.T) {
	t.Parallel()
	// The limits make the largest answer 2 MiB.
	hub := hubtest.Start(t, "--max-page-bytes", "262144", "--max-note-bytes", "262144")
	l, lab := addLiar(t, hub, "lab"), kbReader{hub.Admin}
	var elsewhere atomic.Int64
	bait := serveMock(t, func(http.ResponseWriter, *http.Request) { elsewhere.Add(1) })
	withChange := func(replaced vars) http.HandlerFunc {
		return forgedPage(vars{"changes": []any{forgedChange(replaced)}})
	}
	withNote := func(replaced vars) http.HandlerFunc { return withChange(vars{"note": forgedNote(replaced)}) }
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, strings.Repeat(" ", 1<<16))
		}
	}
	long := strings.Repeat("x", 100_000)
	asked := feed{Cursor: "c1", Fields: "event path previousPath note { title content subgraphs fields warnings updatedAt }"}
	l.does(forgedPage(nil))
	lab.poll(t, asked).Changes.Want(t, "CREATE a.md")

	for name, lie := range map[string]struct {
		answer  http.HandlerFunc
		mention string
	}{
		"a huge answer":            {raw(strings.Repeat(" ", 3<<20)), "over the limit"},
		"an endless answer":        {endless, "over the limit"},
		"a web page":               {raw("<html>"), "not the expected JSON"},
		"no data":                  {raw(`{"data":{"other":1}}`), "cannot be used"},
		"a flood of errors":        {raw(`{"errors":[{"message":"` + long + `"}` + strings.Repeat(",{}", 100_000) + `]}`), "xxx"},
		"a redirect":               {http.RedirectHandler(bait, http.StatusTemporaryRedirect).ServeHTTP, "redirects are not followed"},
		"a path that climbs":       {withChange(vars{"path": "../../etc/a.md"}), "../../etc/a.md"},
		"an absolute path":         {withChange(vars{"event": "REMOVE", "path": "/a.md"}), "/a.md"},
		"a move from outside":      {withChange(vars{"event": "MOVE", "previousPath": `..\a.md`}), "the path"},
		"a note that climbs":       {withNote(vars{"path": "a/../../b.md"}), "a/../../b.md"},
		"an unknown event":         {withChange(vars{"event": "RUN"}), "not an event"},
		"a time that is a flood":   {withChange(vars{"at": long}), "time"},
		"no time":                  {withNote(vars{"updatedAt": nil}), "time"},
		"content of another hash":  {withNote(vars{"content": "other"}), "does not have its hash"},
		"a huge title":             {withNote(vars{"title": long}), "too long"},
		"a huge subgraph":          {withNote(vars{"subgraphs": []string{long}}), "subgraph is over"},
		"many warnings":            {withNote(vars{"warnings": make([]string, 1000)}), "more than 10"},
		"fields that are a list":   {withNote(vars{"fields": []int{}}), "not an object"},
		"more changes than asked":  {forgedPage(vars{"changes": slices.Repeat([]any{forgedChange(nil)}, 501)}), "more than 500"},
		"a cursor that stays":      {forgedPage(vars{"nextCursor": "c1"}), "does not move"},
		"more from the same place": {forgedPage(vars{"nextCursor": "c1", "changes": []any{}, "hasMore": true}), "does not move"},
		"a cursor with a newline":  {forgedPage(vars{"nextCursor": "c2\nevent: complete"}), "not a cursor"},
	} {
		t.Run(name, func(t *testing.T) {
			l.does(lie.answer)
			if response := lab.ask(t, asked).Refused(t, "KB_INVALID", `"lab"`, lie.mention); len(response.Body) > 5000 {
				t.Errorf("the error has %d bytes", len(response.Body))
			}
			wantEnd(t, lab.subscribe(t, asked), "KB_INVALID")
		})
	}
	l.does(silent)
	lab.ask(t, asked).Refused(t, "KB_UNAVAILABLE", "silent")
	if hub.Admin.Put(t, "local.md", ""); elsewhere.Load() != 0 {
		t.Error("a redirect was followed")
	}
}

func TestAKbsMarkupIsCleanedAgain(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	l := addLiar(t, hub, "lab")
	const evil = `<mark onclick="alert(1)">kept</mark><script>alert(2)</script><a href="javascript:alert(3)">x</a><img src=x onerror=alert(4)>`
	note := string(forgedNote(vars{"html": evil}))
	hit := string(forged(vars{"score": 1, "snippet": evil}, vars{"note": json.RawMessage(note)}))
	for query, data := range map[string]string{
		`{ note(path: "a.md", kb: "lab") { html } }`:                              `{"note":` + note + `}`,
		`{ search(query: "x", kbs: ["lab"]) { hits { snippet note { html } } } }`: `{"search":{"hits":[` + hit + `]}}`,
		`{ similarNotes(path: "b.md", kb: "lab") { snippet note { html } } }`:     `{"similarNotes":[` + hit + `]}`,
	} {
		l.says(data)
		if body := hub.Admin.Do(t, query, nil).OK(t).Body; strings.Contains(body, "alert") || !strings.Contains(body, "<mark>kept</mark>") {
			t.Errorf("%s gave %s", query, body)
		}
	}
	l.says(`{"note":` + note + `}`)
	hub.Admin.Do(t, `{ note(path: "b.md", kb: "lab") { title } }`, nil).Refused(t, "KB_INVALID", `"a.md" for "b.md"`)

	// Line breaks between the tokens of raw JSON must not reach a stream.
	change := strings.Replace(string(forgedChange(nil)), `"fields":{}`, "\"fields\":{\n\n\"a\":\r\n1}", 1)
	l.says(`{"changesSince":{"nextCursor":"c2","changes":[` + change + `]}}`)
	page := kbReader{hub.Admin}.subscribe(t, feed{Cursor: "c1", Fields: "event path note { fields }"}).Page(t)
	if got := fmt.Sprint(page.Changes[0].Note.Fields); got != "map[a:1]" {
		t.Errorf("the fields came as %s", got)
	}
}

func TestAKbThatAlwaysResetsIsBackedOffFromAndReported(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t)
	l := addLiar(t, sh.hub, "lab")
	l.does(func(w http.ResponseWriter, r *http.Request) {
		forgedPage(vars{"nextCursor": fmt.Sprint("c", l.calls.Load()), "changes": []any{}, "reset": true})(w, r)
	})
	stream := kbReader{sh.hub.Admin}.subscribe(t, feed{From: "BEGINNING"})
	wait := sh.spawn("wait", "--kb", "lab", "--follow", "--from-beginning")
	hubtest.Eventually(t, "both report the fifth reset", func() bool {
		const report = "reset the feed 5 times in a row"
		return strings.Contains(sh.hub.Stderr.String(), report) && strings.Contains(wait.Stderr.String(), report)
	})
	// That took two pauses, in which a loop would have made thousands of calls.
	if calls := l.calls.Load(); calls > 100 || !stream.Page(t).Reset {
		t.Errorf("%d calls, and the stream got:\n%s", calls, stream.Transcript())
	}
	if cache := (kbReader{sh.hub.Admin}).ask(t, feed{}).Header.Get("Cache-Control"); !strings.Contains(cache, "no-store") {
		t.Errorf("a reset may be cached: %q", cache)
	}
}
