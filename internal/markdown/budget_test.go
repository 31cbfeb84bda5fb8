package markdown

import (
	"fmt"
	"strings"
	"testing"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// intricate gives markdown of about a size on which parsers take more than linear time or space.
func intricate(size int) map[string]string {
	fill := func(piece string) string { return strings.Repeat(piece, size/len(piece)) }
	return map[string]string{
		"quotes":         fill(">") + " a",
		"lists":          fill("- ") + "a",
		"blank in lists": strings.Repeat("- ", 45) + "a\n" + fill("\n"),
		"emphasis":       fill("*a_ "),
		"stars":          fill("*") + "a" + fill("*"),
		"brackets":       fill("[") + "a" + fill("]"),
		"open links":     fill("[a]("),
		"open addresses": fill("[a](<b"),
		"open comments":  "a" + fill("<!--"),
		"backticks":      "a" + fill("\\``a "),
		"addresses":      fill("a_"),
		"closed links":   fill("*a [b](c) "),
		"table":          fill("a|") + "\n" + fill("-|") + "\n" + fill("b\n"),
		"escaped pipes":  "a|b\n-|-\n" + fill("`\\|`|b\n"),
		"definitions":    numbered("[%d]: a\n", size/8),
		"one definition": "[a]: " + fill("b") + "\n\n" + fill("[a]\n\n"),
		"footnotes":      numbered("[^%d]\n\n[^%[1]d]: a\n\n", size/16),
	}
}

func TestIntricateMarkdownIsShownAsText(t *testing.T) {
	for name, body := range intricate(40_000) {
		if _, ok := parse(body); ok {
			t.Errorf("%s: the parse was not ended", name)
		}
	}
	if got := render(t, strings.Repeat(">", 500)+"<b>"); got != "<pre>"+strings.Repeat("&gt;", 500)+"&lt;b&gt;</pre>" {
		t.Error(got)
	}
}

// ordinary gives large notes of the kinds that people keep.
func ordinary(lines int) map[string]string {
	return map[string]string{
		"prose":   numbered("Some **bold** text, `code` and a [link](https://example.com/%d) in a line.\n\n", lines),
		"index":   numbered("[[Note %d]]\n", lines),
		"tasks":   numbered("- [ ] task %d\n  - [[detail]]\n", lines),
		"table":   "|a|b|c|\n|-|-|-|\n" + numbered("|%d|[[x\\|y]]|*z*|\n", lines),
		"log":     numbered("2026-01-01 [INFO] request_id=%d done\n", lines),
		"sources": numbered("[title](https://example.com/%d) `code`\n", lines),
		"banners": numbered("a "+strings.Repeat("=", 70)+" %d "+strings.Repeat("*", 70)+"\n\n", lines/10),
		"one run": numbered("word%d and ", 10*lines),
	}
}

func TestLargeOrdinaryNotesAreParsed(t *testing.T) {
	for name, body := range ordinary(3000) {
		if _, ok := parse(body); !ok {
			t.Errorf("%s: the parse was ended", name)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for _, bodies := range []map[string]string{intricate(2 << 20), ordinary(30_000)} {
		for name, body := range bodies {
			b.Run(name, func(b *testing.B) {
				b.SetBytes(int64(len(body)))
				for b.Loop() {
					render(b, body)
				}
			})
		}
	}
}
