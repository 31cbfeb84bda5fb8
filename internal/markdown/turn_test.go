package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/note"
)

// turnCounter notes how many turns are taken as each text is loaded.
type turnCounter struct {
	vault
	taken []int
}

func (c *turnCounter) Content(entry *note.Entry) (string, error) {
	c.taken = append(c.taken, len(embedTurns))
	return c.vault.Content(entry)
}

func TestAPageTakesOneTurnBeforeItLoadsLargeEmbeds(t *testing.T) {
	notes := &turnCounter{vault: newVault(map[string]string{
		"here.md":  "![[small]]\n\n![[large]]",
		"small.md": "small",
		"large.md": "![[small]]\n\n" + strings.Repeat("word ", largeEmbedBytes/5),
	})}
	if _, err := Render(notes.entries["here.md"], notes); err != nil {
		t.Fatal(err)
	}
	if want := []int{0, 0, 1, 1}; !slices.Equal(notes.taken, want) || len(embedTurns) != 0 {
		t.Errorf("the turns taken were %v and then %d, want %v and then 0", notes.taken, len(embedTurns), want)
	}
}
