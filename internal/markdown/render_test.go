package markdown

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/notewire/notewire/note"
)

// vault is Notes in memory.
type vault struct {
	*Resolver
	entries  map[string]*note.Entry
	contents map[string]string
}

func newVault(contents map[string]string) vault {
	v := vault{entries: map[string]*note.Entry{}, contents: contents}
	for i, path := range slices.Sorted(maps.Keys(contents)) {
		v.entries[path] = &note.Entry{State: note.State{Path: path}, NoteID: int64(i + 1), Size: len(contents[path])}
	}
	v.Resolver = NewResolver(func(name string) iter.Seq[*note.Entry] {
		return func(yield func(*note.Entry) bool) {
			for path, entry := range v.entries {
				if note.NameTerm(note.Stem(path)) == note.NameTerm(name) && !yield(entry) {
					return
				}
			}
		}
	})
	return v
}

func (v vault) Content(entry *note.Entry) (string, error) { return v.contents[entry.Path], nil }

const other = "intro\n\n# One\n\nfirst[^a]\n\n## Under\n\nbelow ^blk\n\n# Two\n\n- item ^it\n- rest[^b]\n\n[^a]: foot A\n[^b]: foot B\n"

// render renders content as here.md, among a few other notes.
func render(t testing.TB, content string, more ...string) string {
	t.Helper()
	contents := map[string]string{"here.md": content, "dir/Other note.md": other, "Short.md": "---\na: b\n---\nshort", "a#b?.md": ""}
	for pair := range slices.Chunk(more, 2) {
		contents[pair[0]] = pair[1]
	}
	v := newVault(contents)
	rendered, err := Render(v.entries["here.md"], v)
	if err != nil {
		t.Fatal(err)
	}
	return rendered
}

// compact leaves out what would clutter every expectation.
var compact = strings.NewReplacer("\n", "", ` dir="auto"`, "", "user-content-", "~", "/n/dir/Other%20note.md", "OTHER").Replace

func TestRender(t *testing.T) {
	for _, c := range [][2]string{
		{"---\ntitle: T\n---\n# It's *here*\n# It's here", `<h1 id="~its-here">It&#39;s <em>here</em></h1><h1 id="~its-here-1">It&#39;s here</h1>`},
		{"a\nb ~~c~~ ==d **e**== x == y", `<p>a<br>b <del>c</del> <mark>d <strong>e</strong></mark> x == y</p>`},
		{"左の**[[Short]]**を、**保存…**を", `<p>左の<strong><a class="wikilink" href="/n/Short.md">Short</a></strong>を、<strong>保存…</strong>を</p>`},
		{"- [x] done", `<ul><li><input checked="" disabled="" type="checkbox"> done</li></ul>`},
		{"https://example.com/a", `<p><a href="https://example.com/a" rel="noreferrer">https://example.com/a</a></p>`},

		{"[[other NOTE]]", `<p><a class="wikilink" href="OTHER">other NOTE</a></p>`},
		{"[[Other note#One#Under|a <b> & c]]", `<p><a class="wikilink" href="OTHER#~under">a &lt;b&gt; &amp; c</a></p>`},
		{"[[Other note#^blk]]", `<p><a class="wikilink" href="OTHER#~block-blk">Other note &gt; ^blk</a></p>`},
		{"[[#Top]]", `<p><a class="wikilink" href="/n/here.md#~top">Top</a></p>`},
		{"[[Nowhere|x]] [y](nowhere.md)", `<p><span class="wikilink missing">x</span> <span class="wikilink missing">y</span></p>`},
		{"[*x*](dir/Other%20note.md#two)", `<p><a class="wikilink" href="OTHER#~two"><em>x</em></a></p>`},
		{"[x](a%23b%3F.md)", `<p><a class="wikilink" href="/n/a%23b%3F.md">x</a></p>`},
		{"`[[Short]]` \\[[Short]] [[]] [[a", `<p><code>[[Short]]</code> [[Short]] [[]] [[a</p>`},
		{"[[1]](https://example.com)", `<p><a href="https://example.com" rel="noreferrer">[1]</a></p>`},
		{"|a|\n|-:|\n|[[Short\\|s]]|", `<table><thead><tr><th align="right">a</th></tr></thead><tbody><tr><td align="right"><a class="wikilink" href="/n/Short.md">s</a></td></tr></tbody></table>`},

		{"![[Short]]", `<div class="embed"><p>short</p></div>`},
		{"a\n![[Short]]\nb", `<p>a</p><div class="embed"><p>short</p></div><p>b</p>`},
		{"![[Other note#Under]]", `<div class="embed"><h2>Under</h2><p>below </p></div>`},
		{"![[Other note#^it]]", `<div class="embed"><ul><li>item </li></ul></div>`},
		{"![[Other note#Absent]]", `<p><a class="wikilink" href="OTHER#~absent">Other note &gt; Absent</a></p>`},
		{"*![[Short]]*", `<p><em><a class="wikilink" href="/n/Short.md">Short</a></em></p>`},
		{"![[here]]", `<p><a class="wikilink" href="/n/here.md">here</a></p>`},
		{"![[img/a b.png|100]] ![x](c.pdf) ![[v1.2]]", `<p><span class="attachment">a b.png</span> <span class="attachment">c.pdf</span> <span class="wikilink missing">v1.2</span></p>`},

		{"> [!TIP] A *b*\n> text", `<div class="callout" data-callout="tip"><div class="callout-title">A <em>b</em></div><p>text</p></div>`},
		{"> [!faq]-\n> text", `<details class="callout" data-callout="faq"><summary class="callout-title">Faq</summary><p>text</p></details>`},
		{"> [!a]+ x\n> > [!b]", `<details class="callout" data-callout="a" open=""><summary class="callout-title">x</summary><div class="callout" data-callout="b"><div class="callout-title">B</div></div></details>`},
		{"> a [!tip]", `<blockquote><p>a [!tip]</p></blockquote>`},

		{"a %%[[Short]]%% b `%%` 5%%", `<p>a  b <code>%%</code> 5%%</p>`},
		{"a %%b\n\n# c\n\n```\nd\n```\n\ne%% f", `<p>a </p><p> f</p>`},
		{"a ^x\n\n> b\n\n^y\n\n2^3", `<p id="~block-x">a </p><blockquote id="~block-y"><p>b</p></blockquote><p>2^3</p>`},
	} {
		for _, content := range []string{c[0], "\uFEFF" + strings.ReplaceAll(c[0], "\n", "\r\n")} {
			got := render(t, content)
			if compact(got) != c[1] {
				t.Errorf("%q\n got %s\nwant %s", content, compact(got), c[1])
			}
			if again := Sanitize(got); again != got {
				t.Errorf("%q is changed by a second sanitising: %s", content, again)
			}
		}
	}
}

