package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/notewire/notewire/internal/gqlhttp"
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
func (t tool) call(ctx context.Context, c caller, arguments json.RawMessage) (result *sdk.CallToolResult) {
	defer func() {
		if cause := recover(); cause != nil {
			result = failure(fmt.Errorf("panic in the tool %s: %v\n%s", t.Name, cause, debug.Stack()))
		}
	}()
	out, err := t.run(ctx, c, arguments)
	if err != nil {
		return failure(err)
	}
	return outcome(encode(out), false)
}

// failure tells a model of an error, with the code and details that GraphQL gives it.
func failure(err error) *sdk.CallToolResult {
	presented := gqlhttp.Present(err)
	presented.Extensions["message"] = presented.Message
	return outcome(encode(presented.Extensions), true)
}

// outcome gives a JSON object both as text and as a value, since clients differ
// in which they read. An error is only text: some hold any value to the output schema.
func outcome(object []byte, isError bool) *sdk.CallToolResult {
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(object)}}, IsError: isError}
	if !isError {
		result.StructuredContent = json.RawMessage(object)
	}
	return result
}

// encode leaves <, > and & as they are, since a model reads the JSON as text.
func encode(value any) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // Results are made of plain parts.
	}
	return bytes.TrimSpace(encoded.Bytes())
}
