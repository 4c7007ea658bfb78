# shellcheck shell=bash
# Installs whatever .ci/run needs and does not find, and puts it on PATH.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/leadshot-ci
export PATH=$tools/bin:$PATH
mkdir -p "$tools/bin"
has() { command -v "$1" > /dev/null; }

apt_install() {
    dpkg --status "$@" > /dev/null 2>&1 && return
    apt-get update --quiet=2
    DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --no-install-recommends "$@" > /dev/null
}

# conda_install PACKAGE PROGRAM...
conda_install() {
    has "$2" && return
    micromamba create --yes --quiet --prefix "$tools/$2" --channel conda-forge "$1"
    local program
    for program in "${@:2}"; do
        ln -sf "$tools/$2/bin/$program" "$tools/bin/"
    done
}

apt_install chromium cppcheck curl g++ godot3-server haproxy jq lua-check make minetest-server robocode shellcheck \
    strace valgrind
conda_install buf buf
conda_install grpcurl grpcurl
conda_install docker-compose docker-compose
conda_install kubernetes-client kubectl
conda_install lua-language-server lua-language-server
if ! has godot4 || ! has luantiserver; then
    checks/install-engines.sh "$tools"
fi
has ghz || GOBIN=$tools/bin go install github.com/bojand/ghz/cmd/ghz@v0.121.0
if ! has kubernetes-validate || ! has mypy || ! has ruff; then
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet kubernetes-validate==1.37.0 mypy==2.5.0 ruff==0.17.8
    ln -sf "$tools/python/bin/"{kubernetes-validate,mypy,ruff} "$tools/bin/"
fi
if ! cargo clippy --version || ! cargo fmt --version; then
    rustup component add clippy rustfmt
fi
# A whole toolchain, since a target's library must match its compiler, and rustup may not be there.
if [[ ! -d $tools/wasm ]]; then
    micromamba create --yes --quiet --prefix "$tools/wasm" --channel conda-forge \
        rust=1.96 rust-std-wasm32-unknown-unknown=1.96
fi
