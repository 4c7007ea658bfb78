# `make LANGUAGE` builds that client, with its package or its stubs. `make check` lints them all too.

# Slowest first, so that `make -j` ends soonest.
languages := go cpp typescript python java csharp

.PHONY: all check $(languages) lint-go lint-typescript lint-python lint-godot
all: $(languages)

# C++, Java and C# are linted by their compilers, with warnings as errors.
check: all lint-go lint-typescript lint-python lint-godot

cpp:
	cmake -S cpp -B cpp/build --log-level=WARNING
	+cmake --build cpp/build

csharp:
	dotnet build csharp --output csharp/build --disable-build-servers --nologo --verbosity quiet

go:
	cd go && buf generate && go build -o build/ ./cmd/...

java:
	cd java && mvn --batch-mode --quiet compile

python: python/.venv/installed
	python/.venv/bin/pip install --quiet --disable-pip-version-check --no-deps ../packages/python

typescript: typescript/node_modules/.package-lock.json ../packages/typescript/node_modules/.package-lock.json
	cd ../packages/typescript && npm run --silent build
	cd typescript && npm run --silent build

python/.venv/installed: python/requirements.txt
	python3 -m venv python/.venv
	python/.venv/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement $<
	touch $@

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund

lint-go: go
	cd go && go vet ./... && gofmt -d aim cmd world | diff /dev/null -

lint-typescript: typescript
	cd typescript && npm run --silent lint

lint-python: python
	cd python && .venv/bin/ruff check && .venv/bin/ruff format --check && .venv/bin/mypy *.py

lint-godot:
	gdlint godot
