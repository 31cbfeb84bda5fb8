version: "2"

run:
  build-tags: [soak]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - unparam
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
  settings:
    # The layers of docs/architecture.md: a package imports only from the rows above its own.
    depguard:
      rules:
        note:
          list-mode: lax
          files: ["${base-path}/note/*.go", "${base-path}/web/*.go", "${base-path}/internal/gcpace/*.go", "!$test"]
          deny: &layer [{ pkg: github.com/notewire/notewire/, desc: it is not in a row above }]
        acl:
          list-mode: lax
          files: ["${base-path}/acl/*.go", "${base-path}/internal/markdown/*.go", "${base-path}/internal/datadir/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
        search:
          list-mode: lax
          files: ["${base-path}/internal/search/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
        notebus:
          list-mode: lax
          files: ["${base-path}/notebus/*.go", "${base-path}/internal/catalog/*.go", "${base-path}/internal/store/*.go", "${base-path}/internal/client/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
        auth:
          list-mode: lax
          files: ["${base-path}/internal/auth/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
        hub:
          list-mode: lax
          files: ["${base-path}/internal/hub/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/catalog
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
            - github.com/notewire/notewire/internal/auth
        federation:
          list-mode: lax
          files: ["${base-path}/federation/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
            - github.com/notewire/notewire/internal/auth
            - github.com/notewire/notewire/internal/hub
        live:
          list-mode: lax
          files: ["${base-path}/internal/live/*.go", "${base-path}/internal/folder/*.go", "${base-path}/internal/ask/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
            - github.com/notewire/notewire/internal/auth
            - github.com/notewire/notewire/internal/hub
            - github.com/notewire/notewire/federation
        watch:
          list-mode: lax
          files: ["${base-path}/internal/watch/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
            - github.com/notewire/notewire/internal/auth
            - github.com/notewire/notewire/internal/hub
            - github.com/notewire/notewire/federation
            - github.com/notewire/notewire/internal/live
            - github.com/notewire/notewire/internal/folder
            - github.com/notewire/notewire/internal/ask
        gqlhttp:
          list-mode: lax
          files: ["${base-path}/internal/gqlhttp/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
            - github.com/notewire/notewire/internal/auth
            - github.com/notewire/notewire/internal/hub
            - github.com/notewire/notewire/federation
            - github.com/notewire/notewire/internal/live
            - github.com/notewire/notewire/internal/folder
            - github.com/notewire/notewire/internal/ask
            - github.com/notewire/notewire/internal/watch
        sse:
          list-mode: lax
          files: ["${base-path}/internal/sse/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
            - github.com/notewire/notewire/internal/auth
            - github.com/notewire/notewire/internal/hub
            - github.com/notewire/notewire/federation
            - github.com/notewire/notewire/internal/live
            - github.com/notewire/notewire/internal/folder
            - github.com/notewire/notewire/internal/ask
            - github.com/notewire/notewire/internal/watch
            - github.com/notewire/notewire/internal/gqlhttp
        graph:
          list-mode: lax
          files: ["${base-path}/graph/*.go", "${base-path}/internal/mcp/*.go", "${base-path}/internal/metrics/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
            - github.com/notewire/notewire/internal/auth
            - github.com/notewire/notewire/internal/hub
            - github.com/notewire/notewire/federation
            - github.com/notewire/notewire/internal/live
            - github.com/notewire/notewire/internal/folder
            - github.com/notewire/notewire/internal/ask
            - github.com/notewire/notewire/internal/watch
            - github.com/notewire/notewire/internal/gqlhttp
            - github.com/notewire/notewire/internal/sse
            - github.com/notewire/notewire/graph/
        httpapi:
          list-mode: lax
          files: ["${base-path}/internal/httpapi/*.go", "!$test"]
          deny: *layer
          allow:
            - github.com/notewire/notewire/note
            - github.com/notewire/notewire/web
            - github.com/notewire/notewire/acl
            - github.com/notewire/notewire/internal/markdown
            - github.com/notewire/notewire/internal/datadir
            - github.com/notewire/notewire/internal/search
            - github.com/notewire/notewire/notebus
            - github.com/notewire/notewire/internal/store
            - github.com/notewire/notewire/internal/client
            - github.com/notewire/notewire/internal/auth
            - github.com/notewire/notewire/internal/hub
            - github.com/notewire/notewire/federation
            - github.com/notewire/notewire/internal/live
            - github.com/notewire/notewire/internal/folder
            - github.com/notewire/notewire/internal/ask
            - github.com/notewire/notewire/internal/watch
            - github.com/notewire/notewire/internal/gqlhttp
            - github.com/notewire/notewire/internal/sse
            - github.com/notewire/notewire/graph
            - github.com/notewire/notewire/internal/mcp
            - github.com/notewire/notewire/internal/metrics
        sql:
          list-mode: lax
          files: ["$all", "!${base-path}/internal/store/**", "!${base-path}/bench/**", "!$test"]
          deny: [{ pkg: database/sql, desc: all SQL stays in internal/store }]

formatters:
  enable: [gofmt]
