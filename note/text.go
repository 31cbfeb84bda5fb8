package note

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bom = "\uFEFF"

// DecodeText turns a file's bytes into text. It honours and drops a UTF-8 or
// UTF-16 byte order mark, keeps line ends, and refuses everything else.
func DecodeText(name string, data []byte) (string, error) {
	// The validator comes second, because BOMOverride skips its fallback after a BOM.
	decoded, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	text := string(decoded)
	switch {
	case err != nil:
		return "", Errorf(BadInput, "%q is not UTF-8 text: line %d has bytes of another encoding; save it as UTF-8",
			name, strings.Count(text, "\n")+1)
	case mendedUTF16(data, text):
		return "", Errorf(BadInput, "%q starts as UTF-16 but is cut short or damaged; save it as UTF-8", name)
	case strings.Contains(text, "\x00"):
		return "", Errorf(BadInput, "%q is not text: it has a NUL byte, as binary files and UTF-16 without a BOM do; save it as UTF-8", name)
	}
	return text, nil
}

// mendedUTF16 reports whether the decoder, which never fails on UTF-16, put a
// U+FFFD where the file has none.
func mendedUTF16(data []byte, text string) bool {
	replacements := strings.Count(text, "\uFFFD")
	if replacements == 0 || data[0] < 0xFE {
		return false
	}
	spelling := []byte{0xFF, 0xFD}
	if data[0] == 0xFF {
		slices.Reverse(spelling)
	}
	for unit := range slices.Chunk(data, 2) {
		if bytes.Equal(unit, spelling) {
			replacements--
		}
	}
	return replacements > 0
}

// CheckContent refuses content that is too large or is not UTF-8.
func CheckContent(content string, limits Limits) error {
	if err := CheckLimit("the note's size in bytes", len(content), limits.MaxNoteBytes, "max-note-bytes"); err != nil {
		return err
	}
	if !utf8.ValidString(content) {
		return Errorf(BadInput, "the note's content is not UTF-8; convert it and send it again")
	}
	front, _ := SplitFrontMatter(content)
	return CheckLimit("the front matter's size in bytes", len(front), limits.MaxFrontMatterBytes, "max-front-matter-bytes")
}

// cutLine splits off the first line and its end, which is LF, CRLF or CR.
func cutLine(text string) (line, end, rest string) {
	i := strings.IndexAny(text, "\r\n")
	if i < 0 {
		return text, "", ""
	}
	next := i + 1
	if strings.HasPrefix(text[i:], "\r\n") {
		next++
	}
	return text[:i], text[i:next], text[next:]
}
