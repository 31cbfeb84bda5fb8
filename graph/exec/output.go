package exec

import (
	"bytes"
	"context"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/notewire/notewire/note"
)

type mostBytesKey struct{}

// WithMostBytes bounds the size of a result. Every response must run under it.
func WithMostBytes(ctx context.Context, most int) context.Context {
	return context.WithValue(ctx, mostBytesKey{}, most)
}

// output takes a result up to a size. Marshalers heed no error, so it stops them by a panic.
type output struct {
	buffer bytes.Buffer
	most   int
}

type overflow struct{}

func (o *output) Write(p []byte) (int, error) {
	if o.buffer.Len()+len(p) > o.most {
		panic(overflow{})
	}
	return o.buffer.Write(p)
}

func (o *output) WriteString(s string) (int, error) {
	if o.buffer.Len()+len(s) > o.most {
		panic(overflow{})
	}
	return o.buffer.WriteString(s)
}

// outputs spares a large result the copies of a buffer that grows from nothing.
var outputs = sync.Pool{New: func() any { return new(output) }}

func marshalInto(ctx context.Context, result *bytes.Buffer, data graphql.Marshaler) {
	const largestKept = 4 << 20
	o := outputs.Get().(*output)
	o.most = ctx.Value(mostBytesKey{}).(int)
	defer func() {
		if cause := recover(); cause == (overflow{}) {
			graphql.AddError(ctx, note.CheckLimit("the answer's size in bytes so far", o.most+1, o.most, "max-page-bytes"))
			graphql.Null.MarshalGQL(result)
		} else if cause != nil {
			panic(cause)
		}
	}()
	data.MarshalGQL(o)
	if o.buffer.Cap() > largestKept {
		*result = o.buffer
		return
	}
	*result = *bytes.NewBuffer(bytes.Clone(o.buffer.Bytes()))
	o.buffer.Reset()
	outputs.Put(o)
}
