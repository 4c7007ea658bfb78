#!/usr/bin/env bash
# The C library and the Python package beside ballistic-solver, and WebAssembly beside native code, in one run.
# It needs Linux, C and C++ compilers, Python, and `npm ci`.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"
need c++ cc node python3
here=$root/benches/peers esbuild=$root/node_modules/.bin/esbuild
[[ -x $esbuild ]] || fail "needs esbuild: run 'npm ci' at the top of the checkout"
find_library
find_wasm
LEADSHOT_LIBRARY=$(realpath "$LEADSHOT_LIBRARY") LEADSHOT_WASM=$(realpath "$LEADSHOT_WASM")
cd "$scratch"

python3 -m venv python
pip=(python/bin/pip --quiet --disable-pip-version-check)
peer=ballistic-solver==1.3.0

# Its wheel does not export its C interface, so that is built from its source, with the flags of CMake's Release.
build_c() {
    "${pip[@]}" download --no-deps --no-binary ballistic-solver "$peer"
    mkdir peer
    tar --extract --strip-components 1 --directory peer --file ballistic_solver-*.tar.gz
    c++ -std=c++17 -O3 -DNDEBUG -shared -fPIC -I peer/include peer/src/*.cpp -o libballistic_solver.so
    cc -std=c11 -O2 -Wall -Wextra -Werror -I "$root/crates/c/include" -isystem peer/include "$here/time_calls.c" \
        "$LEADSHOT_LIBRARY" "$PWD/libballistic_solver.so" -Wl,-rpath,"${LEADSHOT_LIBRARY%/*}" -o time_calls
}
build_c &
building=$!
"${pip[@]}" install --no-compile --constraint "$root/packages/tests/requirements.txt" "$root/packages/python" numpy "$peer"
"$esbuild" "$here/time_calls.ts" --bundle --platform=node --format=esm --log-level=warning --outfile=time_calls.mjs
wait "$building"

# numpy's idle threads would count as processor time.
OPENBLAS_NUM_THREADS=1 python/bin/python "$here/in_process.py"
node time_calls.mjs --sizes
