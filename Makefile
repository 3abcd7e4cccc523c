.PHONY: build demo test lint update browser dist bench soak extension test-extension bench-extension

build:
	CGO_ENABLED=0 go build -trimpath -o bin/pagelens ./cmd/pagelens

demo: browser
	bin/pagelens demo

test: browser
	go test $(TESTFLAGS) ./...

dist:
	packaging/build

bench: browser
	npm ci --prefix bench --ignore-scripts --no-audit --no-fund
	go run ./bench -chart docs/images/benchmarks.svg peers interfaces throughput

soak: browser
	go run ./bench soak

# Without inlining, the engine compresses 0.1 MB smaller. The token counter keeps it, as its loops are hot.
extension:
	rm -rf bin/extension
	GOOS=js GOARCH=wasm go build -trimpath -ldflags='-s -w' -gcflags=all=-l -gcflags=./internal/tokens= -o bin/extension/built/engine.wasm ./extension/engine
	go tool -modfile=tools/go.mod esbuild --bundle --log-level=warning --outdir=bin/extension/built \
		--inject:"$$(go env GOROOT)/lib/wasm/wasm_exec.js" extension/src/background.js
	go tool -modfile=tools/go.mod esbuild --bundle --log-level=warning --outdir=bin/extension/built extension/src/page.js extension/src/popup.js
	go run ./extension/pack bin/extension bin/extension/built extension/static
	rm -r bin/extension/built

test-extension: build extension extension/node_modules tools/node_modules
	@scripts/ensure-extension-browsers
	NO_UPDATE_NOTIFIER=1 tools/node_modules/.bin/web-ext lint --source-dir bin/extension/pagelens-firefox.zip
	node --test --test-concurrency=1 --test-reporter=spec extension/test/*.test.js

# Compares the extension with the CLI, and times it, on the saved pages in PAGES: a folder with an index.html for each.
bench-extension: build extension extension/node_modules
	@scripts/ensure-extension-browsers
	node extension/test/bench.js $(PAGES)

# Rewrites the tests' expected output, docs/commands.md, SiFR's schema and the vocabulary.
update: browser
	go test ./internal/tokens -run Vocabulary -update
	go test ./cmd/pagelens ./internal/cli ./internal/sifr -update

lint: tools/node_modules
	go tool -modfile=tools/go.mod golangci-lint run
	GOOS=js GOARCH=wasm "$$(GOOS= GOARCH= go tool -modfile=tools/go.mod -n golangci-lint)" run ./extension/engine
	tools/node_modules/.bin/oxlint --config tools/oxlint.json --deny-warnings internal extension packaging
	tools/node_modules/.bin/tsc --project tools/tsconfig.json

browser: build
	@bin/pagelens install >/dev/null

%/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund
	touch $@
