package markdown

import (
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
	return delimiter
}
