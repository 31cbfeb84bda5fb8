package markdown

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Link is how one note names another.
type Link struct {
	// Target is a name or a path as it was written. It is empty for the note itself.
	Target string
	// Relative is set for a markdown link, which starts from the note's own folder.
	Relative bool
}

// reference is a wikilink or a markdown link to a note. Its children are its label.
type reference struct {
	element
	Link
	fragment string
	embed    bool
}

// A wikilink is on one line, and holds no brackets.
var wikilinkSyntax = regexp.MustCompile(`\[\[([^\[\]\r\n]+)\]\]`)

func parseWikilink(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	start := 0
	if line[0] == '!' {
		start = 1
	}
	if len(line) < start+5 || string(line[start:start+2]) != "[[" {
		return nil
	}
	end := start + 2
	for end < len(line) && line[end] != '[' && line[end] != ']' && line[end] != '\r' {
		end++
	}
	// [[1]](address) is a markdown link whose label has brackets.
	if after := string(line[end:min(end+3, len(line))]); !strings.HasPrefix(after, "]]") || after == "]](" && isAddress(line[end+3:]) {
		return nil
	}
	ref := newWikilink(string(line[start+2 : end]))
	if ref == nil {
		return nil
	}
	budgetOf(pc).spend(2 * nodeCost)
	ref.embed = start == 1
	block.Advance(end + 2)
	return ref
}

func isAddress(text []byte) bool { return external.Match(text[:min(len(text), 32)]) }

// newWikilink reads target#fragment|label. It is nil if that names nothing.
func newWikilink(inner string) *reference {
	address, label, labelled := strings.Cut(inner, "|")
	if labelled {
		// In a table, the bar is written \|.
		address = strings.TrimSuffix(address, `\`)
	}
	target, fragment, _ := strings.Cut(address, "#")
	ref := &reference{Link: Link{Target: strings.TrimSpace(target)}, fragment: strings.TrimSpace(fragment)}
	if ref.Target == "" && ref.fragment == "" {
		return nil
	}
	parts := strings.FieldsFunc(address, func(r rune) bool { return r == '#' })
	ref.withText(cmp.Or(strings.TrimSpace(label), strings.TrimSpace(strings.Join(parts, " > "))))
	return ref
}

var external = regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)`)

// newMarkdownLink is nil for an address outside the hub.
func newMarkdownLink(destination []byte) *reference {
	if len(destination) == 0 || external.Match(destination) {
		return nil
	}
	target, fragment, _ := strings.Cut(unescape(destination), "#")
	return &reference{Link: Link{Target: percentDecoded(target), Relative: true}, fragment: percentDecoded(fragment)}
}

func percentDecoded(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// unescape resolves markdown's backslashes and entities.
func unescape(text []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text))))
}

// references returns the links to notes, of both kinds.
func (d document) references() []*reference {
	var refs []*reference
	convert := func(node ast.Node, destination []byte, embed bool) {
		if ref := newMarkdownLink(destination); ref != nil {
			ref.embed = embed
			adopt(ref, node.FirstChild())
			replace(node, ref)
			refs = append(refs, ref)
		}
	}
	for _, node := range all[ast.Node](d.root) {
		switch n := node.(type) {
		case *reference:
			refs = append(refs, n)
		case *ast.Link:
			convert(n, n.Destination, false)
		case *ast.Image:
			convert(n, n.Destination, true)
		}
	}
	return refs
}
