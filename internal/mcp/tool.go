package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/notewire/notewire/note"
)

// tool is what a client is told of a tool, and what the tool does.
type tool struct {
	*sdk.Tool
	run func(ctx context.Context, c caller, arguments json.RawMessage) (any, error)
}

// effect is what a tool does to the hub.
type effect int

const (
	reads effect = iota
	adds
	destroys
)

// define makes a tool of a function. The SDK's typed tools would refuse bad
// arguments without a code, and round the long integers of front matter.
func define[In, Out any](name, title string, e effect, description string, run func(caller, context.Context, In) (Out, error)) tool {
	input := inputSchema[In]()
	return tool{
		Tool: &sdk.Tool{
			Name: name, Title: title, Description: description, InputSchema: input.Schema(), OutputSchema: schemaOf[Out](),
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: e == reads, DestructiveHint: new(e == destroys), OpenWorldHint: new(false)},
		},
		run: func(ctx context.Context, c caller, arguments json.RawMessage) (any, error) {
			var in In
			if err := decodeArguments(input, arguments, &in); err != nil {
				return nil, note.Errorf(note.BadInput, "the arguments do not fit the input schema of %s (%.500s); correct them and call again", name, err.Error())
			}
			return run(c, ctx, in)
		},
	}
}

// call runs the tool. The SDK runs it on a goroutine where a panic would end the hub.
func (t tool) call(ctx context.Context, c caller, arguments json.RawMessage) (result *toolResult) {
	defer func() {
		if cause := recover(); cause != nil {
			result = failure(fmt.Errorf("panic in the tool %s: %v\n%s", t.Name, cause, debug.Stack()))
		}
	}()
	out, err := t.run(ctx, c, arguments)
	if err != nil {
		return failure(err)
	}
	return success(out, encode(out))
}
