package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/notewire/notewire/internal/folder"
)

// ScopeFlags holds the flags that import, export and sync share.
type ScopeFlags struct {
	Prefix  string   `notempty:"" placeholder:"FOLDER" help:"The folder in the hub that DIR stands for."`
	Path    []string `sep:"none" placeholder:"GLOB" help:"Only this folder or glob, relative to DIR. Repeatable."`
	Exclude []string `sep:"none" placeholder:"GLOB" help:"Not this folder or glob, relative to DIR. Repeatable."`
}

// Scope returns what the flags say.
func (f ScopeFlags) Scope() folder.Scope {
	return folder.Scope{Prefix: f.Prefix, Include: f.Path, Exclude: f.Exclude}
}

// folderReport prints what import, export and sync do.
type folderReport struct {
	Output
	// listing prints a line for each file, and not just the counts.
	listing, dryRun bool
	files           int
}

func (r *folderReport) event(event folder.Event) {
	switch {
	case event.Message != "" && !r.JSON:
		tell("%s: %s", string(event.Kind), describeEvent(event))
	case r.JSON || r.listing:
		columns := []string{string(event.Kind), event.Path, event.PreviousPath}
		_ = r.Print(event, slices.DeleteFunc(columns, func(column string) bool { return column == "" })...) // The counts report a broken output.
	default:
		r.files++
		progress("%d notes so far", r.files)
	}
}

func describeEvent(event folder.Event) string {
	if event.Path == "" {
		return event.Message
	}
	return event.Path + ": " + event.Message
}

// conclude prints the counts, those of the kinds given even if they are zero, and
// returns the command's error.
func (r *folderReport) conclude(summary folder.Summary, err error, always ...folder.Kind) error {
	if err != nil && len(summary.Counts) == 0 {
		return err
	}
	line := describeSummary(summary, always...)
	if r.dryRun {
		line += " (a dry run: nothing was changed)"
	}
	printErr := r.Print(struct {
		Event string `json:"event"`
		folder.Summary
	}{"summary", summary}, line)
	switch failed := summary.Counts[folder.Failed]; {
	case err != nil:
		return err
	case failed > 0:
		return fmt.Errorf("%s failed, as listed above; the rest is done", countOf(failed, "file"))
	}
	return printErr
}

func describeSummary(summary folder.Summary, always ...folder.Kind) string {
	var parts []string
	for _, kind := range []folder.Kind{
		folder.Created, folder.Updated, folder.Exported, folder.Unchanged, folder.Uploaded, folder.Downloaded,
		folder.Moved, folder.Renamed, folder.Hidden, folder.Trashed, folder.Failed,
	} {
		if count := summary.Counts[kind]; count > 0 || slices.Contains(always, kind) {
			parts = append(parts, fmt.Sprintf("%d %s", count, kind))
		}
	}
	for _, kind := range []folder.Kind{folder.Conflict, folder.Warning} {
		if count := summary.Counts[kind]; count > 0 {
			parts = append(parts, countOf(count, string(kind)))
		}
	}
	if summary.ReadOnly > 0 {
		parts = append(parts, countOf(summary.ReadOnly, "read-only file")+" not sent")
	}
	if summary.OtherFiles > 0 {
		parts = append(parts, countOf(summary.OtherFiles, "other file")+" left alone")
	}
	return strings.Join(parts, ", ")
}

func countOf(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
