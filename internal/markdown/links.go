package markdown

import (
	"bytes"

	"github.com/notewire/notewire/note"
)

// Of text that is not parsed as markdown, so many wikilinks count.
const mostScanned = 100_000

// Links returns the links and embeds of a note, each once, in order. Wikilinks in
// its front matter count too.
func Links(content string) []Link { return linksThat(content, func(Link) bool { return true }) }

// LinksNamed returns those of Links that have a Name. It is quick if there are none.
func LinksNamed(content, name string) []Link {
	return linksThat(content, func(link Link) bool { return link.Name() == name })
}

func linksThat(content string, wanted func(Link) bool) []Link {
	var links []Link
	seen := map[Link]bool{}
	counts := func(ref *reference) bool {
		return ref != nil && ref.Target != "" && !seen[ref.Link] && wanted(ref.Link)
	}
	add := func(ref *reference) {
		if counts(ref) {
			seen[ref.Link] = true
			links = append(links, ref.Link)
		}
	}
	scan := func(text string) {
		for _, match := range wikilinkSyntax.FindAllStringSubmatch(text, mostScanned) {
			add(newWikilink(match[1]))
		}
	}
	front, body := note.SplitFrontMatter(content)
	scan(front)
	if !mayLink([]byte(body), counts) {
		return links
	}
	if doc, ok := parse(body); ok {
		for _, ref := range doc.references() {
			add(ref)
		}
	} else {
		scan(body)
	}
	return links
}

// mayLink looks at what ends in a bracket, which costs far less than a parse. It
// reports false only if the parse would find no reference that counts.
func mayLink(body []byte, counts func(*reference) bool) bool {
	for start := 0; ; {
		end := bytes.IndexByte(body[start:], ']')
		if end < 0 || start+end+1 == len(body) {
			return false
		}
		end += start
		before, after := body[start:end], body[end:]
		switch start = end + 1; after[1] {
		case ']':
			if open := bytes.LastIndex(before, []byte("[[")); open >= 0 && counts(newWikilink(string(before[open+2:]))) {
				return true
			}
		case '(', ':':
			if isAddress(bytes.TrimLeft(after[2:], " ")) {
				continue
			}
			plain := plainAddress.Find(after[:min(len(after), 500)])
			if plain == nil || counts(newMarkdownLink(plain[2:len(plain)-1])) {
				return true
			}
		}
	}
}
