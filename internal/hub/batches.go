package hub

import (
	"iter"

	"github.com/notewire/notewire/note"
)

// Texts are read and indexed so much at a time. Writes wait behind each batch that is indexed.
const (
	batchNotes = 256
	batchBytes = 256 << 10
)

type batchSize struct{ notes, bytes int }

// fills counts one more note, and reports whether the batch is then full.
func (s *batchSize) fills(entry *note.Entry) bool {
	s.notes, s.bytes = s.notes+1, s.bytes+entry.Size
	return s.notes >= batchNotes || s.bytes >= batchBytes
}

func batches(entries iter.Seq[*note.Entry]) iter.Seq[[]*note.Entry] {
	return func(yield func([]*note.Entry) bool) {
		var batch []*note.Entry
		var size batchSize
		for entry := range entries {
			if batch = append(batch, entry); size.fills(entry) {
				if !yield(batch) {
					return
				}
				batch, size = nil, batchSize{}
			}
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}

func versionsOf(entries []*note.Entry) []int64 {
	versions := make([]int64, len(entries))
	for i, entry := range entries {
		versions[i] = entry.Version
	}
	return versions
}
