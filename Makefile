VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
# Every target compiles the same way, so each reuses the others' work.
# cli's templates would keep the linker from dropping unused code, a fifth of each program.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath -tags=urfave_cli_no_template,urfave_cli_no_completion
export CGO_ENABLED := 0
FLAGS := -ldflags '-s -w -X kumi/lib/version.Number=$(VERSION)'
PROGRAMS := ./cmd/... ./util/doc/doc-pdf ./util/hands/hands-onnx $(filter-out ./util/bench ./util/demo ./util/dist,$(wildcard ./util/*))
AREA ?= all
FUZZTIME ?= 20s
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
TYPECHECK := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kumi-test/typecheck
# Linux caches a file that the linker wrote in small pages, and a copy in large ones, which starts a tenth sooner.
recopy = for program in "$(1)"/*; do [ -d "$$program" ] || { cp "$$program" "$$program.new" && mv -f "$$program.new" "$$program"; } || exit; done

.PHONY: build dist demo test test-race test-real fuzz lint bench

build:
	go build $(FLAGS) -o "$${KUMI_BUILD_DIR:-bin}/" $(PROGRAMS)
	@$(call recopy,$${KUMI_BUILD_DIR:-bin})

dist: build
	@PROGRAM_NAMES=$$(go list -f '{{if eq .Name "main"}}{{.ImportPath}}{{end}}' $(PROGRAMS) | sed 's|.*/||') \
		util/dist/dist.sh "$(DIST)" "$(VERSION)" $(PLATFORMS)

demo: build
	@util/demo/demo.sh "$$PWD/bin"

test: build
	KUMI_TEST_BIN="$$PWD/bin" go test -vet=off -count=1 ./...
	@bin/sandbox -- true || echo "skipped the tests that need a sandbox"

test-race: export CGO_ENABLED := 1
test-race:
	go build -race -o bin/race/ $(PROGRAMS)
	GORACE=atexit_sleep_ms=0 KUMI_TEST_BIN="$$PWD/bin/race" go test -race -vet=off -count=1 -timeout 30m ./...

test-real: build
	KUMI_TEST_BIN="$$PWD/bin" KUMI_TEST_REAL=$(AREA) go test -count=1 -p 1 -timeout 40m -v -run TestReal ./cmd/kumi ./cmd/web

fuzz:
	@grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' cmd lib util | while IFS=' :' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) "./$$(dirname "$$file")" || exit; \
	done

lint:
	go vet ./...
	golangci-lint run ./...
	shellcheck install.sh .ci/run util/demo/demo.sh util/dist/*.sh cmd/kumi/internal/complete/scripts/*.bash $$(find testdata -name '*.sh')
	mkdir -p "$(TYPECHECK)" && cp cmd/channel-listener/example/* "$(TYPECHECK)"
	cd "$(TYPECHECK)" && npm install --silent --no-audit --no-fund --ignore-scripts typescript@7.1.2 @types/node@20.9.5 @biomejs/biome@2.6.12 && \
		npx tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --types node *.mjs && \
		npx tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target esnext --moduleDetection legacy "$(CURDIR)"/util/browse/internal/browser/page/*.js && \
		npx tsc --noEmit --allowJs --checkJs --strict --noUnusedLocals --skipLibCheck --target esnext --module preserve "$(CURDIR)"/cmd/web/internal/pages/site/js/app.js
	"$(TYPECHECK)"/node_modules/.bin/biome ci --error-on-warnings

bench: build
	go build $(FLAGS) -o bin/bench/ ./util/bench/...
	@$(call recopy,bin/bench)
	bin/bench/bench --bin bin $(OPTIONS) $(CASE)
