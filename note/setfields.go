package note

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// SetFields writes and removes front-matter fields, and leaves every other byte
// alone. A name matches whatever its letter case, but prefers its own spelling.
// New fields go last, in the order of their names.
func SetFields(content string, set map[string]any, unset []string) (string, error) {
	s := split(content)
	root, fields, err := s.readFields()
	if err != nil {
		return "", Errorf(BadInput, "fields cannot be set until the front matter is mended with patch or upsert: %v", err)
	}
	changes, err := planChanges(set, unset)
	if err != nil {
		return "", err
	}
	if root.Style&yaml.FlowStyle != 0 {
		return "", Errorf(BadInput, "the front matter is one {…} object, in which fields cannot be set; give each field a line, or use patch")
	}
	_, newline, _ := cutLine(content)
	front := newFrontEditor(s.front, root, cmp.Or(newline, "\n"))
	want := changes.apply(front, fields)

	edited := front.String()
	if edited == s.front {
		return content, nil
	}
	if s.opening == "" {
		s.opening, s.closing = "---"+front.newline, "---"+front.newline
	}
	result := s.bom + s.opening + edited + s.closing + s.body
	check := split(result)
	if _, got, err := check.readFields(); err != nil || check.body != s.body || !reflect.DeepEqual(got, want) {
		return "", Errorf(BadInput, "these fields would not read back as given, or would change another, as happens with YAML anchors "+
			"and with values too deep or large; use patch or upsert")
	}
	return result, nil
}

// fieldChange is what becomes of one field.
type fieldChange struct {
	name   string
	value  any
	remove bool
}

// fieldChanges are keyed by folded name.
type fieldChanges map[string]fieldChange

func planChanges(set map[string]any, unset []string) (fieldChanges, error) {
	// A trip through JSON leaves only the kinds of value that readFields gives.
	encoded, err := json.Marshal(set)
	var values map[string]any
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		err = decoder.Decode(&values)
	}
	if err != nil {
		return nil, Errorf(BadInput, "set must hold JSON values: %v", err)
	}
	changes := fieldChanges{}
	for _, name := range unset {
		changes[Fold(name)] = fieldChange{name: name, remove: true}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if strings.TrimSpace(name) == "" {
			return nil, Errorf(BadInput, "a field in set has no name; give it one")
		}
		if _, taken := changes[Fold(name)]; taken {
			return nil, Errorf(BadInput, "the field %.60q is named twice in set and unset, which ignore letter case; name it once", name)
		}
		changes[Fold(name)] = fieldChange{name: name, value: values[name]}
	}
	return changes, nil
}

// apply edits the front matter, and returns the fields that it should then have.
func (changes fieldChanges) apply(front *frontEditor, fields map[string]any) map[string]any {
	want := maps.Clone(fields)
	added := maps.Clone(changes)
	seen := map[string]bool{}
	for i := range len(front.root.Content) / 2 {
		name := resolve(front.root.Content[2*i]).Value
		folded := Fold(name)
		change, named := changes[folded]
		// Every twin of a special field changes, or one could keep the note shared.
		if _, exact := fields[change.name]; !named || exact && name != change.name && !isSpecial(folded) {
			continue
		}
		delete(added, folded)
		if change.remove {
			front.remove(i)
			delete(want, name)
		} else if seen[name] || !reflect.DeepEqual(fields[name], change.value) {
			front.replace(i, change.value)
			want[name] = change.value
		}
		seen[name] = true
	}
	for _, folded := range slices.Sorted(maps.Keys(added)) {
		if change := added[folded]; !change.remove {
			front.add(change.name, change.value)
			want[change.name] = change.value
		}
	}
	return want
}
