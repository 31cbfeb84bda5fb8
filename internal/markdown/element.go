package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

var kindElement = ast.NewNodeKind("Element")

// element is a node for whatever goldmark has none for. It is written as a tag,
// with its attributes, around ready HTML and its children.
type element struct {
	ast.BaseInline
	tag  string
	html string
}

func newElement(tag, class string) *element {
	e := &element{tag: tag}
	if class != "" {
		e.SetAttributeString("class", class)
	}
	return e
}

// withText adds text, which is escaped when it is written.
func (e *element) withText(text string) *element {
	e.AppendChild(e, literal(text))
	return e
}

func literal(text string) ast.Node {
	node := ast.NewString([]byte(text))
	node.SetRaw(true)
	return node
}

func (e *element) Kind() ast.NodeKind            { return kindElement }
func (e *element) Dump(source []byte, level int) { ast.DumpHelper(e, source, level, nil, nil) }

type elementRenderer struct{}

func (elementRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(kindElement, renderElement)
}

// renderElement leaves a failure to write for the flush to report.
func renderElement(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	e, ok := node.(*element)
	switch {
	case !ok:
		// A marker that nothing has replaced shows as nothing.
	case entering:
		_, _ = w.WriteString("<" + e.tag)
		html.RenderAttributes(w, e, nil)
		_, _ = w.WriteString(">" + e.html)
	default:
		_, _ = w.WriteString("</" + e.tag + ">")
	}
	return ast.WalkContinue, nil
}
