package graph

import (
	"context"

	"github.com/maypok86/otter/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

const (
	documentCacheBytes = 32 << 20
	// A field of two bytes parses to nodes and positions of about 256.
	parsedBytesPerByte = 128
)

// documentCache keeps parsed and validated documents, bounded in bytes.
type documentCache struct {
	byText *otter.Cache[string, *ast.QueryDocument]
}

func newDocumentCache() documentCache {
	return documentCache{otter.Must(&otter.Options[string, *ast.QueryDocument]{
		MaximumWeight: documentCacheBytes,
		Weigher:       func(text string, _ *ast.QueryDocument) uint32 { return uint32(1024 + parsedBytesPerByte*len(text)) },
	})}
}

func (c documentCache) Get(_ context.Context, text string) (*ast.QueryDocument, bool) {
	return c.byText.GetIfPresent(text)
}

func (c documentCache) Add(_ context.Context, text string, document *ast.QueryDocument) {
	c.byText.Set(text, document)
}
