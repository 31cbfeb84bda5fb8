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
	frame := append(make([]byte, 0, len(response.Data)+len(id)+48), "event: next\n"...)
	if id != "" {
		frame = append(append(append(frame, "id: "...), id...), '\n')
	}
	return append(gqlhttp.AppendJSON(append(frame, "data: "...), response), "\n\n"...)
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
