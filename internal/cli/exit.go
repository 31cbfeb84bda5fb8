package cli

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/notewire/notewire/note"
)

// The exit statuses. The last two are those of timeout(1) and of shells.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitTimeout     = 124
	exitInterrupted = 130
)

// timeoutError ends a command whose --timeout ran out.
type timeoutError struct{ error }

// conclude reports how a command ended, and returns its exit status.
func conclude(ctx context.Context, parsed *kong.Context, err error) int {
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))) {
		return exitInterrupted
	}
	if _, ok := errors.AsType[usageError](err); ok {
		tell("notewire: %v\nFor help, run: %s", err, helpCommand(parsed))
		return exitUsage
	}
	if isSet(parsed, "json") {
		_, _ = os.Stderr.WriteString(jsonLines(graphQLError(err)))
	} else {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			tell("notewire: %s", strings.TrimLeft(line, "\t"))
		}
		if note.CodeOf(err) == note.Unauthenticated && isSet(parsed, "url") && !isSet(parsed, "token") {
			tell("With --url, pass your credential as --token or NOTEWIRE_TOKEN.")
		}
	}
	if _, ok := errors.AsType[timeoutError](err); ok {
		return exitTimeout
	}
	return exitFailure
}

// isSet reports whether the command has this flag, with a value from anywhere.
func isSet(parsed *kong.Context, name string) bool {
	return parsed != nil && slices.ContainsFunc(parsed.Flags(), func(flag *kong.Flag) bool {
		return flag.Name == name && !flag.Target.IsZero()
	})
}

// graphQLError gives an error the shape that it has in the API.
func graphQLError(err error) map[string]any {
	shape := map[string]any{"message": err.Error()}
	if coded, ok := errors.AsType[*note.Error](err); ok {
		extensions := map[string]any{"code": coded.Code}
		maps.Copy(extensions, coded.Details)
		shape["extensions"] = extensions
	}
	return shape
}
