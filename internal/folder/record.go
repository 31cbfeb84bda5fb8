package folder

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
)

// digest is the hash of a text. Its zero value, absent, stands for no text at all.
type digest [sha256.Size]byte

var absent digest

func digestOf(text string) digest { return sha256.Sum256([]byte(text)) }

// expected returns the digest as an edit's condition.
func (d digest) expected() *string {
	if d == absent {
		return new("")
	}
	return new(hex.EncodeToString(d[:]))
}

// mark is one fact about a record.
type mark uint16

const (
	// stamped: the file need not be read again while it has the record's stamp.
	stamped mark = 1 << iota
	// hiding: we have asked the hub to hide the note.
	hiding
	// stale: a snapshot is under way and has not named the note yet.
	stale
	// afterReset: the feed skipped a stretch, so a text that is replaced is kept.
	afterReset
	// unsure: the hub is not known to have had the base, so the base is no ancestor.
	unsure
	// rescoped: the view has changed, so absence on either side proves no deletion.
	rescoped
	// readOnly: the hub does not let this text be written, and the user was told.
	readOnly
)

// record is all that sync knows of one path.
type record struct {
	// The three texts: the file's, the hub's, and the last that both had.
	file, hub, base digest
	// sent is a text that we gave the hub. It becomes the base when the feed shows it.
	// The one before it may still be on its way, if its answer never came.
	sent, sentBefore digest
	// stamp is the file's when it was read. It outlasts the file, to find its new name.
	stamp stamp
	// hubTime is when the hub's text was written, in Unix nanoseconds.
	hubTime int64
	// name is the disk's spelling, if that is not the path.
	name string
	// movedFrom is where the hub had this note before it moved here.
	movedFrom string
	marks     mark

	// seen is the last scan that found the file. It is not saved.
	seen uint32
}

func (r *record) has(m mark) bool { return r.marks&m != 0 }

func (r *record) send(text digest) {
	if text != r.sent {
		r.sent, r.sentBefore = text, r.sent
	}
}

// step is what a path needs for both sides to be equal.
type step int

const (
	agree step = iota
	upload
	download
	hide
	trash
	keepBoth
)

// ancestor returns the base if both sides are known to stem from it.
func (r *record) ancestor() digest {
	if r.has(unsure) || r.has(rescoped) && (r.file == absent || r.hub == absent) {
		return absent
	}
	return r.base
}

// step compares the three texts. An edit beats a deletion.
func (r *record) step() step {
	switch base := r.ancestor(); {
	case r.file == r.hub:
		return agree
	case r.hub == absent && r.file == base:
		return trash
	case r.file == absent && r.hub == base:
		return hide
	case r.file == absent || r.file == base:
		return download
	case r.hub == absent || r.hub == base:
		return upload
	}
	return keepBoth
}

// atRest reports whether both sides agree and nothing is left to remember.
func (r *record) atRest() bool {
	return r.file == r.hub && r.base == r.hub && r.hub != absent && r.sent == absent && r.marks&^stamped == 0 && r.movedFrom == ""
}

// Records have a fixed layout, because every run loads all of them.
const recordBytes = 5*sha256.Size + 6*8 + 2 + 2

func (r *record) digests() [5]*digest {
	return [...]*digest{&r.file, &r.hub, &r.base, &r.sent, &r.sentBefore}
}

func (r *record) numbers() [6]*int64 {
	return [...]*int64{&r.stamp.size, &r.stamp.modified, &r.stamp.changed, &r.stamp.inode, &r.stamp.born, &r.hubTime}
}

func (r *record) encode() []byte {
	data := make([]byte, 0, recordBytes+len(r.name)+len(r.movedFrom))
	for _, d := range r.digests() {
		data = append(data, d[:]...)
	}
	for _, n := range r.numbers() {
		data = binary.LittleEndian.AppendUint64(data, uint64(*n))
	}
	data = binary.LittleEndian.AppendUint16(data, uint16(r.marks))
	data = binary.LittleEndian.AppendUint16(data, uint16(len(r.name)))
	return append(append(data, r.name...), r.movedFrom...)
}

func (r *record) decode(data []byte) error {
	if len(data) < recordBytes {
		return errDamaged
	}
	for _, d := range r.digests() {
		*d, data = digest(data), data[sha256.Size:]
	}
	for _, n := range r.numbers() {
		*n, data = int64(binary.LittleEndian.Uint64(data)), data[8:]
	}
	r.marks = mark(binary.LittleEndian.Uint16(data))
	nameBytes, data := int(binary.LittleEndian.Uint16(data[2:])), data[4:]
	if nameBytes > len(data) {
		return errDamaged
	}
	r.name, r.movedFrom = string(data[:nameBytes]), string(data[nameBytes:])
	return nil
}

var errDamaged = errors.New("a record is cut short")