func TestOuterBlocksFindTheirOwnDirection(t *testing.T) {
	got := render(t, "- مرحبا\n\n- أهلا\n\ntext")
	if !strings.HasPrefix(got, `<ul dir="auto">`) || !strings.Contains(got, `<p dir="auto">text`) || strings.Count(got, "dir=") != 2 {
		t.Error(got)
	}
}

func TestEmbeddedFootnotesStayApart(t *testing.T) {
	got := compact(render(t, "mine[^1]\n\n![[Other note#Two]]\n\n[^1]: foot mine"))
	for _, want := range []string{`href="#~fn:1"`, `id="~fn:1"`, `href="#~embed1-fn:2"`, `id="~embed1-fn:2" value="2"`, "foot B"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
	if strings.Contains(got, "foot A") {
		t.Errorf("a footnote of another section is in %s", got)
	}
}

func TestEmbedsAreBounded(t *testing.T) {
	embeds := func(rendered string) int { return strings.Count(rendered, `class="embed"`) }
	if got := embeds(render(t, "![[a]]", "a.md", "![[b]]", "b.md", "![[a]] ![[here]]")); got != 2 {
		t.Errorf("a cycle gives %d embeds", got)
	}
	var chain, bomb []string
	for i := range 10 {
		chain = append(chain, fmt.Sprint(i, ".md"), fmt.Sprintf("![[%d]]", i+1))
		bomb = append(bomb, fmt.Sprint(i, ".md"), strings.Repeat(fmt.Sprintf("![[%d]] ", i+1), 30))
	}
	if got := embeds(render(t, "![[0]]", chain...)); got != deepestEmbed {
		t.Errorf("a chain gives %d embeds", got)
	}
	if got := embeds(render(t, "![[0]]", bomb...)); got != mostEmbeds {
		t.Errorf("a bomb gives %d embeds", got)
	}
	if got := embeds(render(t, "![[big]] ![[big]]", "big.md", "---\n"+strings.Repeat("#", mostEmbedBytes/2)+"\n---\n")); got != 1 {
		t.Errorf("a large note is embedded %d times", got)
	}
}

// checkHarmless fails if a browser could run or load anything but an image.
func checkHarmless(t *testing.T, rendered string) {
	t.Helper()
	for tokens := html.NewTokenizer(strings.NewReader(rendered)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type != html.TextToken && slices.Contains(strings.Fields("script style iframe form object embed svg math link meta base"), token.Data) {
			t.Errorf("<%s> in %s", token.Data, rendered)
		}
		for _, a := range token.Attr {
			value := strings.ToLower(strings.TrimSpace(a.Val))
			if strings.HasPrefix(a.Key, "on") || a.Key == "style" || a.Key == "name" || a.Key == "id" && !strings.HasPrefix(value, idPrefix) ||
				a.Key == "src" && !strings.HasPrefix(value, "http") ||
				a.Key == "href" && (strings.HasPrefix(value, "javascript:") || strings.HasPrefix(value, "data:")) {
				t.Errorf("%s=%q in %s", a.Key, a.Val, rendered)
			}
		}
	}
}

var scripted = []string{
	"<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "[a](javascript:alert(1))", "<a href=' JaVaScRiPt:alert(1)'>a</a>",
	"![a](data:text/html,x)", "<iframe src=https://example.com></iframe>", `<div id="app" style="position:fixed">a</div>`,
	`[[a"onmouseover="x|<script>]]`, "> [!x\"onclick=\"y] <svg onload=1>", "```\"><script>\nx\n```", "<form><input name=a></form>",
	`<img src="/graphql?query=x">`,
}

func FuzzRender(f *testing.F) {
	for _, seed := range append(scripted, other, "![[Other note#^blk]] [[a#b|c]] ![[here#x]]\n# x", "> [!a]- %%b\n> c%% ==d== ^e", "|a|\n|-|\n|![[Short]] ^b|\n^c",
		"[a](https://b) [c]( <d e> ) [f](g%20h.md#i) [j][k]\n\n> [k]:\n> l") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		content = strings.ToValidUTF8(content, "")
		rendered := render(t, content)
		checkHarmless(t, rendered)
		if again := Sanitize(rendered); again != rendered {
			t.Errorf("sanitising\n%q gives\n%q", rendered, again)
		}
		_, body := note.SplitFrontMatter(content)
		if doc, ok := parse(body); ok {
			for _, ref := range doc.references() {
				if ref.Target != "" && !slices.Contains(LinksNamed(content, ref.Name()), ref.Link) {
					t.Errorf("LinksNamed misses %v", ref.Link)
				}
			}
		}
		Plain(content)
	})
}
