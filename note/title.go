package note

import (
	"strings"
	"unicode"
)

const maxTitleRunes = 300

// firstHeading returns the text of the first heading outside code and comments.
// Below level 1 it must open the note: further down it names only a section.
// It reads lines and builds no tree, because every write passes through here.
func firstHeading(body string) string {
	var fence string     // the run of ` or ~ that opened a code block
	var paragraph string // the body from the start of the present paragraph
	inComment := false
	opening := len(strings.TrimLeft(body, " \t\r\n"))
	for rest := body; rest != ""; {
		here := rest
		var line string
		line, _, rest = cutLine(rest)
		text := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(text)]
		text = strings.TrimRight(text, " \t")
		above, heading, start := paragraph, "", here
		paragraph = ""
		topLevel := false
		switch {
		case text == "":
		case inComment:
			inComment = !strings.Contains(text, "-->")
		case len(indent) > 3 || strings.Contains(indent, "\t"):
			paragraph = above
		case fence != "":
			if strings.HasPrefix(text, fence) && run(text) == text {
				fence = ""
			}
		case strings.HasPrefix(text, "~~~") || strings.HasPrefix(text, "```") && !strings.Contains(text[len(run(text)):], "`"):
			fence = run(text)
		case strings.HasPrefix(text, "<!--"):
			inComment = !strings.Contains(text, "-->")
		case text[0] == '#' && len(run(text)) <= 6 && startsWithBlank(text[len(run(text)):]):
			heading, topLevel = text[len(run(text)):], len(run(text)) == 1
			if open := strings.TrimRight(heading, "#"); strings.TrimRight(open, " \t") != open {
				heading = open
			}
		case (text[0] == '=' || text[0] == '-') && run(text) == text:
			if above != "" && !opensBlock(above) {
				heading, topLevel, start = above[:len(above)-len(here)], text[0] == '=', above
			}
		case above == "" || opensBlock(text):
			paragraph = here
		default:
			paragraph = above
		}
		if title := oneLine(heading); title != "" && (topLevel || len(start) >= opening) {
			return title
		}
	}
	return ""
}

// run returns the start of a text for as long as it repeats its first byte.
func run(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

func startsWithBlank(text string) bool { return text == "" || text[0] == ' ' || text[0] == '\t' }

// opensBlock reports whether a text starts a list, quote, table or HTML, under
// which a line of dashes is a rule and makes no heading.
func opensBlock(text string) bool {
	text = strings.TrimLeft(text, " ")
	if after := strings.TrimLeft(text, "0123456789"); after != text {
		return strings.HasPrefix(after, ". ") || strings.HasPrefix(after, ") ")
	}
	return strings.ContainsAny(text[:1], ">|<") || strings.ContainsAny(text[:1], "-*+") && startsWithBlank(text[1:])
}

// oneLine makes a text fit for a title. The result shares no memory with it, so
// a title that is kept does not keep its note.
func oneLine(text string) string {
	var line strings.Builder
	line.Grow(min(len(text), maxTitleRunes))
	runes, gap := 0, false
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			gap = runes > 0
			continue
		}
		if gap {
			runes++
		}
		if runes++; runes > maxTitleRunes {
			break
		}
		if gap {
			line.WriteByte(' ')
		}
		line.WriteRune(r)
		gap = false
	}
	return line.String()
}
