package sse

import (
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/notewire/notewire/internal/gqlhttp"
)

var heartbeatFrame = []byte(":\n\n")

// EventSource drops an event that has no data line.
const completeFrame = "event: complete\ndata:\n\n"

func nextFrame(id string, response *graphql.Response) []byte {
	head := "event: next\ndata: "
	if id != "" {
		head = "event: next\nid: " + id + "\ndata: "
	}
	body := gqlhttp.Envelope(response)
	return slices.Concat([]byte(head), body[0], body[1], body[2], []byte("\n\n"))
}

// lastFrames ends a stream with a response. After an error that may pass, there
// is no complete, so that the client connects again.
func lastFrames(response *graphql.Response) []byte {
	frames := nextFrame("", response)
	if slices.ContainsFunc(response.Errors, func(err *gqlerror.Error) bool { return err.Extensions["retryable"] == true }) {
		return frames
	}
	return append(frames, completeFrame...)
}
