package markdown

import (
	"html"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/notewire/notewire/note"
)

// An embed past one of these bounds is shown as a link.
const (
	deepestEmbed   = 4
	mostEmbeds     = 200
	mostEmbedBytes = 2 << 20
)

// Notes is the notes that one reader may see.
type Notes interface {
	// Resolve returns the note that a link in the note at from leads to, or nil.
	Resolve(from string, link Link) *note.Entry
	// Content returns a note's whole text.
	Content(entry *note.Entry) (string, error)
}

// Render returns a note as sanitised HTML. A note that is too intricate to parse
// quickly is shown as preformatted text.
func Render(entry *note.Entry, notes Notes) (string, error) {
	p := page{notes: notes}
	rendered, _, err := p.render(part{entry: entry})
	return Sanitize(rendered), err
}

// part is a note, or the heading or block in it that has the id.
type part struct {
	entry *note.Entry
	id    string
}

// page is one note with all that it embeds.
type page struct {
	notes Notes
	// open is the parts being rendered, outermost first.
	open               []part
	embeds, embedBytes int
}

// render reports false if the note has no such part.
func (p *page) render(what part) (rendered string, found bool, err error) {
	content, err := p.notes.Content(what.entry)
	if err != nil {
		return "", false, err
	}
	_, body := note.SplitFrontMatter(content)
	doc, ok := parse(body)
	if !ok {
		return "<pre>" + html.EscapeString(body) + "</pre>", what.id == "", nil
	}
	doc.shapeCallouts()
	anchors := doc.anchors()
	if what.id != "" && !doc.narrow(anchors, what.id) {
		return "", false, nil
	}
	if len(p.open) > 0 {
		doc.root.OwnerDocument().AddMeta(footnotePrefixKey, "embed"+strconv.Itoa(p.embeds)+"-")
	} else {
		for _, a := range anchors {
			a.node.SetAttributeString("id", idPrefix+a.id)
		}
	}

	p.open = append(p.open, what)
	defer func() { p.open = p.open[:len(p.open)-1] }()
	var embeds []ast.Node
	for _, ref := range doc.references() {
		shown, err := p.show(what.entry, ref)
		if err != nil {
			return "", false, err
		}
		if replace(ref, shown); shown.tag == "div" {
			embeds = append(embeds, shown)
		}
	}
	for _, embed := range embeds {
		doc.liftFromParagraph(embed)
	}
	// Only outer blocks: dir="auto" looks past children that have a dir of their own.
	for block := doc.root.FirstChild(); block != nil; block = block.NextSibling() {
		if !slices.Contains(embeds, block) {
			block.SetAttributeString("dir", "auto")
		}
	}
	var out strings.Builder
	err = engine.Renderer().Render(&out, doc.source, doc.root)
	return out.String(), true, err
}

var fileExtension = regexp.MustCompile(`\.\d?[A-Za-z][A-Za-z0-9]{0,9}$`)

// show returns what stands for a reference in the note from.
func (p *page) show(from *note.Entry, ref *reference) (*element, error) {
	target := from
	if ref.Target != "" {
		target = p.notes.Resolve(from.Path, ref.Link)
	}
	var shown *element
	switch {
	case target == nil && ref.embed && !note.IsMarkdown(ref.Target) && fileExtension.MatchString(ref.Target):
		return newElement("span", "attachment").withText(path.Base(ref.Target)), nil
	case target == nil:
		shown = newElement("span", "wikilink missing")
	default:
		what := part{entry: target}
		if ref.fragment != "" {
			what.id = anchorOf(ref.fragment)
		}
		if ref.embed && holdsBlocks(ref.Parent()) && p.admit(what) {
			if rendered, found, err := p.render(what); found || err != nil {
				shown = newElement("div", "embed")
				shown.html = rendered
				return shown, err
			}
		}
		shown = newElement("a", "wikilink")
		shown.SetAttributeString("href", what.address())
	}
	if adopt(shown, ref.FirstChild()); !shown.HasChildren() {
		shown.withText(ref.Target)
	}
	return shown, nil
}

func (what part) address() string {
	address := url.URL{Path: "/n/" + what.entry.Path}
	if what.id != "" {
		address.Fragment = idPrefix + what.id
	}
	return address.String()
}

// admit counts an embed, unless it is inside itself or past a bound.
func (p *page) admit(what part) bool {
	inside := slices.ContainsFunc(p.open, func(outer part) bool { return outer.entry.NoteID == what.entry.NoteID && outer.id == what.id })
	if inside || len(p.open) > deepestEmbed || p.embeds == mostEmbeds || p.embedBytes+what.entry.Size > mostEmbedBytes {
		return false
	}
	p.embeds++
	p.embedBytes += what.entry.Size
	return true
}

func holdsBlocks(node ast.Node) bool {
	return node.Type() == ast.TypeBlock && node.Kind() != ast.KindHeading
}

// liftFromParagraph splits a paragraph around an embed, since a <p> cannot hold a <div>.
func (d document) liftFromParagraph(embed ast.Node) {
	before := embed.Parent()
	if !ast.IsParagraph(before) {
		return
	}
	parent, after := before.Parent(), ast.NewParagraph()
	dropLineBreak(embed.PreviousSibling())
	adopt(after, embed.NextSibling())
	if text, ok := after.FirstChild().(*ast.Text); ok && text.Segment.IsEmpty() {
		dropLineBreak(text)
	}
	parent.InsertAfter(parent, before, embed)
	if !d.isBlank(after) {
		parent.InsertAfter(parent, embed, after)
	}
	if _, named := before.AttributeString("id"); d.isBlank(before) && !named {
		remove(before)
	}
}
