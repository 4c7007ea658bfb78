# `make LANGUAGE` builds that example, with its package or its stubs. `make check` lints them all too.

# Slowest first, so that `make -j` ends soonest.
languages := go cpp typescript python java csharp

# Unlike `npm ci`, this keeps what the workspace's other members have installed.
npm_install := npm install --no-save --no-audit --no-fund --loglevel error
members := --workspace packages/typescript --workspace examples/typescript

.PHONY: all check c $(languages) lint-go lint-typescript lint-python lint-godot
all: $(languages)

# C++, Java and C# are linted by their compilers, with warnings as errors.
check: all lint-go lint-typescript lint-python lint-godot

# It is not among `all`, which need no Rust. LEADSHOT_LIBRARY names a shared library that is already built.
c: library = $(abspath $(or $(LEADSHOT_LIBRARY),../target/release/libleadshot_c.so))
c:
	$(if $(LEADSHOT_LIBRARY),,cd .. && cargo build --release --locked --package leadshot-c --target-dir target)
	mkdir -p c/build
	$(CC) -std=c99 -Wall -Wextra -Wpedantic -Werror -I ../crates/c/include c/ask.c \
		$(library) -Wl,-rpath,$(dir $(library)) -o c/build/ask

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

typescript:
	cd .. && $(npm_install) $(members) && npm run --silent build $(members)

python/.venv/installed: python/requirements.txt
	python3 -m venv python/.venv
	python/.venv/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement $<
	touch $@

lint-go: go
	cd go && go vet ./... && gofmt -d aim cmd world | diff /dev/null -

lint-typescript: typescript
	cd .. && $(npm_install) $(members) --include-workspace-root && npx eslint examples/typescript

lint-python: python
	cd python && .venv/bin/ruff check && .venv/bin/ruff format --check && .venv/bin/mypy *.py

lint-godot:
	gdlint godot
