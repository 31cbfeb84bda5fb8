// Package cli is the command line. Each command is one file, which registers it.
package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"
)

const description = "A hub for markdown notes that tells people, apps, agents and other hubs what changed."

// The groups of commands in the help.
const (
	groupHub    = "Run a hub:"
	groupNotes  = "Read and write notes:"
	groupFollow = "Follow changes:"
	groupAccess = "Grant access:"
	groupPeers  = "Share between hubs:"
	groupOther  = "Other:"
)

var groupOrder = []string{groupHub, groupNotes, groupFollow, groupAccess, groupPeers, groupOther}

// command is one top-level command.
type command struct {
	name, help, group string
	aliases           []string
	// grammar points to a struct with kong's tags. Its Run method, or those of its
	// subcommands, may take a context.Context that ends on SIGINT or SIGTERM, the
	// parent command, and the bindings of Main.
	grammar any
}

var commands []command

// register adds a command. Call it from init.
func register(c command) { commands = append(commands, c) }

// Main runs the command that os.Args names, and returns the exit status. A Run
// method gets each of the bindings by its type.
func Main(bindings ...any) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	dropEmptyVariables()
	parser := newParser(commandsFor(os.Args[1:]), kong.BindFor(ctx), kong.Bind(bindings...))
	kongplete.Complete(parser)
	parsed, err := parse(parser, os.Args[1:])
	if err == nil {
		err = parsed.Run()
	}
	endProgress()
	return conclude(ctx, parsed, err)
}

// commandsFor returns the command that the arguments name, or else all in the
// order of the help. Building the grammar of all takes longer than most commands.
func commandsFor(args []string) []command {
	for _, c := range commands {
		if len(args) > 0 && (c.name == args[0] || slices.Contains(c.aliases, args[0])) {
			return []command{c}
		}
	}
	return slices.SortedFunc(slices.Values(commands), func(a, b command) int {
		return cmp.Or(slices.Index(groupOrder, a.group)-slices.Index(groupOrder, b.group), strings.Compare(a.name, b.name))
	})
}

func newParser(commands []command, options ...kong.Option) *kong.Kong {
	options = append(options,
		kong.Name("notewire"),
		kong.Description(description),
		kong.DefaultEnvars("NOTEWIRE"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, WrapUpperBound: 110}),
	)
	for _, c := range commands {
		var tags []string
		if len(c.aliases) > 0 {
			tags = append(tags, `aliases:"`+strings.Join(c.aliases, ",")+`"`)
		}
		options = append(options, kong.DynamicCommand(c.name, c.help, c.group, c.grammar, tags...))
	}
	return kong.Must(&struct{}{}, options...)
}

// dropEmptyVariables makes NOTEWIRE_X= mean the same as no NOTEWIRE_X, as
// container files expect.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "NOTEWIRE_") {
			_ = os.Unsetenv(name) // The name came from the environment, so it is valid.
		}
	}
}
