# The steps of a release. docs/operations.md says how to use them.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
SOAK ?= 3m

.PHONY: dist soak vuln

dist: ## Build static archives and their checksums in dist/
	scripts/dist.sh '$(VERSION)' $(PLATFORMS)

soak: ## Run hubs under load and kills for SOAK, and check that nothing leaks or is lost
	go test -tags soak -count 1 -v -timeout 0 ./e2e/soak -soak $(SOAK)

vuln: ## Check the code against Go's database of known vulnerabilities
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 ./...
