package gqlhttp

import (
	"bytes"

	"github.com/notewire/notewire/note"
)

// A small object takes 60 times its size once decoded, so a body's size alone
// does not bound its memory.
const mostValues = 250_000

// checkValues refuses JSON that has too many values, without decoding it.
func checkValues(body []byte) error {
	if len(body) <= mostValues {
		return nil
	}
	values := 0
	for i := 0; i < len(body); i++ {
		switch body[i] {
		case ',', '[', '{':
			if values++; values > mostValues {
				return note.Errorf(note.LimitExceeded, "the request's JSON is over the limit of %d values; send less at a time", mostValues).
					With("limit", "json-values")
			}
		case '"':
			i = endOfString(body, i)
		}
	}
	return nil
}

// endOfString returns the index of the quote that closes the one at start, or the last index.
func endOfString(body []byte, start int) int {
	for end := start; ; {
		skip := bytes.IndexByte(body[end+1:], '"')
		if skip < 0 {
			return len(body) - 1
		}
		end += 1 + skip
		if backslashes := end - len(bytes.TrimRight(body[:end], `\`)); backslashes%2 == 0 {
			return end
		}
	}
}
