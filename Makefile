# Tools that the project installs for itself go here. The tests run PostgreSQL as an
# unprivileged user when they are root, so root's cache cannot be in its home folder.
ifeq ($(shell id -u),0)
PGWEIR_CACHE ?= /var/cache/pgweir
else
PGWEIR_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/pgweir
endif
export PGWEIR_CACHE

ifeq ($(shell uname -s),Darwin)
# pg_query brings its own strchrnul, which recent macOS also declares.
export CGO_CFLAGS := -O2 -g -DHAVE_STRCHRNUL $(CGO_CFLAGS)
endif

LINT_VERSION := 2.12.2
LINT_PREFIX := $(PGWEIR_CACHE)/golangci-lint-$(LINT_VERSION)
GOLANGCI_LINT ?= $(LINT_PREFIX)/bin/golangci-lint

# Every file may be compiled or embedded. The folders are listed so that removing a file counts too.
SOURCES := go.mod go.sum $(shell find catalog cmd connectors extensions pgwire planner sql store \
	-name testdata -prune -o ! -name '*_test.go' ! -name '.*' -print)

.PHONY: build api dist test lint demo soak soak-clients fuzz bench clean

build: bin/gateway

# Without DWARF the link takes half the time. Stack traces and profiles need none.
bin/gateway: $(SOURCES)
	go build -ldflags=-w -o $@ ./cmd/gateway
	@touch $@

# For test/soak. Its first build is as long as the other, and so must not count against a test's time.
bin/gateway-race: $(SOURCES)
	go build -race -ldflags=-w -o $@ ./cmd/gateway
	@touch $@

# Go's test cache cannot see that the suites under test/ depend on the binary.
# It ends with what was skipped for want of a program, and how to get that.
test: build bin/gateway-race
	@: >bin/skipped
	PGWEIR_GATEWAY=$(CURDIR)/bin/gateway PGWEIR_SKIPPED=$(CURDIR)/bin/skipped go test -count=1 -timeout 20m ./...; \
		status=$$?; sort -u bin/skipped; exit $$status

lint: $(GOLANGCI_LINT)
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change:" $$unformatted; exit 1; }
	go vet ./...
	$(GOLANGCI_LINT) run

$(LINT_PREFIX)/bin/golangci-lint:
	@command -v micromamba >/dev/null || { echo "Put micromamba on PATH, or run make lint GOLANGCI_LINT=/path/to/golangci-lint."; exit 1; }
	micromamba create --yes --quiet --prefix $(LINT_PREFIX) --override-channels --channel conda-forge golangci-lint=$(LINT_VERSION)

# Records additions to the exported Go API. It refuses a break.
api:
	go test -count=1 ./test/api -update

DIST := pgweir-$(shell git describe --tags --always --dirty 2>/dev/null || echo unversioned)-$(shell go env GOOS)-$(shell go env GOARCH)

# An archive for this system, with the licence of every module that is linked in.
dist:
	rm -rf dist && mkdir -p dist/$(DIST)
	go build -trimpath -ldflags=-w -o dist/$(DIST)/gateway ./cmd/gateway
	git ls-files '*.md' LICENSE Dockerfile docs examples | tar -cf - -T - | tar -xf - -C dist/$(DIST)
	@go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/gateway | sort -u | while read -r module folder; do \
		mkdir -p dist/$(DIST)/licenses/$$module && find "$$folder" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -iname 'notice*' -o -iname 'copying*' \) \
			-exec install -m 0644 {} dist/$(DIST)/licenses/$$module \; || exit 1; \
	done
	cd dist && tar -czf $(DIST).tar.gz $(DIST) && rm -r $(DIST) && { sha256sum $(DIST).tar.gz || shasum -a 256 $(DIST).tar.gz; } >$(DIST).tar.gz.sha256

demo: build
	bin/gateway demo

# Tests that have a long form run it when PGWEIR_SOAK is set.
# PGWEIR_SEED and PGWEIR_QUERIES choose the generated queries, of which there are then 100,000.
soak: build
	$(MAKE) soak-clients
	PGWEIR_SOAK=1 PGWEIR_GATEWAY=$(CURDIR)/bin/gateway go test -count=1 -timeout 2h -skip '^TestSoak$$' ./...
	$(MAKE) fuzz

# 200 clients for ten minutes, or for PGWEIR_SOAK_TIME. It runs alone, and prints the figures of docs/operations.md.
soak-clients: build
	PGWEIR_SOAK=1 PGWEIR_GATEWAY=$(CURDIR)/bin/gateway go test -count=1 -timeout 0 -v ./test/soak

# Runs each fuzz target in turn. Go keeps a failing input under the package's testdata, where make test finds it.
FUZZTIME ?= 2m
fuzz:
	@grep -rEo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' . | sort | while IFS=': ' read -r file _ target; do \
		echo "$$target in $${file%/*}"; \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s "$${file%/*}" </dev/null || exit 1; \
	done

bench: build
	PGWEIR_GATEWAY=$(CURDIR)/bin/gateway go test -run '^$$' -bench . -benchmem -p 1 -timeout 2h ./...

clean:
	rm -rf bin dist
