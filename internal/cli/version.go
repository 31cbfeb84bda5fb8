package cli

import (
	"runtime"
	"runtime/debug"
)

// Version is the release's name, which a release build sets with -ldflags -X.
// Any other build takes what the Go tool recorded.
var Version string

func init() {
	if build, ok := debug.ReadBuildInfo(); ok && Version == "" {
		Version = build.Main.Version
	}
	register(command{name: "version", help: "Print the version.", group: groupOther, grammar: &versionCommand{}})
}

type versionCommand struct{ Output }

func (c *versionCommand) Run() error {
	return c.Print(map[string]string{"version": Version, "go": runtime.Version()}, "notewire "+Version)
}
