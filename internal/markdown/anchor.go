package markdown

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/notewire/notewire/note"
)

// idPrefix keeps a note's ids apart from those of the page that shows it.
const idPrefix = "user-content-"

// slug returns a heading's id: its words in lower case, joined by hyphens.
func slug(heading string) string {
	words := strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r == '-' || unicode.IsSpace(r):
			return ' '
		case r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N):
			return r
		}
		return -1
	}, note.Label(heading)))
	return cmp.Or(strings.Join(words, "-"), "section")
}

// anchorOf returns the id that the part of a link after its # names.
func anchorOf(fragment string) string {
	fragment = strings.TrimSpace(fragment[strings.LastIndexByte(fragment, '#')+1:])
	if id, isBlock := strings.CutPrefix(fragment, "^"); isBlock {
		return "block-" + slug(id)
	}
	return slug(strings.TrimPrefix(fragment, idPrefix))
}

// blockID is the ^id that ends a block.
type blockID struct {
	element
	id string
}

var blockIDSyntax = regexp.MustCompile(`^(\^[A-Za-z0-9-]+)\s*$`)

func parseBlockID(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	lines := parent.Lines()
	if segment.Stop != lines.At(lines.Len()-1).Stop || parent.HasChildren() && !strings.ContainsRune(" \t\n]", block.PrecendingCharacter()) {
		return nil
	}
	match := blockIDSyntax.FindSubmatch(line)
	if match == nil {
		return nil
	}
	block.Advance(len(match[1]))
	return &blockID{id: anchorOf(string(match[1]))}
}

// anchor is a heading or block that a link can name.
type anchor struct {
	id   string
	node ast.Node
}

// anchors finds them all, and takes the ^ids out of the text.
func (d document) anchors() []anchor {
	var anchors []anchor
	for _, marker := range all[*blockID](d.root) {
		if block := d.takeBlockID(marker); block != nil {
			anchors = append(anchors, anchor{marker.id, block})
		}
	}
	uses := map[string]int{}
	for _, heading := range all[*ast.Heading](d.root) {
		id := slug(d.text(heading))
		if uses[id]++; uses[id] > 1 {
			id += "-" + strconv.Itoa(uses[id]-1)
		}
		anchors = append(anchors, anchor{id, heading})
	}
	return anchors
}

// takeBlockID removes a marker, and returns the block that it names.
func (d document) takeBlockID(marker *blockID) ast.Node {
	block := marker.Parent()
	dropLineBreak(marker.PreviousSibling())
	remove(marker)
	switch parent := block.Parent(); {
	case block.Kind() == east.KindTableCell:
		table := parent.Parent()
		if block.PreviousSibling() == nil && d.isBlank(block) {
			remove(parent)
		}
		return table
	case parent.Kind() == ast.KindListItem:
		return parent
	case d.isBlank(block):
		// On a line of its own, it names the block above.
		above := block.PreviousSibling()
		remove(block)
		return above
	}
	return block
}

// narrow cuts the document down to a block, or to a heading with all that is
// under it. It reports false if there is none with that id.
func (d document) narrow(anchors []anchor, id string) bool {
	for _, a := range anchors {
		if a.id != id {
			continue
		}
		footnotes := all[*east.FootnoteList](d.root)
		kept := section(a.node)
		d.root.RemoveChildren(d.root)
		for _, node := range kept {
			d.root.AppendChild(d.root, node)
		}
		for _, list := range footnotes {
			d.appendUsedFootnotes(list)
		}
		return true
	}
	return false
}

func section(start ast.Node) []ast.Node {
	if parent, isItem := start.Parent().(*ast.List); isItem {
		list := ast.NewList(parent.Marker)
		list.Start = parent.Start
		list.AppendChild(list, start)
		return []ast.Node{list}
	}
	nodes := []ast.Node{start}
	top, isHeading := start.(*ast.Heading)
	for node := start.NextSibling(); isHeading && node != nil && node.Kind() != east.KindFootnoteList; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && heading.Level <= top.Level {
			break
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func (d document) appendUsedFootnotes(list *east.FootnoteList) {
	used := map[int]bool{}
	for _, link := range all[*east.FootnoteLink](d.root) {
		used[link.Index] = true
	}
	for _, footnote := range all[*east.Footnote](list) {
		if footnote.SetAttributeString("value", strconv.Itoa(footnote.Index)); !used[footnote.Index] {
			remove(footnote)
		}
	}
	if list.HasChildren() {
		d.root.AppendChild(d.root, list)
	}
}

const footnotePrefixKey = "footnotePrefix"

// footnotePrefix keeps the footnotes of an embed apart from those around it.
func footnotePrefix(node ast.Node) []byte {
	prefix, _ := node.OwnerDocument().Meta()[footnotePrefixKey].(string)
	return []byte(idPrefix + prefix)
}
