package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// pruneAll prunes the whole log but its head, and leaves none of it in memory.
func pruneAll(t *testing.T, hub *hubtest.Hub) {
	t.Helper()
	hub.Flags = []string{"--keep", "1s"}
	hub.Restart(t)
	hubtest.Eventually(t, "only the head is left", func() bool {
		samples := hub.Metrics(t)
		return samples["notewire_log_oldest"] == samples["notewire_log_head"]
	})
	hub.Flags = nil
	hub.Restart(t)
}

func TestReadersWhoMissedPrunedRowsStartOver(t *testing.T) {
	t.Parallel()
	hubtest.NeedsSQLite(t) // PostgreSQL keeps a minute at least. The store's tests prune it.
	hub := hubtest.Start(t)
	peer := hub.InvitePeer(t, "lab", access{Read: []string{"**"}}).Client()
	hub.Admin.Write(t, hubtest.Upsert("a.md", "aardvark"), hubtest.Upsert("b.md", "badger"), hubtest.Upsert("gone.md", "gecko"))
	var offline hubtest.Mirror
	offline.CatchUp(t, peer, 0)
	hub.Admin.Write(t, hubtest.Hide("gone.md"), hubtest.Upsert("a.md", "albatross"))
	var current hubtest.Mirror
	current.CatchUp(t, peer, 0)
	pruneAll(t, hub)

	hub.Admin.Put(t, "c.md", "")
	if current.CatchUp(t, peer, 0); current.Resets != 1 {
		t.Error("a reader who missed nothing was reset")
	}
	events := hubtest.Query[struct {
		Reset, Rewound bool
		Changes        hubtest.Changes
	}](t, hub.Admin, `query($cursor: String) { changesSince(cursor: $cursor) { reset rewound changes { event path } } }`, vars{"cursor": offline.Cursor})
	if !events.Reset || events.Rewound || len(events.Changes) > 0 {
		t.Errorf("a pruned cursor gives %+v, want only a reset", events)
	}
	if page := hub.Admin.With("Last-Event-ID", offline.Cursor).Subscribe(t, feed{}).Page(t); !page.Reset {
		t.Errorf("a stream from a pruned cursor starts with %+v", page)
	}

	first := offline.Feed()
	first.Limit = 1
	if offline.Apply(peer.Poll(t, first)); offline.Resets != 2 || offline.Notes["gone.md"] == "" {
		t.Errorf("within the snapshot the copy is %+v, want a reset and nothing dropped", offline)
	}
	offline.CatchUp(t, peer, 1)
	hubtest.SameNotes(t, offline.Notes, map[string]string{"a.md": "albatross", "b.md": "badger", "c.md": ""})
	hub.AwaitMetric(t, `notewire_feed_resets_total{cause="pruned"}`, 3)
}

func TestHistorySearchSyncAndConsumersOutlastPruning(t *testing.T) {
	t.Parallel()
	hubtest.NeedsSQLite(t)
	hub := hubtest.Start(t)
	vault := hubtest.Folder(t, map[string]string{"a.md": "aardvark", "b.md": "badger", "c.md": "cougar", "gone.md": "gecko"})
	state := "XDG_STATE_HOME=" + t.TempDir()
	sync := func() {
		cmd := hub.Command(t, "sync", vault)
		cmd.Env = append(cmd.Env, state)
		if result := hubtest.Run(t, cmd); result.Status != 0 {
			t.Fatalf("sync: %+v", result)
		}
	}
	consume := func() hubtest.Page {
		page := hubtest.Query[hubtest.Page](t, hub.Admin,
			`{ changesSince(consumer: "copier", from: BEGINNING) { reset nextCursor changes { event path } } }`, nil)
		hub.Admin.Do(t, `mutation($cursor: String!) { acknowledge(consumer: "copier", cursor: $cursor) }`, vars{"cursor": page.NextCursor}).OK(t)
		return page
	}
	sync()
	consume()
	hub.Admin.Write(t, hubtest.Hide("gone.md"), hubtest.Upsert("a.md", "albatross"))
	if err := os.WriteFile(filepath.Join(vault, "b.md"), []byte("edited offline"), 0o600); err != nil {
		t.Fatal(err)
	}
	pruneAll(t, hub)

	if page := consume(); !page.Reset || len(page.Changes) != 3 {
		t.Errorf("the consumer gets %+v, want a reset and three notes", page)
	}
	sync()
	consume().Changes.Want(t, "UPDATE b.md")
	hubtest.SameNotes(t, hub.Admin.Notes(t, nil), map[string]string{"a.md": "albatross", "b.md": "edited offline", "c.md": "cougar"})
	if text, _ := os.ReadFile(filepath.Join(vault, "a.md")); string(text) != "albatross" {
		t.Errorf("the folder's a.md is %q", text)
	}
	if _, err := os.Stat(filepath.Join(vault, "gone.md")); err == nil {
		t.Error("the folder keeps a note whose removal was pruned")
	}

	hub.Admin.Put(t, "gone.md", "anew")
	for path, want := range map[string][]hubtest.Note{
		"a.md": {{Content: "albatross"}}, "b.md": {{Content: "edited offline"}, {Content: "badger"}}, "gone.md": {{Content: "anew"}},
	} {
		got := hubtest.Query[struct{ Versions []hubtest.Note }](t, hub.Admin, `query($path: String!) { note(path: $path) { versions { content } } }`, vars{"path": path})
		if !slices.EqualFunc(got.Versions, want, func(a, b hubtest.Note) bool { return a.Content == b.Content }) {
			t.Errorf("%s has the history %+v, want %+v", path, got.Versions, want)
		}
	}
	for word, want := range map[string]int{"albatross": 1, "cougar": 1, "aardvark": 0, "gecko": 0} {
		found := hubtest.Query[struct{ Hits []vars }](t, hub.Admin, `query($word: String!) { search(query: $word) { hits { snippet } } }`, vars{"word": word})
		if len(found.Hits) != want {
			t.Errorf("%s finds %v, want %d hits", word, found.Hits, want)
		}
	}
}

func TestKeepTakesDaysAndRefusesWhatIsAmbiguous(t *testing.T) {
	t.Parallel()
	hubtest.Start(t, "--keep", "30d")
	for _, period := range []string{"30", "0", "-1d", "6M", ""} {
		result := hubtest.Run(t, hubtest.Command(t, "serve", "--listen", "127.0.0.1:0", "--keep="+period))
		if result.Status != 2 || !strings.Contains(result.Stderr, "--keep") || !strings.Contains(result.Stderr, "30d") {
			t.Errorf("--keep=%s: %+v", period, result)
		}
	}
}

func TestARunningHubForgetsWhatItPrunes(t *testing.T) {
	t.Parallel()
	hubtest.NeedsSQLite(t)
	hub := hubtest.Start(t, "--keep", "1s")
	cursor := hub.Admin.Head(t)
	hub.Admin.Write(t, hubtest.Upsert("a.md", ""), hubtest.Hide("a.md"))
	hubtest.Eventually(t, "the cursor is reset", func() bool { return hub.Admin.Poll(t, feed{Cursor: cursor}).Reset })
}
