# `make check` runs every check. It needs Go. Without Node.js, Chromium or
# PostgreSQL it says what it skipped; with CI=true it skips nothing.

GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := $(CURDIR)/bin/golangci-lint-$(GOLANGCI_LINT_VERSION)
NPM_PACKAGES := web $(patsubst %/package.json,%,$(wildcard e2e/*/package.json))
NODE_MODULES := $(if $(shell command -v npm),$(NPM_PACKAGES:%=%/node_modules/.package-lock.json))
POSTGRES := $(firstword $(shell command -v initdb) $(wildcard /usr/lib/postgresql/*/bin/initdb))

# SQLite is translated C that one goroutine uses at a time. Watching it for races
# would take most of the run.
WITH_RACE := GOFLAGS="$(shell go env GOFLAGS) -gcflags=modernc.org/sqlite/lib=-race=false"

# skip says what was left out and how to get it, and fails in CI.
skip = echo "SKIPPED: $(1)"; test "$$CI" != true

# unchanged fails if a command changes the files under a path.
unchanged = before=$$(find $(1) -type f -exec cksum {} + | sort) && $(2) && \
	{ test "$$before" = "$$(find $(1) -type f -exec cksum {} + | sort)" || { echo "$(1) was stale; commit it as it is now"; exit 1; }; }

.PHONY: build check generate generated lint test test-postgres web bench
.NOTPARALLEL:

build:
	CGO_ENABLED=0 go build -o notewire .

check: generated lint test test-postgres web

generate:
	go generate ./graph/...

generated:
	@$(call unchanged,graph/exec,go generate ./graph/...)
	go mod tidy -diff

lint: $(GOLANGCI_LINT)
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	cd bench && $(GOLANGCI_LINT) run ./...

test: $(NODE_MODULES)
	@test -n "$(NODE_MODULES)" || { $(call skip,the tests with npm clients; install Node.js 20 or later); }
	$(WITH_RACE) go test -race ./...

test-postgres: $(NODE_MODULES)
ifeq ($(POSTGRES),)
	@$(call skip,every test on PostgreSQL; install it with: apt-get install postgresql)
else
	NOTEWIRE_TEST_DB=postgres go test ./e2e/...
endif

web: $(NODE_MODULES)
ifeq ($(NODE_MODULES),)
	@$(call skip,the checks of web/; install Node.js 20 or later)
else
	cd web && npm run lint && npm run typecheck
	@$(call unchanged,web/dist,(cd web && npm run build))
	cd web && npm test
endif

bench:
	cd bench && go run . $(BENCH)

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund

# Go's build cache makes this quick after the first time.
$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv bin/golangci-lint $@

-include release.mk
