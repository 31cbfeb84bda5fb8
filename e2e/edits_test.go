package e2e

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func hashOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func TestAllSixEditsApplyInOrder(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	start := admin.Head(t)
	update := admin.Write(t,
		hubtest.Upsert("a.md", "---\r\nstatus: draft # why\r\n---\r\n# One\r\n"),
		vars{"patch": vars{"path": "a.md", "find": "One", "replace": "Two $1"}},
		hubtest.Append("a.md", "more"),
		vars{"setFields": vars{"path": "a.md", "set": vars{"Status": "done", "type": "Task", "size": 9007199254740993}}},
		hubtest.Move("a.md", "b.md"),
		hubtest.Append("log.md", "created by append"),
		hubtest.Hide("log.md"),
	)
	const events = "CREATE a.md, UPDATE a.md, UPDATE a.md, UPDATE a.md, MOVE a.md>b.md, CREATE log.md, REMOVE log.md"
	update.Changes.Want(t, events)
	admin.Drain(t, feed{Cursor: start}).Changes.Want(t, events)
	admin.Drain(t, feed{Cursor: update.Cursor}).Changes.Want(t, "")

	const content = "---\r\nstatus: done # why\r\nsize: 9007199254740993\r\ntype: Task\r\n---\r\n# Two $1\r\nmore"
	hubtest.SameNotes(t, admin.Notes(t, nil), map[string]string{"b.md": content})
	if got := admin.Note(t, "b.md"); got.Hash != hashOf(content) || got.Title != "Two $1" || got.Type != "task" || got.Fields["status"] != "done" {
		t.Errorf("got %+v", got)
	}

	again := admin.Write(t, hubtest.Upsert("b.md", content), vars{"setFields": vars{"path": "b.md", "set": vars{"status": "done"}}})
	if again.Changes.Want(t, ""); admin.Head(t) != update.Cursor || again.Cursor != update.Cursor {
		t.Error("writing the same content again moved the log")
	}
}

func TestARefusedEditUndoesItsWholeCall(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	before := map[string]string{"a.md": "one two two aaa", "B.md": "b", "broken.md": "---\na: {{date}}\n---\n"}
	for path, content := range before {
		admin.Put(t, path, content)
	}
	head := admin.Head(t)
	patch := func(path, find string) vars { return vars{"patch": vars{"path": path, "find": find, "replace": "x"}} }
	stale := hashOf("something else")

	for name, c := range map[string]struct {
		edit vars
		code string
	}{
		"a path that climbs":        {hubtest.Upsert("../a.md", ""), "BAD_PATH"},
		"an absolute path":          {hubtest.Append("/a.md", "x"), "BAD_PATH"},
		"a move to a bad path":      {hubtest.Move("a.md", `x\y.md`), "BAD_PATH"},
		"a twin in another case":    {hubtest.Upsert("b.md", ""), "PATH_CONFLICT"},
		"a move onto a note":        {hubtest.Move("a.md", "B.md"), "PATH_CONFLICT"},
		"a move onto a twin":        {hubtest.Move("a.md", "b.MD"), "PATH_CONFLICT"},
		"a move of nothing":         {hubtest.Move("absent.md", "c.md"), "NOT_FOUND"},
		"a patch of nothing":        {patch("absent.md", "x"), "NOT_FOUND"},
		"fields of nothing":         {vars{"setFields": vars{"path": "absent.md", "set": vars{"a": 1}}}, "NOT_FOUND"},
		"a passage that is absent":  {patch("a.md", "three"), "PATCH_MISMATCH"},
		"a passage that repeats":    {patch("a.md", "two"), "PATCH_MISMATCH"},
		"a passage that overlaps":   {patch("a.md", "aa"), "PATCH_MISMATCH"},
		"fields that are no object": {vars{"setFields": vars{"path": "a.md", "set": []int{1}}}, "BAD_INPUT"},
		"broken front matter":       {vars{"setFields": vars{"path": "broken.md", "set": vars{"b": 1}}}, "BAD_INPUT"},
		"a note that must be new":   {vars{"upsert": vars{"path": "a.md", "content": "", "expectedHash": ""}}, "CONFLICT"},
		"a note that must exist":    {vars{"upsert": vars{"path": "absent.md", "content": "", "expectedHash": stale}}, "CONFLICT"},
		"a stale patch":             {vars{"patch": vars{"path": "a.md", "find": "one", "replace": "", "expectedHash": stale}}, "CONFLICT"},
		"stale fields":              {vars{"setFields": vars{"path": "a.md", "set": vars{"a": 1}, "expectedHash": stale}}, "CONFLICT"},
		"a stale move":              {vars{"move": vars{"path": "a.md", "to": "c.md", "expectedHash": stale}}, "CONFLICT"},
		"a stale hide":              {vars{"hide": vars{"path": "a.md", "expectedHash": stale}}, "CONFLICT"},
		"no edit":                   {vars{}, "BAD_INPUT"},
		"a null edit":               {vars{"hide": nil}, "BAD_INPUT"},
		"two edits in one":          {vars{"hide": vars{"path": "a.md"}, "append": vars{"path": "a.md", "text": "x"}}, "BAD_INPUT"},
	} {
		t.Run(name, func(t *testing.T) { admin.Edit(t, hubtest.Upsert("first.md", "x"), c.edit).Refused(t, c.code) })
	}
	hubtest.SameNotes(t, admin.Notes(t, nil), before)
	if admin.Head(t) != head {
		t.Error("a refused call wrote to the log")
	}
}

