package note

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"slices"
)

// Term is a digest of one fact about a note, such as "status is done", under
// which the note is indexed. Terms are stored, so their recipe is part of the
// data format.
type Term uint64

func term(kind byte, name string, value []byte) Term {
	var buffer [128]byte
	input := binary.AppendUvarint(append(buffer[:0], kind), uint64(len(name)))
	sum := sha256.Sum256(append(append(input, name...), value...))
	return Term(binary.BigEndian.Uint64(sum[:]))
}

// KeyTerm is the fact that a note has this type or subgraph.
func KeyTerm(key Key) Term { return term('k', key.Name, []byte{byte(key.Kind)}) }

// NameTerm is the fact that a note's file has this Stem, in any letter case.
func NameTerm(stem string) Term { return term('n', Fold(stem), nil) }

// FieldTerm is the fact that a note has this front-matter field.
func FieldTerm(field string) Term { return term('f', Fold(field), nil) }

// ValueTerm is the fact that a field is, or is a list that holds, a JSON value.
func ValueTerm(field string, value any) Term { return valueTerm(FieldTerm(field), value) }

var typeField, subgraphField, subgraphsField = FieldTerm("type"), FieldTerm("subgraph"), FieldTerm("subgraphs")

// valueTerm takes the field's digest, so that a long list costs its name only once.
func valueTerm(field Term, value any) Term {
	name := string(binary.BigEndian.AppendUint64(nil, uint64(field)))
	if text, isText := value.(string); isText {
		if field == typeField || field == subgraphField || field == subgraphsField {
			text = Label(text)
		}
		return term('s', name, []byte(text))
	}
	encoded, _ := json.Marshal(value)
	// A round trip gives 1, 1.0 and 1e0 one spelling, but would round a long integer.
	var plain any
	if len(bytes.Trim(encoded, "-0123456789")) > 0 && json.Unmarshal(encoded, &plain) == nil {
		encoded, _ = json.Marshal(plain)
	}
	return term('v', name, encoded)
}

// Terms returns the facts of the front matter, sorted.
func (d *Document) Terms() []Term {
	var terms []Term
	for name, value := range d.Fields {
		field := FieldTerm(name)
		terms = append(terms, field, valueTerm(field, value))
		items, _ := value.([]any)
		for _, item := range items {
			terms = append(terms, valueTerm(field, item))
		}
		if field == subgraphField || field == subgraphsField {
			for _, subgraph := range d.Subgraphs {
				terms = append(terms, valueTerm(field, subgraph))
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
