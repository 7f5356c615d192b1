GOLANGCI_LINT := tools/bin/golangci-lint-2.15.0
SQLC := tools/bin/sqlc-1.31.1
NPM_TOOLS := tools/node_modules/.package-lock.json
BUF := tools/node_modules/.bin/buf
BENCH_TOOLS := tools/pty-bench/node_modules/.package-lock.json

# The desktop app is built only where it could open a window.
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin,$(shell uname))

.PHONY: run build test lint generate check-generated bench setup-test

## run: build Kango and open it, on the repository in PROJECT if that is set
run:
	@scripts/setup.sh server $(if $(HAS_DISPLAY),desktop)
	go build -o bin/ ./cmd/kango $(if $(HAS_DISPLAY),./cmd/kango-desktop)
	@bin/kango open $(if $(PROJECT),"$(PROJECT:~/%=$(HOME)/%)")

## build: build every program into bin/
build:
	@scripts/setup.sh server desktop
	go build -o bin/ ./cmd/...

## test: run every check and test
test: check-generated lint tools/bin/node22
	go test -race -count=1 -timeout 30m ./...

lint: setup-test $(NPM_TOOLS) $(GOLANGCI_LINT)
	$(BUF) lint
	$(BUF) format --diff --exit-code
	tools/node_modules/.bin/tsc --project tools
	go mod tidy -diff
	$(GOLANGCI_LINT) run

## generate: write the code that comes from .proto and .sql files
generate: setup-test $(NPM_TOOLS) $(SQLC)
	$(BUF) generate
	$(SQLC) generate

check-generated: setup-test $(NPM_TOOLS) $(SQLC)
	@scripts/check-generated.sh $(BUF) $(SQLC)

## bench: measure Kango beside its peers; BENCH names the benchmarks to run
bench: $(NPM_TOOLS) $(BENCH_TOOLS)
	go run ./internal/bench $(BENCH)

setup-test:
	@scripts/setup.sh server desktop test

$(NPM_TOOLS): tools/package-lock.json | setup-test
	cd tools && npm ci --no-audit --no-fund

$(BENCH_TOOLS): tools/pty-bench/package-lock.json | setup-test
	@scripts/setup.sh bench
	cd tools/pty-bench && npm ci --no-audit --no-fund

# The MCP conformance suite needs Node.js 22. With an older one and no micromamba, its test skips.
tools/bin/node22: | setup-test
	@if node -e 'process.exit(parseInt(process.versions.node) < 22 ? 0 : 1)' && command -v micromamba >/dev/null; then \
		echo "Installing Node.js 22 into $@"; micromamba create --quiet --yes --prefix "$(CURDIR)/$@" --channel conda-forge nodejs=22; \
	fi

$(GOLANGCI_LINT): | setup-test
	GOBIN="$(CURDIR)/tools/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(lastword $(subst -, ,$@))
	ln -f tools/bin/golangci-lint $@

$(SQLC): | setup-test
	GOBIN="$(CURDIR)/tools/bin" go install github.com/sqlc-dev/sqlc/cmd/sqlc@v$(lastword $(subst -, ,$@))
	ln -f tools/bin/sqlc $@
