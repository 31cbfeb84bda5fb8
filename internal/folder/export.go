package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// Export writes the hub's notes into a folder, which it creates if need be. It
// never replaces or removes a file: one with another text is a Failed event.
func Export(ctx context.Context, hub Hub, folder string, scope Scope, report func(Event)) (Summary, error) {
	sel, err := scope.compile()
	if err != nil {
		return Summary{}, err
	}
	listing := client.Listing{Filter: sel.filter(), First: batchEdits, Fields: "path content"}
	page, err := hub.Notes(ctx, listing)
	if err != nil {
		return Summary{}, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return Summary{}, fmt.Errorf("the folder %s cannot be made (%w); choose another", folder, cause(err))
	}
	d, err := openDisk(folder)
	if err != nil {
		return Summary{}, err
	}
	defer d.close()
	ex := &exporter{tally: newTally(report), disk: d, selection: sel}
	for err == nil {
		for notes := range slices.Chunk(page.Notes, draftsAtOnce) {
			ex.write(notes)
		}
		if !page.HasMore {
			break
		}
		listing.After = page.EndCursor
		page, err = hub.Notes(ctx, listing)
	}
	return ex.Summary, errors.Join(err, d.flush())
}

type exporter struct {
	*tally
	disk      *disk
	selection *selection
}

func (ex *exporter) write(notes []client.Note) {
	var paths []string
	var drafts []*draft
	for _, n := range notes {
		path, selected := ex.selection.local(n.Path)
		if !selected {
			continue
		}
		switch next, err := ex.draft(path, n.Content); {
		case err != nil:
			ex.fail(path, err)
		case next == nil:
			ex.add(Event{Kind: Unchanged, Path: path})
		default:
			paths, drafts = append(paths, path), append(drafts, next)
		}
	}
	ex.disk.finish(drafts)
	for i, next := range drafts {
		if err := ex.disk.create(next); err != nil {
			_ = ex.disk.remove(next.temporary)
			ex.fail(paths[i], unwritable(err))
		} else {
			ex.add(Event{Kind: Exported, Path: paths[i]})
		}
	}
}

// draft returns nil if the file is there already, with this text.
func (ex *exporter) draft(notePath, text string) (*draft, error) {
	if err := checkWritable(notePath); err != nil {
		return nil, err
	}
	name, err := ex.disk.nameFor(notePath)
	if err != nil {
		return nil, unwritable(err)
	}
	// A file from a Mac may have the name in the other Unicode form.
	if twin := path.Join(path.Dir(name), norm.NFD.String(path.Base(name))); twin != name && ex.disk.has(twin) {
		name = twin
	}
	switch present, _, err := ex.disk.read(name); {
	case err == nil && present == text:
		return nil, nil
	case err == nil || note.CodeOf(err) != "":
		return nil, errors.New("a file with another text is there, and was kept; export to an empty folder, or use sync")
	case !errors.Is(err, fs.ErrNotExist):
		return nil, unwritable(err)
	}
	next, err := ex.disk.draft(name, text)
	if err != nil {
		return nil, unwritable(err)
	}
	return next, nil
}
