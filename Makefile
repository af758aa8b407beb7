VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD := go build -trimpath -ldflags '-s -w -X kumi/lib/version.Number=$(VERSION)'

.PHONY: build test

build:
	CGO_ENABLED=0 $(BUILD) -o bin/ ./cmd/...

test: build
	KUMI_TEST_BIN='$(CURDIR)/bin' go test -count=1 ./...
