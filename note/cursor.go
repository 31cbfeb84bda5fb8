package note

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
)

// Cursor is a place in the feed: just after the log row with this position and
// tag. The zero value means "no cursor".
type Cursor struct {
	Position int64
	Tag      int64
	// Resume is the version at which an unfinished snapshot goes on, or 0.
	Resume int64
}

// String returns the opaque form. Its checksum tells a cursor that was cut or
// mistyped from one that names an unknown row.
func (c Cursor) String() string {
	var buffer [32]byte
	raw := binary.BigEndian.AppendUint64(buffer[:0], uint64(c.Tag))
	raw = binary.AppendUvarint(raw, uint64(c.Position))
	if c.Resume != 0 {
		raw = binary.AppendUvarint(raw, uint64(c.Resume))
	}
	raw = binary.BigEndian.AppendUint16(raw, uint16(crc32.ChecksumIEEE(raw)))
	// The letter keeps a command line from taking a cursor for a flag.
	var text [48]byte
	return string(base64.RawURLEncoding.AppendEncode(append(text[:0], 'c'), raw))
}

// ParseCursor reads what String wrote. The empty string is the zero Cursor.
func ParseCursor(text string) (Cursor, error) {
	if text == "" {
		return Cursor{}, nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(text[1:])
	if err == nil && len(raw) > 10 {
		numbers := raw[8 : len(raw)-2]
		position, size := binary.Uvarint(numbers)
		resume, _ := binary.Uvarint(numbers[max(size, 0):])
		cursor := Cursor{Position: int64(position), Tag: int64(binary.BigEndian.Uint64(raw)), Resume: int64(resume)}
		if cursor.Position > 0 && cursor.Resume >= 0 && cursor.String() == text {
			return cursor, nil
		}
	}
	return Cursor{}, Errorf(BadCursor, "%.60q is not a cursor; pass a nextCursor unchanged, or none to start again", text)
}
