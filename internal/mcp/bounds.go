package mcp

import (
	"cmp"
	"encoding/json"
	"unicode/utf8"
)

const (
	// resultBytes bounds the text or the items of one result. That is about 10,000
	// tokens of prose; clients cut off or refuse a few times as much.
	resultBytes = 32 << 10
	// excerptBytes bounds the text of a note in a list.
	excerptBytes = 4 << 10
)

// clip returns the start of a text that takes about so many bytes as JSON, and
// whether that is less than the whole.
func clip(text string, bytes int) (string, bool) {
	if len(text) <= bytes/len(`\u0000`) {
		return text, false
	}
	for i := range len(text) {
		if bytes <= 0 && utf8.RuneStart(text[i]) {
			return text[:i], true
		}
		switch c := text[i]; {
		case c == '\n' || c == '\r' || c == '\t' || c == '"' || c == '\\':
			bytes -= len(`\n`)
		case c < ' ':
			bytes -= len(`\u0000`)
		default:
			bytes--
		}
	}
	return text, false
}

// byteCount is a writer that only counts.
type byteCount int

func (c *byteCount) Write(data []byte) (int, error) {
	*c += byteCount(len(data))
	return len(data), nil
}

// fitting counts the first items that fit into one result, and is never 0 if there are any.
func fitting[T any](items []T) int {
	var bytes byteCount
	encoder := json.NewEncoder(&bytes)
	encoder.SetEscapeHTML(false)
	for i := range items {
		if err := encoder.Encode(&items[i]); err != nil || bytes > resultBytes {
			return max(i, 1)
		}
	}
	return len(items)
}

// fit fetches a page, and a shorter one in its place until its items fit into one
// result. Only its source can make the cursor that goes with a shorter page.
func fit[T any](limit int, fetch func(limit int) ([]T, error)) ([]T, error) {
	for {
		items, err := fetch(limit)
		if err != nil {
			return nil, err
		}
		if limit = fitting(items); limit == len(items) {
			return append([]T{}, items...), nil
		}
	}
}

// rows returns how many items to fetch. It yields to the limits, since a model
// learns from hasMore that there are others.
func (c caller) rows(asked, usual int) int {
	const mostThatFit = 500
	return min(cmp.Or(asked, usual), mostThatFit, c.hub.Limits().MaxPageRows)
}

// wait returns how many seconds a call may wait.
func (c caller) wait(asked int) int { return min(asked, longestWait, c.hub.Limits().MaxWaitSeconds) }
