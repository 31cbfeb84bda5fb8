package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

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
	var text bytes.Buffer
	aligned := !o.JSON && isTerminal(os.Stdout)
	if aligned && header != nil && len(items) > 0 {
		writeColumns(&text, header)
	}
	for _, item := range items {
		if o.JSON {
			text.Write(jsonLine(item))
		} else {
			writeColumns(&text, columns(item))
		}
	}
	if text.Len() == 0 {
		return nil
	}
	endProgress()
	if !aligned {
		_, err := text.WriteTo(os.Stdout)
		return err
	}
	var table bytes.Buffer
	aligner := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	_, _ = text.WriteTo(aligner) // Writing to a buffer cannot fail.
	_ = aligner.Flush()
	_, err := table.WriteTo(os.Stdout)
	return err
}

func writeColumns(text *bytes.Buffer, columns []string) {
	for i, column := range columns {
		if i > 0 {
			text.WriteByte('\t')
		}
		text.WriteString(printable(column))
	}
	text.WriteByte('\n')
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

// jsonLine encodes a value that came from JSON or is made of plain parts.
func jsonLine(value any) []byte {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	// JSON leaves some control characters as they are, and reads their escapes back.
	return []byte(escape(line.String(), "\n"))
}

// printable returns text as one line that cannot act on a terminal.
func printable(text string) string { return escape(text, "") }

// escape spells out, as \uXXXX, each character that moves the cursor, starts an
// escape sequence or reorders a line, except those to keep.
func escape(text, keep string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		if (unicode.IsControl(r) || reorders) && !strings.ContainsRune(keep, r) {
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
