package hub

import (
	"context"
	"sync"

	"github.com/maypok86/otter/v2"

	"github.com/notewire/notewire/note"
)

const (
	textCacheBytes = 32 << 20
	// More texts in one call are a scan, which would cost the cache more than it saves.
	mostTextsToCache = 64
)

// Text is the content of one version. A version never changes, so neither does a Text.
type Text struct {
	Content string

	parse    sync.Once
	document note.Document
}

// Document returns the content, parsed. Its Title is not the note's: use the entry's.
func (t *Text) Document() *note.Document {
	t.parse.Do(func() { t.document = note.Parse("", t.Content) })
	return &t.document
}

func newTextCache() *otter.Cache[int64, *Text] {
	return otter.Must(&otter.Options[int64, *Text]{
		MaximumWeight: textCacheBytes,
		// Twice the content leaves room for the parsed front matter.
		Weigher: func(_ int64, text *Text) uint32 { return uint32(256 + 2*len(text.Content)) },
	})
}

// Texts returns the texts of entries that this hub gave out, by version.
func (h *Hub) Texts(ctx context.Context, entries ...*note.Entry) (map[int64]*Text, error) {
	texts := make(map[int64]*Text, len(entries))
	var missing []int64
	for _, entry := range entries {
		if text, ok := h.texts.GetIfPresent(entry.Version); ok {
			texts[entry.Version] = text
		} else {
			missing = append(missing, entry.Version)
		}
	}
	if len(missing) == 0 {
		return texts, nil
	}
	contents, err := h.store.Reader(ctx).Contents(missing)
	if err != nil {
		return nil, err
	}
	for _, version := range missing {
		content, ok := contents[version]
		if !ok {
			return nil, note.Errorf(note.Unavailable, "a note changed and was pruned while it was being read; try again")
		}
		texts[version] = &Text{Content: content}
		if len(missing) <= mostTextsToCache {
			h.texts.Set(version, texts[version])
		}
	}
	return texts, nil
}

// Text is Texts for one entry.
func (h *Hub) Text(ctx context.Context, entry *note.Entry) (*Text, error) {
	texts, err := h.Texts(ctx, entry)
	return texts[entry.Version], err
}
