package folder

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// Import copies a folder's markdown files into the hub. A note that is there
// with another text gets a new version, and none is hidden. A file that cannot
// be taken is a Failed event, not an error.
func Import(ctx context.Context, hub Hub, folder string, scope Scope, report func(Event)) (Summary, error) {
	sel, err := scope.compile()
	if err != nil {
		return Summary{}, err
	}
	d, err := openDisk(folder)
	if err != nil {
		return Summary{}, err
	}
	defer d.close()
	im := &importer{prefix: sel.prefix, tally: newTally(report), outcomes: map[string]Kind{}}
	im.batch = batch{hub: hub, changed: im.noteOutcomes}

	found := d.scan(".", sel, nil)
	im.OtherFiles = found.otherFiles
	for _, path := range slices.Sorted(maps.Keys(found.unreadable)) {
		im.fail(path, found.unreadable[path])
	}
	files := found.sorted()
	im.hashes = listHashes(ctx, hub, sel, 4*len(files))
	for f := range readAhead(d, files) {
		if err := im.take(ctx, f); err != nil {
			return im.Summary, err
		}
	}
	err = im.batch.flush(ctx)
	return im.Summary, err
}

// listHashes returns the hashes of up to about so many of the hub's notes, by path.
// They only spare sending a text again, so a failure is left for the writes to report.
func listHashes(ctx context.Context, hub Hub, sel *selection, most int) map[string]string {
	hashes := map[string]string{}
	listing := client.Listing{Filter: sel.filter(), First: batchEdits, Fields: "path hash"}
	for listed := 0; listed < most; listed += listing.First {
		page, err := hub.Notes(ctx, listing)
		for _, n := range page.Notes {
			hashes[n.Path] = n.Hash
		}
		if listing.After = page.EndCursor; err != nil || !page.HasMore {
			break
		}
	}
	return hashes
}

type importer struct {
	*tally
	prefix   string
	batch    batch
	hashes   map[string]string // of the hub's notes, by its path
	outcomes map[string]Kind   // of the last group that was sent, by the hub's path
}

func (im *importer) take(ctx context.Context, f readFile) error {
	if f.err != nil {
		im.fail(f.path, f.err)
		return nil
	}
	done := func(kind Kind) {
		im.add(Event{Kind: kind, Path: f.path})
		im.warnOfFrontMatter(f.path, f.warnings)
	}
	hubPath := im.prefix + f.path
	if hash := im.hashes[hubPath]; hash != "" && hash == note.Hash(f.text) {
		done(Unchanged)
		return nil
	}
	return im.batch.add(ctx, write{
		edit:    note.Edit{Upsert: &note.UpsertEdit{Path: hubPath, Content: f.text}},
		refused: func(err error) { im.fail(f.path, err) },
		taken:   func() { done(cmp.Or(im.outcomes[hubPath], Unchanged)) },
	})
}

func (im *importer) noteOutcomes(changes []client.Change) {
	clear(im.outcomes)
	for _, change := range changes {
		im.outcomes[change.Path] = Updated
		if change.Event == note.Create {
			im.outcomes[change.Path] = Created
		}
	}
}

// checkSendable refuses a name that is no path. JSON would mend one that is not
// UTF-8, and the hub would then take it under another name.
func checkSendable(path string) error {
	_, err := note.CleanPath(path, note.DefaultLimits())
	return err
}

func (t *tally) warnOfFrontMatter(path string, warnings []string) {
	for _, warning := range warnings {
		t.add(Event{Kind: Warning, Path: path, Message: warning, Quotes: true})
	}
}
