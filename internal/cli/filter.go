package cli

import "github.com/notewire/notewire/note"

// FilterFlags holds the flags that select notes. Commands embed it.
type FilterFlags struct {
	Path    []string `sep:"none" placeholder:"GLOB" help:"Only paths that match this glob, such as 'tasks/**'. Repeatable."`
	Exclude []string `sep:"none" placeholder:"GLOB" help:"No paths that match this glob. Repeatable."`
	Type    []string `placeholder:"TYPE" help:"Only notes of this front-matter type. Repeatable."`
	Topic   []string `placeholder:"NAME" help:"Only messages of this topic. Repeatable."`
}

// Filter returns what the flags say.
func (f FilterFlags) Filter() note.Filter {
	return note.Filter{IncludePatterns: f.Path, ExcludePatterns: f.Exclude, Types: f.Type, Topics: f.Topic}
}
