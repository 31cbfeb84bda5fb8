// Package markdown reads the markdown that Obsidian writes: GFM with footnotes,
// wikilinks, embeds, callouts, highlights and comments. It does no I/O, and knows
// other notes only through the Notes that a caller hands it.
package markdown

import (
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Of parsers with one trigger, the lowest priority goes first. goldmark's own start at 0.
var engine = goldmark.New(
	goldmark.WithExtensions(
		extension.Linkify, extension.Strikethrough, extension.TaskList,
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.NewFootnote(extension.WithFootnoteIDPrefixFunction(footnotePrefix)),
	),
	goldmark.WithParserOptions(
		parser.WithBlockParsers(util.Prioritized(depthGuard{}, -1)),
		parser.WithParagraphTransformers(util.Prioritized(paragraphGuard{}, -1)),
		parser.WithInlineParsers(
			util.Prioritized(inline{"![", parseWikilink}, -3),
			util.Prioritized(inline{"*_~=[]<`%^(", guardInline}, -2),
			util.Prioritized(inline{"[", parseCalloutMarker}, -1),
			util.Prioritized(inline{"%", parseCommentMarker}, -1),
			util.Prioritized(inline{"^", parseBlockID}, -1),
			util.Prioritized(inline{"=", parseHighlight}, -1),
			util.Prioritized(inline{"*", parseStars}, -1),
		),
	),
	// Raw HTML is let through here because Sanitize sees the whole result.
	goldmark.WithRendererOptions(html.WithUnsafe(), html.WithHardWraps(),
		renderer.WithNodeRenderers(util.Prioritized(elementRenderer{}, 0))),
)

// inline makes a parser of a function.
type inline struct {
	triggers string
	parse    func(parent ast.Node, block text.Reader, pc parser.Context) ast.Node
}

func (p inline) Trigger() []byte { return []byte(p.triggers) }

func (p inline) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	return p.parse(parent, block, pc)
}

// document is a parsed body, without its comments.
type document struct {
	root   ast.Node
	source []byte
}

// parse reports false for a body that would take too long.
func parse(body string) (doc document, ok bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (overBudget{}) {
			panic(cause)
		}
	}()
	doc.source = []byte(body)
	work, pc := newBudget(len(body)), parser.NewContext()
	pc.Set(budgetKey, work)
	doc.root = engine.Parser().Parse(meteredReader{text.NewReader(doc.source), work}, parser.WithContext(pc))
	if len(pc.References()) > 0 {
		work.chargeAddresses(doc.root)
	}
	doc.dropComments()
	return doc, true
}

// all returns the nodes of one type in document order, so that the caller may
// change the tree while it goes through them.
func all[T ast.Node](root ast.Node) []T {
	var found []T
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if match, ok := node.(T); ok && entering {
			found = append(found, match)
		}
		return ast.WalkContinue, nil
	})
	return found
}

func remove(node ast.Node) { node.Parent().RemoveChild(node.Parent(), node) }

func replace(old, with ast.Node) { old.Parent().ReplaceChild(old.Parent(), old, with) }

// adopt moves first and the siblings after it to the end of parent.
func adopt(parent, first ast.Node) {
	for first != nil {
		next := first.NextSibling()
		parent.AppendChild(parent, first)
		first = next
	}
}