func TestANoteKeepsItsIdentity(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	admin.Put(t, "Plans/Cafe\u0301.md", "text").Changes.Want(t, "CREATE Plans/Café.md")
	id := admin.Note(t, "Plans/Café.md").ID
	wantID := func(path string, same bool) {
		t.Helper()
		if got := admin.Note(t, path).ID; (got == id) != same {
			t.Fatalf("%s has the id %s, and the first note %s", path, got, id)
		}
	}
	admin.Write(t, hubtest.Move("Plans/Cafe\u0301.md", "plans/café.md")).Changes.Want(t, "MOVE Plans/Café.md>plans/café.md")
	wantID("plans/cafe\u0301.md", true)

	admin.Write(t, hubtest.Move("plans/café.md", "a.md"), hubtest.Hide("a.md"))
	if admin.Note(t, "a.md") != nil {
		t.Fatal("a hidden note is there")
	}
	admin.Write(t, vars{"upsert": vars{"path": "a.md", "content": "text", "expectedHash": ""}}).Changes.Want(t, "CREATE a.md")
	wantID("a.md", true)

	admin.Write(t, hubtest.Hide("a.md"), hubtest.Append("a.md", "fresh"))
	if wantID("a.md", true); admin.Note(t, "a.md").Content != "fresh" {
		t.Error("an append brought hidden text back")
	}

	admin.Write(t, hubtest.Hide("a.md"), hubtest.Upsert("b.md", "other"), hubtest.Move("b.md", "a.md"), hubtest.Move("a.md", "c.md"))
	admin.Put(t, "a.md", "text")
	wantID("a.md", false)
}

func TestOneOfManyWritersFromTheSameVersionWins(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	admin.Put(t, "a.md", "base")
	answers := together(t, 8, func(i int) (*hubtest.Response, error) {
		edit := vars{"upsert": vars{"path": "a.md", "content": fmt.Sprint("by ", i), "expectedHash": hashOf("base")}}
		return admin.Try(hubtest.UpdateNotes, vars{"edits": []vars{edit}})
	})
	winner := admin.Note(t, "a.md")
	for i, answer := range answers {
		if winner.Content == fmt.Sprint("by ", i) {
			answer.OK(t)
		} else if details := answer.Refused(t, "CONFLICT").Errors[0].Extensions; details["path"] != "a.md" || details["actualHash"] != winner.Hash {
			t.Errorf("a conflict has the details %v", details)
		}
	}
}

// together makes n calls at once.
func together(t *testing.T, n int, call func(i int) (*hubtest.Response, error)) []*hubtest.Response {
	t.Helper()
	answers, errs := make([]*hubtest.Response, n), make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { answers[i], errs[i] = call(i) })
	}
	calls.Wait()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
	return answers
}

func TestAnIdempotencyKeyAppliesAWriteOnce(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	everything := access{Write: []string{"**"}}
	ada := hub.NewUser(t, "ada", everything)
	call := func(text string) vars { return vars{"edits": []vars{hubtest.Append("log.md", text)}, "key": "k"} }

	answers := together(t, 6, func(int) (*hubtest.Response, error) { return ada.Try(hubtest.UpdateNotes, call("a")) })
	hub.Admin.Write(t, hubtest.Append("log.md", "-"))
	hub.Restart(t)
	for _, answer := range append(answers, ada.Do(t, hubtest.UpdateNotes, call("a"))) {
		if answer.OK(t).Body != answers[0].Body || !strings.Contains(answer.Body, "CREATE") {
			t.Errorf("one retry got %s, another %s", answer, answers[0])
		}
	}
	ada.Do(t, hubtest.UpdateNotes, call("other edits")).Refused(t, "CONFLICT")

	// Other writers have keys of their own, and a scoped token is known by minter and scope.
	hub.Admin.Do(t, hubtest.UpdateNotes, call("k")).OK(t)
	hub.As(ada.Mint(t, everything, 600)).Do(t, hubtest.UpdateNotes, call("s")).OK(t)
	hub.As(ada.Mint(t, everything, 900)).Do(t, hubtest.UpdateNotes, call("s")).OK(t)
	hub.As(ada.Mint(t, access{Write: []string{"*"}}, 600)).Do(t, hubtest.UpdateNotes, call("t")).OK(t)

	// A refused call does not use its key up.
	ada.Do(t, hubtest.UpdateNotes, vars{"edits": []vars{hubtest.Move("absent.md", "b.md")}, "key": "second"}).Refused(t, "NOT_FOUND")
	ada.Do(t, hubtest.UpdateNotes, vars{"edits": []vars{hubtest.Append("log.md", "!")}, "key": "second"}).OK(t)
	hubtest.SameNotes(t, ada.Notes(t, nil), map[string]string{"log.md": "a-kst!"})
}
