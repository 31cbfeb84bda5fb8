package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"
)

// usageError is a mistake in the command line. It is shown with the command that
// gives help.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// parse returns as much as it understood, even with an error.
func parse(parser *kong.Kong, args []string) (*kong.Context, error) {
	// kong would replace the stray bytes without a word.
	if i := slices.IndexFunc(args, func(arg string) bool { return !utf8.ValidString(arg) }); i >= 0 {
		return nil, usagef("the argument %q is not UTF-8", args[i])
	}
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(slices.Clone(args[1:]), "--help")
	case args[0] == "--version":
		args = append([]string{"version"}, args[1:]...)
	}
	parsed, err := parser.Parse(args)
	if failure, ok := errors.AsType[*kong.ParseError](err); ok {
		if strings.HasPrefix(args[0], "-") {
			return failure.Context, usagef("%w; flags go after the command's name", err)
		}
		return failure.Context, usageError{err}
	}
	if err != nil {
		return nil, err
	}
	return parsed, refuseEmpty(parsed)
}

// refuseEmpty guards the flags and arguments that are tagged `notempty`. With an unset
// shell variable, --token "$T" would otherwise act with the hub's own key.
func refuseEmpty(parsed *kong.Context) error {
	for _, step := range parsed.Path {
		if flag := step.Flag; flag != nil && flag.Tag.Has("notempty") && flag.Target.IsZero() {
			return usagef("--%s is empty; give it a value, or leave it out", flag.Name)
		}
		if arg := step.Positional; arg != nil && arg.Tag.Has("notempty") && arg.Target.IsZero() {
			return usagef("<%s> is empty; give it a value", arg.Name)
		}
	}
	return nil
}

// typed reports whether a flag is on the command line, not only in the environment.
func typed(parsed *kong.Context, name string) bool {
	return slices.ContainsFunc(parsed.Path, func(step *kong.Path) bool { return step.Flag != nil && step.Flag.Name == name })
}

// helpCommand returns the command that explains the one that was parsed.
func helpCommand(parsed *kong.Context) string {
	words := []string{"notewire"}
	if parsed != nil {
		for _, step := range parsed.Path {
			if step.Command != nil {
				words = append(words, step.Command.Name)
			}
		}
	}
	return strings.Join(append(words, "--help"), " ")
}
