package markdown

import (
	"bytes"
	"regexp"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark takes quadratic time on some input, and cannot be cancelled. So the
// guards here charge each step with the most that it may cost, and end the parse
// when a budget is spent. The unit is about a nanosecond, but no clock is read:
// a note parses, or does not, on every machine alike.
const (
	baseBudget    = 5_000_000
	budgetPerByte = 2000
	largestBudget = 1_000_000_000

	// A node's price also bounds memory.
	nodeCost = 1500
	peekCost = 200
	// pairCost is for comparing one marker with an earlier one.
	pairCost        = 10
	addressByteCost = 100

	deepestNesting = 100
)

// overBudget is the panic that ends a parse.
type overBudget struct{}

var budgetKey = parser.NewContextKey()

type budget struct {
	left int
	// delimiters counts those met in block. The other counts are of the whole body.
	block        ast.Node
	delimiters   int
	footnotes    int
	escapedPipes int
}

func newBudget(size int) *budget {
	return &budget{left: min(baseBudget+budgetPerByte*size, largestBudget)}
}

func budgetOf(pc parser.Context) *budget { return pc.Get(budgetKey).(*budget) }

func (b *budget) spend(cost int) {
	if b.left -= cost; b.left < 0 {
		panic(overBudget{})
	}
}

// meteredReader charges the block parsers, which look at a line once for each open block.
type meteredReader struct {
	text.Reader
	budget *budget
}

func (r meteredReader) PeekLine() ([]byte, text.Segment) {
	line, segment := r.Reader.PeekLine()
	r.budget.spend(peekCost + len(line))
	return line, segment
}

// depthGuard opens no block. It is asked before each block that can hold others.
type depthGuard struct{ parser.BlockParser }

func (depthGuard) Trigger() []byte             { return []byte(">-+*0123456789[") }
func (depthGuard) CanInterruptParagraph() bool { return true }
func (depthGuard) CanAcceptIndentedLine() bool { return false }

func (depthGuard) Open(_ ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) > deepestNesting {
		panic(overBudget{})
	}
	line, _ := reader.PeekLine()
	budgetOf(pc).footnote(bytes.TrimLeft(line, " "))
	return nil, parser.NoChildren
}

// footnote charges for one that starts the text: each is compared with all the others.
func (b *budget) footnote(text []byte) {
	if bytes.HasPrefix(text, []byte("[^")) {
		b.footnotes++
		b.spend(4*pairCost*b.footnotes + len(text))
	}
}

// paragraphGuard charges for what a paragraph may turn into: a table, whose
// short rows are filled up, or link definitions.
type paragraphGuard struct{}

func (paragraphGuard) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	b, lines := budgetOf(pc), node.Lines()
	var columns, definitions int
	for i := range lines.Len() {
		segment := lines.At(i)
		line := segment.Value(reader.Source())
		columns = max(columns, bytes.Count(line, []byte("|")))
		definitions += bytes.Count(line, []byte("]:"))
		if escaped := bytes.Count(line, []byte(`\|`)); escaped > 0 && bytes.ContainsRune(line, '`') {
			b.escapedPipes += escaped
			b.spend(pairCost * escaped * b.escapedPipes)
		}
	}
	b.spend(lines.Len() * (columns*nodeCost + definitions*4*pairCost))
}

// These end where a glance can see, so nothing is searched for.
var (
	plainAddress = regexp.MustCompile(`^\]\([^\s()<\\]*\)`)
	plainCode    = regexp.MustCompile("^`[^`]+`(?:[^`]|$)")
)

// guardInline parses nothing. It is asked before each inline marker.
func guardInline(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	b, lines := budgetOf(pc), parent.Lines()
	if b.block != parent {
		b.block, b.delimiters = parent, 0
	}
	b.spend(nodeCost)
	line, segment := block.PeekLine()
	// Some markers may search the rest of the block for their end.
	search := 4 * (lines.At(lines.Len()-1).Stop - segment.Start)
	switch marker := line[0]; marker {
	case '*', '_', '~', '=':
		b.delimiter(line, block.PrecendingCharacter())
	case '(':
		b.spend(4 * wordLength(line))
	case '[':
		b.footnote(line)
	case ']':
		if pc.IsInLinkLabel() {
			b.label(parent)
		}
		if len(line) > 1 && (line[1] == '(' || line[1] == '[') {
			b.spend(pairCost * b.delimiters)
			if !plainAddress.Match(line[:min(len(line), 500)]) {
				b.spend(search)
			}
		}
	case '`':
		if !plainCode.Match(line[:min(len(line), 500)]) {
			b.spend(search)
		}
	case '<':
		b.spend(search)
	}
	return nil
}

// delimiter charges for the run of markers that starts a line.
func (b *budget) delimiter(line []byte, before rune) {
	run := len(line) - len(bytes.TrimLeft(line, string(line[:1])))
	if before == rune(line[0]) && (before == '=' || before == '~') || line[0] == '=' && run != 2 {
		b.spend(2*run + 4*wordLength(line))
		return
	}
	// A run may open nodes within nodes, and an e-mail address may follow.
	b.delimiters++
	b.spend(pairCost*run*run + 4*wordLength(line))
	if inWord := line[0] == '_' && unicode.IsLetter(before) && run < len(line) && util.IsAlphaNumeric(line[run]); !inWord {
		b.spend(pairCost * b.delimiters)
	}
}

// label charges for a look at all that follows the last open bracket.
func (b *budget) label(block ast.Node) {
	b.spend(pairCost * block.Lines().Len())
	for node := block.LastChild(); node != nil && node.Kind().String() != "LinkLabelState"; node = node.PreviousSibling() {
		_ = ast.Walk(node, func(ast.Node, bool) (ast.WalkStatus, error) {
			b.spend(2 * pairCost)
			return ast.WalkContinue, nil
		})
	}
}

// wordLength is how far the ASCII at the start of a line goes without a space.
func wordLength(line []byte) int {
	for i, c := range line {
		if c <= ' ' || c >= utf8.RuneSelf {
			return i
		}
	}
	return len(line)
}

// chargeAddresses is for links that share one long definition, and each repeat it.
func (b *budget) chargeAddresses(root ast.Node) {
	for _, link := range all[*ast.Link](root) {
		b.spend(addressByteCost * (len(link.Destination) + len(link.Title)))
	}
	for _, image := range all[*ast.Image](root) {
		b.spend(addressByteCost * (len(image.Destination) + len(image.Title)))
	}
}
