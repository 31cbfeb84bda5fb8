package markdown

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// calloutMarker is the [!type] that starts a quote. fold is "+" for a callout
// that can be folded, "-" for one that starts so, and else empty.
type calloutMarker struct {
	element
	kind, fold string
}

var calloutSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[!([\pL\pM\pN_-]{1,50})(?:\|[^\]]*)?\]([+-]?)[ \t]*`)
})

func parseCalloutMarker(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if parent.HasChildren() || !ast.IsParagraph(parent) || parent.PreviousSibling() != nil || parent.Parent().Kind() != ast.KindBlockquote {
		return nil
	}
	line, _ := block.PeekLine()
	match := calloutSyntax().FindSubmatch(line)
	if match == nil {
		return nil
	}
	block.Advance(len(match[0]))
	return &calloutMarker{kind: strings.ToLower(string(match[1])), fold: string(match[2])}
}

// shapeCallouts turns each marked quote into a callout, with the rest of its
// first line as the title.
func (d document) shapeCallouts() {
	for _, marker := range all[*calloutMarker](d.root) {
		callout, title := newElement("div", "callout"), newElement("div", "callout-title")
		callout.SetAttributeString("data-callout", marker.kind)
		if marker.fold != "" {
			callout.tag, title.tag = "details", "summary"
		}
		if marker.fold == "+" {
			callout.SetAttributeString("open", "")
		}
		paragraph := marker.Parent()
		quote := paragraph.Parent()
		remove(marker)
		for ended := false; !ended && paragraph.HasChildren(); {
			node := paragraph.FirstChild()
			ended = dropLineBreak(node)
			title.AppendChild(title, node)
		}
		if d.isBlank(title) {
			name := []rune(marker.kind)
			name[0] = unicode.ToTitle(name[0])
			title.withText(string(name))
		}
		if !paragraph.HasChildren() {
			remove(paragraph)
		}
		callout.AppendChild(callout, title)
		adopt(callout, quote.FirstChild())
		replace(quote, callout)
	}
}

// dropLineBreak reports whether a node ended a line, which it then no longer does.
func dropLineBreak(node ast.Node) bool {
	text, ok := node.(*ast.Text)
	if !ok || !text.SoftLineBreak() && !text.HardLineBreak() {
		return false
	}
	text.SetSoftLineBreak(false)
	text.SetHardLineBreak(false)
	return true
}

// isBlank reports whether a node holds nothing but white space.
func (d document) isBlank(parent ast.Node) bool {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if text, ok := node.(*ast.Text); !ok || strings.TrimSpace(string(text.Value(d.source))) != "" {
			return false
		}
	}
	return true
}
