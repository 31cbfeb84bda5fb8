package gqlhttp

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/notewire/notewire/note"
)

func TestValuesAreCountedButNotNamesOrText(t *testing.T) {
	list := func(item string, count int) string { return "[" + strings.Repeat(item+",", count-1) + item + "]" }
	for name, c := range map[string]struct {
		body string
		want note.Code
	}{
		"numbers at the limit": {list("0", mostValues-1), ""},
		"one more":             {list("0", mostValues), note.LimitExceeded},
		"objects within it":    {list(`{"a":0}`, mostValues/2-1), ""},
		"objects past it":      {list(`{"a":0}`, mostValues/2), note.LimitExceeded},
		"commas in a string":   {`"\"` + list("0", 2*mostValues) + `"`, ""},
	} {
		if err := checkJSON("the body", []byte(c.body)); note.CodeOf(err) != c.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestNumbersKeepTheirDigitsAtAnyDepth(t *testing.T) {
	var got map[string]any
	err := decode("variables", []byte(`{"a": 12345678901234567890, "b": [{"c": 1.10, "d": null}, "\ud83d\ude00", true]}`), &got)
	want := map[string]any{"a": json.Number("12345678901234567890"), "b": []any{map[string]any{"c": json.Number("1.10"), "d": nil}, "😀", true}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}
