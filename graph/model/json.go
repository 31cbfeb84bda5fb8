package model

import (
	"context"
	"encoding/json"
	"io"

	"github.com/99designs/gqlgen/graphql"
)

// MarshalJSON writes the JSON scalar. gqlgen's own ends it with a line break,
// which would end an SSE data line.
func MarshalJSON(value any) graphql.ContextMarshaler {
	return graphql.ContextWriterFunc(func(_ context.Context, w io.Writer) error {
		encoded, err := json.Marshal(value)
		if err == nil {
			_, err = w.Write(encoded)
		}
		return err
	})
}

// UnmarshalJSON takes any value as it was parsed.
func UnmarshalJSON(_ context.Context, value any) (any, error) { return value, nil }
