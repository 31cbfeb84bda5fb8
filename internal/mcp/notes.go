package mcp

import (
	"cmp"
	"context"
	"time"
	"unicode/utf8"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/hub"
	"github.com/notewire/notewire/note"
)

type summary struct {
	Path      string    `json:"path"`
	Title     string    `json:"title"`
	Type      string    `json:"type,omitempty"`
	Hash      string    `json:"hash"`
	UpdatedAt time.Time `json:"updatedAt"`
}

func summarise(entry *note.Entry) summary {
	// A kb's are as long as it likes.
	title, _ := clip(entry.Title, 1200)
	label, _ := clip(entry.Type, 400)
	return summary{Path: entry.Path, Title: title, Type: label, Hash: entry.Hash, UpdatedAt: entry.At}
}

type excerpt struct {
	Content    string `json:"content,omitempty"`
	NextOffset int    `json:"nextOffset,omitempty" jsonschema:"Set if the content is cut short: the offset at which read_note goes on."`
}

// contents returns the texts of notes, which may be nil.
func (c caller) contents(ctx context.Context, entries ...*note.Entry) ([]string, error) {
	var local []*note.Entry
	for _, entry := range entries {
		if entry != nil && entry.Remote == nil {
			local = append(local, entry)
		}
	}
	texts, err := c.hub.Texts(ctx, local...)
	if err != nil {
		return nil, err
	}
	contents := make([]string, len(entries))
	for i, entry := range entries {
		switch {
		case entry == nil:
		case entry.Remote != nil:
			contents[i] = entry.Remote.Content
		default:
			contents[i] = texts[entry.Version].Content
		}
	}
	return contents, nil
}

// excerpts returns an excerpt for each note. It reads only those that can fit
// into one result; the page is cut before the others.
func (c caller) excerpts(ctx context.Context, wanted bool, entries []*note.Entry) ([]excerpt, error) {
	excerpts := make([]excerpt, len(entries))
	count := 0
	for bytes := 0; wanted && count < len(entries) && bytes <= resultBytes; count++ {
		if entries[count] != nil {
			bytes += min(entries[count].Size, excerptBytes)
		}
	}
	contents, err := c.contents(ctx, entries[:count]...)
	for i, content := range contents {
		var cut bool
		if excerpts[i].Content, cut = clip(content, excerptBytes); cut {
			excerpts[i].NextOffset = len(excerpts[i].Content)
		}
	}
	return excerpts, err
}

type readArguments struct {
	Path   string `json:"path"`
	Kb     string `json:"kb,omitempty"`
	Offset int    `json:"offset,omitempty" jsonschema:"The byte to start at: a nextOffset, or a negative number to count from the end."`
}

type readResult struct {
	summary
	Size       int    `json:"size" jsonschema:"The whole note's size in bytes."`
	Offset     int    `json:"offset" jsonschema:"The byte at which content starts."`
	Content    string `json:"content"`
	NextOffset int    `json:"nextOffset,omitempty" jsonschema:"Set if the note goes on after content."`
}

func (c caller) readNote(ctx context.Context, in readArguments) (out readResult, err error) {
	source, err := c.kbs.Source(ctx, c.session, in.Kb, &federation.Detail{Content: true})
	if err != nil {
		return out, err
	}
	entry, err := source.Note(ctx, c.session, in.Path)
	if err != nil {
		return out, err
	}
	if entry == nil {
		return out, note.Missing(in.Path)
	}
	contents, err := c.contents(ctx, entry)
	if err != nil {
		return out, err
	}
	content, offset := contents[0], in.Offset
	if offset < 0 {
		offset = max(0, len(content)+offset)
	}
	if offset > len(content) {
		return out, note.Errorf(note.BadInput, "the offset %d is past the note's end at %d, so it may have changed; read it from the start", offset, len(content))
	}
	for offset > 0 && offset < len(content) && !utf8.RuneStart(content[offset]) {
		offset--
	}
	out = readResult{summary: summarise(entry), Size: len(content), Offset: offset}
	var cut bool
	if out.Content, cut = clip(content[offset:], resultBytes); cut {
		out.NextOffset = offset + len(out.Content)
	}
	return out, nil
}

type listArguments struct {
	Filter         note.Filter       `json:"filter,omitzero"`
	Where          []note.FieldMatch `json:"where,omitempty"`
	OrderBy        note.Order        `json:"orderBy,omitempty" jsonschema:"PATH by default. NEWEST puts the last changed first."`
	First          int               `json:"first,omitempty" jsonschema:"The most notes to return; 50 by default."`
	After          string            `json:"after,omitempty" jsonschema:"The endCursor of the page before."`
	IncludeContent bool              `json:"includeContent,omitempty"`
}

type listedNote struct {
	summary
	excerpt
}

type listResult struct {
	Notes     []listedNote `json:"notes"`
	EndCursor *string      `json:"endCursor,omitempty"`
	HasMore   bool         `json:"hasMore"`
}

func (c caller) listNotes(ctx context.Context, in listArguments) (out listResult, err error) {
	out.Notes, err = fit(c.rows(in.First, 50), func(limit int) ([]listedNote, error) {
		query := hub.ListQuery{Filter: in.Filter, Where: in.Where, Order: cmp.Or(in.OrderBy, note.ByPath), First: limit, After: in.After}
		list, err := c.hub.Notes(ctx, c.session, query)
		if err != nil {
			return nil, err
		}
		out.EndCursor, out.HasMore = list.EndCursor, list.HasMore
		excerpts, err := c.excerpts(ctx, in.IncludeContent, list.Notes)
		notes := make([]listedNote, len(list.Notes))
		for i, entry := range list.Notes {
			notes[i] = listedNote{summarise(entry), excerpts[i]}
		}
		return notes, err
	})
	return out, err
}
