package markdown

import (
	"regexp"
	"sync"

	"github.com/microcosm-cc/bluemonday"
)

var policy = sync.OnceValue(newPolicy)

// Sanitize keeps only the HTML that a note may show: no script, style, form or
// frame, and no id or class but Render's own. It leaves Render's output as it is.
func Sanitize(html string) string { return policy().Sanitize(html) }

func newPolicy() *bluemonday.Policy {
	only := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "div", "span", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "code",
		"ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td",
		"details", "summary", "figure", "figcaption", "em", "strong", "b", "i", "u", "s", "del", "ins", "mark",
		"small", "sub", "sup", "kbd", "samp", "var", "abbr", "cite", "q", "ruby", "rt", "rp", "bdi", "wbr")
	p.AllowAttrs("dir").Matching(only(`auto|ltr|rtl`)).Globally()
	p.AllowAttrs("id").Matching(only(idPrefix + `\S+`)).Globally()
	p.AllowAttrs("class").Matching(only(`wikilink|wikilink missing|attachment|embed|callout|callout-title|footnotes|footnote-ref|footnote-backref`)).Globally()
	p.AllowAttrs("class").Matching(only(`language-[\w+#.-]+`)).OnElements("code")
	p.AllowAttrs("data-callout").Matching(only(`[\pL\pM\pN_-]+`)).OnElements("div", "details")
	p.AllowAttrs("role").Matching(only(`doc-noteref|doc-backlink|doc-endnotes`)).OnElements("a", "div")
	p.AllowAttrs("open").OnElements("details")
	p.AllowAttrs("title").OnElements("a", "img", "abbr")
	p.AllowAttrs("align").Matching(only(`left|center|right`)).OnElements("th", "td")
	p.AllowAttrs("colspan", "rowspan", "start", "value", "width", "height").Matching(only(`\d{1,9}`)).OnElements("th", "td", "ol", "li", "img")

	// The box of a task.
	p.AllowAttrs("type").Matching(only(`checkbox`)).OnElements("input")
	p.AllowAttrs("checked", "disabled").OnElements("input")

	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("alt").OnElements("img")
	p.AllowAttrs("src").Matching(regexp.MustCompile(`^(?i)https?://`)).OnElements("img")
	p.AllowURLSchemes("http", "https", "mailto", "tel")
	p.AllowRelativeURLs(true)
	p.RequireNoReferrerOnFullyQualifiedLinks(true)
	return p
}
