package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Plain returns the words that a reader sees of some markdown, on one line and
// without its embeds.
func Plain(body string) string {
	if doc, ok := parse(body); ok {
		for _, ref := range all[*reference](doc.root) {
			if ref.embed {
				remove(ref)
			}
		}
		body = doc.text(doc.root)
	}
	return strings.Join(strings.Fields(body), " ")
}

// text returns what a node shows, without markup.
func (d document) text(root ast.Node) string {
	var text strings.Builder
	for _, node := range all[ast.Node](root) {
		if node.Type() == ast.TypeBlock {
			text.WriteByte(' ')
		}
		switch n := node.(type) {
		case *ast.Text:
			if n.IsRaw() {
				text.Write(n.Value(d.source))
			} else {
				text.WriteString(unescape(n.Value(d.source)))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				text.WriteByte(' ')
			}
		case *ast.String:
			text.Write(n.Value)
		case *ast.AutoLink:
			text.Write(n.Label(d.source))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			text.Write(n.Lines().Value(d.source))
		}
	}
	return text.String()
}
