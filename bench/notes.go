package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
)

const noteBytes = 1024

// Folders decide who gets a note. Every reader sees shared and one own folder.
const shared = "shared"

func ownFolder(reader int) string { return fmt.Sprint("own/", reader) }

func inShared(int) string { return shared }

// A note has its number in its path, behind the marker that readers scan for.
type note struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// prose is seeded text whose words follow Zipf's law, so that a search index
// has as much to do as with real notes.
var prose = sync.OnceValue(func() string {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 20_000)
	for i := range words {
		word := make([]byte, 3+random.IntN(7))
		for j := range word {
			word[j] = byte('a' + random.IntN(26))
		}
		words[i] = string(word)
	}
	rank := rand.NewZipf(random, 1.1, 2, uint64(len(words)-1))
	var text strings.Builder
	for i := 1; text.Len() < 4<<20; i++ {
		text.WriteString(words[rank.Uint64()])
		switch {
		case i%48 == 0:
			text.WriteString(".\n\n")
		case i%12 == 0:
			text.WriteString(". ")
		default:
			text.WriteString(" ")
		}
	}
	return text.String()
})

// A digest stands for a set of notes, in any order.
type digest struct {
	count int
	sum   uint64
}

func (d *digest) add(number int) {
	mixed := uint64(number+1) * 0x9e3779b97f4a7c15
	d.count++
	d.sum += (mixed ^ mixed>>32) * mixed
}

// A ledger makes a run's notes, and knows which of them went to each folder.
type ledger struct {
	mu      sync.Mutex
	made    int
	folders map[string]digest
}

// next makes a note of the given size, in the folder that place picks for its number.
func (l *ledger) next(place func(number int) string, size int) (number int, n note) {
	l.mu.Lock()
	defer l.mu.Unlock()
	number = l.made
	l.made++
	folder := place(number)
	if l.folders == nil {
		l.folders = map[string]digest{}
	}
	d := l.folders[folder]
	d.add(number)
	l.folders[folder] = d

	heading := fmt.Sprintf("# Note %d\n\n", number)
	from := number * 1031 % (len(prose()) - size)
	return number, note{
		Path:    fmt.Sprintf("%s/%c%0*d.md", folder, marker, numberDigits, number),
		Content: heading + prose()[from:from+size-len(heading)],
	}
}

// in returns what a reader of the folders must get.
func (l *ledger) in(folders ...string) (all digest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, folder := range folders {
		all.count += l.folders[folder].count
		all.sum += l.folders[folder].sum
	}
	return all
}
