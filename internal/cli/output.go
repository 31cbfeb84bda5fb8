package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

// Output holds the flag that says how to print results. Commands embed it.
// Results go to standard output; all else goes through tell.
type Output struct {
	JSON bool `help:"Print one JSON object a line."`
}

// Print writes one result: the value with --json, else a line of the columns.
func (o Output) Print(value any, columns ...string) error {
	return printList(o, nil, []any{value}, func(any) []string { return columns })
}

// printList writes a line for each item. On a terminal the columns are aligned
// under the header, if any; elsewhere tabs part them, and there is no header.
func printList[T any](o Output, header []string, items []T, columns func(T) []string) error {
	if len(items) == 0 {
		return nil
	}
	var text string
	if o.JSON {
		text = jsonLines(items...)
	} else {
		rows := make([][]string, len(items))
		for i, item := range items {
			rows[i] = columns(item)
		}
		text = table(header, rows, isTerminal(os.Stdout))
	}
	endProgress()
	_, err := io.WriteString(os.Stdout, text)
	return err
}

// table lays out rows with tabs, or aligned by the width that they have on a terminal.
func table(header []string, rows [][]string, aligned bool) string {
	if aligned && header != nil {
		rows = append([][]string{header}, rows...)
	}
	widths := map[int]int{}
	for _, row := range rows {
		for i := 0; aligned && i < len(row)-1; i++ {
			widths[i] = max(widths[i], runewidth.StringWidth(printable(row[i])))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		for i, cell := range row {
			switch cell = printable(cell); {
			case i == len(row)-1:
				text.WriteString(cell + "\n")
			case aligned:
				text.WriteString(runewidth.FillRight(cell, widths[i]+2))
			default:
				text.WriteString(cell + "\t")
			}
		}
	}
	return text.String()
}

// printDocument writes a note's text: exactly to a file or pipe, and disarmed to
// a terminal.
func printDocument(text string) error {
	if isTerminal(os.Stdout) {
		text = escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t")
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
	}
	_, err := io.WriteString(os.Stdout, text)
	return err
}

// tell writes a line for people to standard error. Only the format can hold a
// line break; the arguments stay text.
func tell(format string, args ...any) {
	plain := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			plain[i] = printable(arg)
		case error:
			plain[i] = printable(arg.Error())
		default:
			plain[i] = arg
		}
	}
	endProgress()
	fmt.Fprintln(os.Stderr, escape(fmt.Sprintf(format, plain...), "\n"))
}

// jsonLines encodes values that came from JSON or are made of plain parts.
func jsonLines[T any](values ...T) string {
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for i := range values {
		if err := encoder.Encode(&values[i]); err != nil {
			panic(err)
		}
	}
	// JSON leaves some control characters as they are, and reads their escapes back.
	return escape(lines.String(), "\n")
}

// printable returns text as one line that cannot act on a terminal.
func printable(text string) string { return escape(text, "") }

// escape spells out, as \uXXXX, each character that moves the cursor, starts an
// escape sequence or reorders a line, except those to keep.
func escape(text, keep string) string {
	acts := func(r rune) bool {
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		return (unicode.IsControl(r) || reorders) && !strings.ContainsRune(keep, r)
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, acts) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if acts(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// formatTime shows a time in the user's zone.
func formatTime(at time.Time) string {
	if at.IsZero() {
		return "never"
	}
	return at.Local().Format(time.DateTime)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
