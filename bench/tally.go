package main

import (
	"bytes"
	"fmt"
)

// Every server sends a change's path and then its version, so a change is
// found by one byte that occurs nowhere else, with no JSON decoding:
//
//	"path":"shared/@0000042.md","versionId":"97"
const (
	marker       = '@'
	numberDigits = 7
	beforeOrder  = `.md","versionId":`
	longestMark  = 1 + numberDigits + len(beforeOrder) + 22
)

// A tally is what one reader has got.
type tally struct {
	digest
	version    uint64
	outOfOrder int
	scanned    int // bytes
	err        error
	// onChange, if set, is called with each note's number.
	onChange func(number int)
	// partial is the start of a mark that the last read cut off.
	partial []byte
}

// scan counts the changes in the next bytes of a reader's input.
func (t *tally) scan(data []byte) {
	t.scanned += len(data)
	if held := len(t.partial); held > 0 {
		t.partial = append(t.partial, data[:min(len(data), longestMark)]...)
		length := t.take(t.partial)
		if length == 0 {
			return
		}
		data, t.partial = data[length-held:], t.partial[:0]
	}
	for t.err == nil {
		at := bytes.IndexByte(data, marker)
		if at < 0 {
			return
		}
		length := t.take(data[at:])
		if length == 0 {
			t.partial = append(t.partial, data[at:]...)
			return
		}
		data = data[at+length:]
	}
}

// take counts the mark at the start of data and returns its length, or 0 if it
// is incomplete or malformed.
func (t *tally) take(data []byte) (length int) {
	const afterNumber = 1 + numberDigits
	end := afterNumber + len(beforeOrder)
	if len(data) <= end {
		return 0
	}
	if string(data[afterNumber:end]) != beforeOrder {
		t.err = fmt.Errorf("expected a path and a version, got %.200q", data)
		return 0
	}
	if data[end] == '"' {
		end++
	}
	var version uint64
	for ; end < len(data) && data[end]-'0' <= 9; end++ {
		version = version*10 + uint64(data[end]-'0')
	}
	if end == len(data) {
		return 0
	}
	number := 0
	for _, digit := range data[1:afterNumber] {
		number = number*10 + int(digit-'0')
	}
	if version <= t.version {
		t.outOfOrder++
	}
	t.version = version
	t.add(number)
	if t.onChange != nil {
		t.onChange(number)
	}
	return end
}

// check says whether the reader got exactly the wanted notes, once each.
func (t *tally) check(want digest, inOrder bool) error {
	switch {
	case t.err != nil:
		return t.err
	case t.count != want.count:
		return fmt.Errorf("got %d changes of %d", t.count, want.count)
	case t.sum != want.sum:
		return fmt.Errorf("got %d changes, but not the right ones", t.count)
	case inOrder && t.outOfOrder > 0:
		return fmt.Errorf("got %d changes out of order", t.outOfOrder)
	}
	return nil
}

// checkContent says whether the reader got enough bytes to hold each note's text.
func (t *tally) checkContent() error {
	if t.scanned < t.count*noteBytes {
		return fmt.Errorf("got %d changes in %d bytes, too few to hold their text", t.count, t.scanned)
	}
	return nil
}
