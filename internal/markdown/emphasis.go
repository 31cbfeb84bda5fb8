package markdown

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// highlight pairs the delimiters of ==text==.
type highlight struct{}

func (highlight) IsDelimiter(b byte) bool                   { return b == '=' }
func (highlight) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }
func (highlight) OnMatch(int) ast.Node                      { return newElement("mark", "") }

func parseHighlight(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	delimiter := parser.ScanDelimiter(line, before, 2, highlight{})
	if delimiter == nil || delimiter.OriginalLength != 2 || before == '=' {
		return nil
	}
	delimiter.Segment = segment.WithStop(segment.Start + 2)
	block.Advance(2)
	pc.PushDelimiter(delimiter)
	loosen(delimiter, before, block)
	return delimiter
}

var emphasis = parser.NewEmphasisParser()

func parseStars(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	node := emphasis.Parse(parent, block, pc)
	if delimiter, ok := node.(*parser.Delimiter); ok {
		loosen(delimiter, before, block)
	}
	return node
}

// loosen lets a delimiter that has just been read stand between punctuation and
// Chinese, Japanese or Korean, as in **[[設定]]**を. CommonMark wants a space there,
// which those languages do not write.
func loosen(delimiter *parser.Delimiter, before rune, block text.Reader) {
	line, _ := block.PeekLine()
	after, size := utf8.DecodeRune(line)
	if size == 0 || unicode.IsSpace(before) || unicode.IsSpace(after) {
		return
	}
	delimiter.CanOpen = delimiter.CanOpen || isCJK(before)
	delimiter.CanClose = delimiter.CanClose || isCJK(after)
}

func isCJK(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
