package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// commentMarker is a %% outside code. A comment may span blocks, so the markers
// are paired only once the whole tree stands.
type commentMarker struct{ element }

func parseCommentMarker(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("%%")) {
		return nil
	}
	block.Advance(2)
	return &commentMarker{}
}

// dropComments removes all that lies between two markers. A last marker without
// a partner stays as text.
func (d document) dropComments() {
	if !bytes.Contains(d.source, []byte("%%")) {
		return
	}
	markers := all[*commentMarker](d.root)
	if len(markers)%2 == 1 {
		replace(markers[len(markers)-1], literal("%%"))
	}
	if len(markers) < 2 {
		return
	}
	inside := false
	var sweep func(parent ast.Node)
	sweep = func(parent ast.Node) {
		var next ast.Node
		for node := parent.FirstChild(); node != nil; node = next {
			next = node.NextSibling()
			_, drop := node.(*commentMarker)
			switch {
			case drop:
				inside = !inside
			case node.HasChildren():
				sweep(node)
				drop = !node.HasChildren()
			default:
				drop = inside
			}
			// A row keeps its cells, or the later ones would move left.
			if drop && (inside || node.Kind() != east.KindTableCell) {
				remove(node)
			}
		}
	}
	sweep(d.root)
}
