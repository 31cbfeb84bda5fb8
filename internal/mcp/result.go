package mcp

import (
	"bytes"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/notewire/notewire/internal/gqlhttp"
)

// resultTypesSince is the first version of the protocol in which a result has a type.
const resultTypesSince = "2026-07-28"

// toolResult is sdk.CallToolResult without its nested MarshalJSON methods, each of
// which makes package json check every byte again.
type toolResult struct {
	sdk.ResultBase
	Content           []textContent `json:"content"`
	StructuredContent any           `json:"structuredContent,omitempty"`
	IsError           bool          `json:"isError,omitempty"`
	ResultType        string        `json:"resultType,omitempty"`
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// success gives an object both as a value and as JSON text, since clients differ in which they read.
func success(object any, text []byte) *toolResult {
	return &toolResult{Content: []textContent{{"text", string(text)}}, StructuredContent: object}
}

// failure tells a model of an error, with the code and details that GraphQL gives
// it. It is only text, as some clients hold any value to the output schema.
func failure(err error) *toolResult {
	presented := gqlhttp.Present(err)
	presented.Extensions["message"] = presented.Message
	return &toolResult{Content: []textContent{{"text", string(encode(presented.Extensions))}}, IsError: true}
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
