package note_test

import (
	"math"
	"net/url"
	"testing"

	"github.com/notewire/notewire/note"
)

func TestCursorSurvivesTheTrip(t *testing.T) {
	for _, cursor := range []note.Cursor{
		{Position: 1},
		{Position: 300, Tag: -1, Resume: 7},
		{Position: math.MaxInt64, Tag: math.MinInt64, Resume: math.MaxInt64},
	} {
		text := cursor.String()
		if got, err := note.ParseCursor(text); err != nil || got != cursor || url.QueryEscape(text) != text || len(text) > 40 {
			t.Errorf("%+v as %q: %+v, %v", cursor, text, got, err)
		}
	}
	if got, err := note.ParseCursor(""); err != nil || got != (note.Cursor{}) {
		t.Errorf("no cursor: %+v, %v", got, err)
	}
}

func TestDamagedCursorIsRefused(t *testing.T) {
	text := note.Cursor{Position: 300, Tag: 12345, Resume: 7}.String()
	damaged := []string{"0", "null", text + "A", text + "\n", note.Cursor{}.String(), note.Cursor{Position: -1}.String()}
	for i := 1; i < len(text); i++ {
		damaged = append(damaged, text[:i], text[i:], text[:i]+"_"+text[i+1:])
	}
	for _, bad := range damaged {
		if _, err := note.ParseCursor(bad); note.CodeOf(err) != note.BadCursor {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func FuzzParseCursor(f *testing.F) {
	f.Add(note.Cursor{Position: 300, Tag: 5, Resume: 7}.String())
	f.Add("c______________________________")
	f.Fuzz(func(t *testing.T, text string) {
		if cursor, err := note.ParseCursor(text); err == nil && text != "" && (cursor.String() != text || cursor.Position < 1) {
			t.Fatalf("%q was read as %+v", text, cursor)
		}
	})
}
