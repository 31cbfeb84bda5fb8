package e2e

import (
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// startAsk runs ask until its question is in the note.
func (s userShell) startAsk(path, question string, flags ...string) *hubtest.Process {
	s.t.Helper()
	asker := s.spawn(append([]string{"ask", path, question}, flags...)...)
	hubtest.Eventually(s.t, "the question is written", func() bool {
		asked := s.hub.Admin.Note(s.t, path)
		return asked != nil && strings.Contains(asked.Content, question)
	})
	return asker
}

func wantAnswer(t *testing.T, asker *hubtest.Process, want string) {
	t.Helper()
	if status := asker.Wait(t); status != 0 || asker.Stdout.String() != want {
		t.Fatalf("ask ended with %d and %q, want %q", status, asker.Stdout.String(), want)
	}
}

func TestAskPrintsJustWhatWasAdded(t *testing.T) {
	t.Parallel()
	s := newUserShell(t)
	const path = "chat/[a] {b}*.md"
	s.hub.Admin.Put(t, path, "# Log\nstale")
	asker := s.startAsk(path, "Why?")
	s.hub.Admin.Write(t, hubtest.Upsert("chat/a b.md", "other"), hubtest.Upsert(path, "# Log\r\n\r\nWhy?"))
	s.hub.WhileAway(t, func(admin *hubtest.Client) {
		admin.Write(t, hubtest.Append(path, "\r\nBecause"), hubtest.Append(path, " I can.\r\n"), hubtest.Append(path, "Truly."))
	})
	wantAnswer(t, asker, "Because I can.\nTruly.\n")

	asker = s.startAsk(path, "Really?")
	s.hub.Admin.Write(t, hubtest.Hide(path))
	if status := asker.Wait(t); status != 1 || !strings.Contains(asker.Stderr.String(), "removed") {
		t.Errorf("ask ended with %d and %q", status, asker.Stderr.String())
	}
}

func TestAskGoesOnAfterATimeOutWithoutAskingTwice(t *testing.T) {
	t.Parallel()
	s := newUserShell(t)
	timedOut := hubtest.Run(t, s.command("ask", "q.md", "Why?", "--timeout", "50ms"))
	_, advice, _ := strings.Cut(timedOut.Stderr, "run: notewire ")
	if timedOut.Status != 124 || timedOut.Stdout != "" || !strings.HasSuffix(advice, " --timeout 50ms\n") {
		t.Fatalf("got %+v", timedOut)
	}
	resume := append(strings.Fields(advice), "--timeout", "1m")
	s.hub.Admin.Write(t, hubtest.Append("q.md", "Because.\n"))
	s.prints("Because.\n", resume...)
	s.fails(2, "either", append(resume, "Why?")...)
	s.fails(1, "absent", "ask", "q.md", "Why?", "--kb", "absent", "--answer", "**")
	s.fails(1, "", "ask", "q.md", "Why?", "--answer", "[*")
	if got := s.hub.Admin.Note(t, "q.md").Content; got != "Why?\nBecause.\n" {
		t.Errorf("the note is %q", got)
	}
}

func TestAskWaitsForAMatchingNote(t *testing.T) {
	t.Parallel()
	s, other := newUserShell(t), hubtest.Start(t)
	linkHubs(t, s.hub, "other", other, access{Read: []string{"chat/**"}})
	for question, answerer := range map[string]*hubtest.Hub{"Here?": s.hub, "There?": other} {
		answerer.Admin.Put(t, "chat/old.md", "An old answer.")
		flags := []string{"--answer", "chat"}
		if answerer == other {
			flags = append(flags, "--kb", "other")
		}
		asker := s.startAsk("chat/q.md", question, flags...)
		answerer.Admin.Write(t, hubtest.Upsert("elsewhere.md", "No."), hubtest.Upsert("chat/a.md", ""), hubtest.Hide("chat/old.md"))
		answerer.Admin.Write(t, hubtest.Append("chat/a.md", "Yes"), hubtest.Append("chat/a.md", "."))
		wantAnswer(t, asker, "Yes.\n")
	}
}

func TestEachAnswerComesOnce(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, "--max-page-rows", "2")
	page := callTool(t, hub.Admin, "ask_note", vars{"path": "q.md", "question": "Why?", "waitSeconds": 0}).ok(t)
	hub.Admin.Write(t, hubtest.Append("q.md", "one\n"), hubtest.Append("q.md", "two\n"), hubtest.Append("q.md", "three\n"))
	for _, want := range []string{"one\ntwo", "three", ""} {
		page = callTool(t, hub.Admin, "ask_note", vars{"path": "q.md", "cursor": page.NextCursor, "waitSeconds": 0}).ok(t)
		got := ""
		for _, answer := range page.Answers {
			got += answer.Text
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
