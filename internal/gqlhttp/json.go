package gqlhttp

import (
	"bytes"
	jsonv1 "encoding/json"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/notewire/notewire/note"
)

// A small object takes 60 times its size once decoded, so a body's size alone
// does not bound its memory.
const mostValues = 250_000

// checkJSON refuses JSON that has too many values, without keeping any. It also
// refuses bad UTF-8 and half a surrogate pair, which a lenient decoder would
// replace, and so store other text than was sent.
func checkJSON(what string, data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	for values := 0; values <= mostValues; {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return notJSON(what, err)
		}
		within, read := decoder.StackIndex(decoder.StackDepth())
		if isName := within == '{' && read%2 == 1; !isName && token.Kind() != '}' && token.Kind() != ']' {
			values++
		}
	}
	return note.Errorf(note.LimitExceeded, "the request's JSON is over the limit of %d values; send less at a time", mostValues).With("limit", "json-values")
}

// decoding keeps a number's digits, in the type that gqlgen takes.
var decoding = json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true),
	json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, value *any) error {
		if decoder.PeekKind() != '0' {
			return errors.ErrUnsupported
		}
		digits, err := decoder.ReadValue()
		*value = jsonv1.Number(digits)
		return err
	})))

func decode(what string, data []byte, into any) error {
	err := json.Unmarshal(data, into, decoding)
	misfit, isMisfit := errors.AsType[*json.SemanticError](err)
	switch {
	case err == nil:
		return nil
	case !isMisfit:
		return notJSON(what, err)
	case misfit.JSONPointer == "":
		return note.Errorf(note.BadInput, "%s must be one JSON object; the hub takes no batches", what)
	}
	return note.Errorf(note.BadInput, "%.60q in %s has the wrong type; query and operationName are strings, and variables is an object", misfit.JSONPointer.LastToken(), what)
}

func notJSON(what string, cause error) error {
	return note.Errorf(note.BadInput, "%s is not JSON in UTF-8 (%.300v); correct it and send it again", what, cause)
}
