.PHONY: build demo test lint update browser

build:
	CGO_ENABLED=0 go build -trimpath -o bin/pagelens ./cmd/pagelens

demo: browser
	bin/pagelens demo

test: browser
	go test ./...

# Rewrites the tests' expected output, docs/commands.md and SiFR's schema.
update: browser
	go test ./cmd/pagelens ./internal/cli ./internal/sifr -update

lint: tools/node_modules
	go tool -modfile=tools/go.mod golangci-lint run
	tools/node_modules/.bin/oxlint --config tools/oxlint.json --deny-warnings internal
	tools/node_modules/.bin/tsc --project tools/tsconfig.json

browser: build
	@scripts/ensure-browser bin/pagelens

tools/node_modules: tools/package-lock.json
	npm ci --prefix tools --no-audit --no-fund
	touch $@
