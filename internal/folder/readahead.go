package folder

import (
	"fmt"
	"iter"
	"sync"

	"github.com/notewire/notewire/note"
)

// readFile is a file with its text, or the reason why it cannot be sent.
type readFile struct {
	file
	text     string
	warnings []string
	err      error
}

// readAhead yields the files in order. It reads one batch further meanwhile, so
// that the disk and the hub work at the same time. Nothing else may use d until it ends.
func readAhead(d *disk, files []file) iter.Seq[readFile] {
	return func(yield func(readFile) bool) {
		var reading sync.WaitGroup
		defer reading.Wait()
		names := map[string]file{}
		next := readBatch(d, files, names)
		for len(next) > 0 {
			present := next
			files = files[len(present):]
			reading.Go(func() { next = readBatch(d, files, names) })
			for _, f := range present {
				if !yield(f) {
					return
				}
			}
			reading.Wait()
		}
	}
}

// readBatch reads the first of the files, about as many as one call takes.
func readBatch(d *disk, files []file, names map[string]file) (batch []readFile) {
	for bytes := 0; len(batch) < min(len(files), batchEdits) && bytes < batchBytes; {
		f := readFile{file: files[len(batch)]}
		if f.text, f.err = readOnce(d, f.file, names); f.err == nil {
			f.warnings = note.Parse(f.path, f.text).Warnings
		}
		batch, bytes = append(batch, f), bytes+len(f.text)
	}
	return batch
}

// readOnce refuses a file whose path is among names, in any letter case, and else adds it.
func readOnce(d *disk, f file, names map[string]file) (string, error) {
	if err := checkSendable(f.path); err != nil {
		return "", err
	}
	folded := note.Fold(f.path)
	if first, taken := names[folded]; taken && first.path == f.path {
		return "", sameNameError(first.name, f.name)
	} else if taken {
		return "", fmt.Errorf("it differs from %q only in letter case, so they collide; rename one of them", first.path)
	}
	text, _, err := d.read(f.name)
	if err == nil {
		names[folded] = f
	}
	return text, err
}
