schema:
  - schema.graphqls

exec:
  package: exec
  filename: graph/exec/generated.go

# Every GraphQL type is a Go type of the same name in graph/model. A field that
# the Go type lacks needs a resolver in graph.
autobind:
  - github.com/notewire/notewire/graph/model

models:
  ID:
    model:
      - github.com/99designs/gqlgen/graphql.ID
      - github.com/99designs/gqlgen/graphql.IntID
  JSON:
    model: github.com/notewire/notewire/graph/model.JSON
  Note:
    fields:
      actor: { resolver: true }
      type: { fieldName: TypeOrNil }
      updatedAt: { fieldName: At }
  Change:
    fields:
      previousPath: { fieldName: PreviousPathOrNil }

omit_complexity: true
omit_slice_element_pointers: false
omit_gqlgen_version_in_file_notice: true
skip_mod_tidy: true
skip_validation: true
omit_root_models: true
