package ask

import (
	"strings"
	"unicode"
)

// paragraph returns what to append to a note so that a question stands on lines
// of its own, with the note's line ends.
func paragraph(content, question string) string {
	text := strings.TrimRight(strings.ReplaceAll(question, "\r\n", "\n"), "\n") + "\n"
	switch end := strings.ReplaceAll(content[max(0, len(content)-4):], "\r", ""); {
	case content == "" || strings.HasSuffix(end, "\n\n"):
	case strings.HasSuffix(end, "\n"):
		text = "\n" + text
	default:
		text = "\n\n" + text
	}
	if strings.Contains(content, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// added returns the lines that a text has gained, in their order. What editors
// change unasked does not count: line ends, space before them, and a BOM.
func added(before, after string) string {
	old, now := lines(before), lines(after)
	for len(old) > 0 && len(now) > 0 && bare(old[0]) == bare(now[0]) {
		old, now = old[1:], now[1:]
	}
	for len(old) > 0 && len(now) > 0 && bare(old[len(old)-1]) == bare(now[len(now)-1]) {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	// Counting lines takes linear time, which a shortest diff does not.
	unmatched := map[string]int{}
	for _, line := range old {
		unmatched[bare(line)]++
	}
	var gained strings.Builder
	// gap is what stands between the last line gained and the next.
	gap, apart := 0, false
	for _, line := range now {
		switch {
		case bare(line) == "":
			gap++
		case unmatched[bare(line)] > 0:
			unmatched[bare(line)]--
			apart = true
		default:
			if apart {
				gap = 1
			}
			if gained.Len() > 0 {
				gained.WriteString(strings.Repeat("\n", gap+1))
			}
			gained.WriteString(line)
			gap, apart = 0, false
		}
	}
	return gained.String()
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func lines(text string) []string {
	return strings.Split(lineEnds.Replace(strings.TrimPrefix(text, "\uFEFF")), "\n")
}

func bare(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }
