#!/usr/bin/env bash
# Uses the shared and the static C library from C: the example, then checks/c/ with its threads and its bad input.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need cc c++ cppcheck make readelf strace valgrind
find_library
library=$(realpath "$LEADSHOT_LIBRARY")
cd "$root"

strict=(-Wall -Wextra -Wpedantic -Werror -I crates/c/include)
model=tests/data/patrol-v1.model
memcheck=(valgrind --quiet --error-exitcode=1 --fair-sched=yes --read-inline-info=no
    --leak-check=full "--show-leak-kinds=definite,indirect" "--errors-for-leak-kinds=definite,indirect")

# silently CLAIM COMMAND...: the command must succeed, and print nothing.
silently() {
    "${@:2}" &> "$scratch/output" || fail "not true that $1 (status $?):"$'\n'"$(< "$scratch/output")"
    [[ ! -s $scratch/output ]] || fail "'$1' printed:"$'\n'"$(< "$scratch/output")"
    echo "ok: $1"
}

lint() {
    silently "the header is C99" cc -std=c99 "${strict[@]}" -fsyntax-only -x c crates/c/include/leadshot.h
    silently "cppcheck finds nothing" cppcheck --quiet --error-exitcode=1 --std=c99 \
        --enable=warning,style,performance,portability -I crates/c/include checks/c examples/c
}

check_example() {
    local output
    (($(wc -l < examples/c/ask.c) < 15)) || fail "the example must be under 15 lines"
    make --silent --directory examples c LEADSHOT_LIBRARY="$library"
    output=$("${memcheck[@]}" examples/c/build/ask)
    expect "the example hits, and is clean under valgrind" "$output" OUTCOME_HIT
    expect "it needs the library by its name, and not by its path" "$(readelf -d examples/c/build/ask)" "[libleadshot_c.so]"
    c++ -std=c++11 "${strict[@]}" -x c++ examples/c/ask.c -x none "$library" -Wl,-rpath,"${library%/*}" -o "$scratch/ask"
    expect "it is C++ too" "$("$scratch/ask")" OUTCOME_HIT
}

# Once the program has made its mark, the library may only manage memory, and seed its hash tables.
check_system_calls() {
    local trace=$scratch/trace allowed='brk|mmap|mremap|munmap|madvise|mprotect|futex|getrandom|exit_group'
    silently "$1: one thread gets the same answers" strace -qq -o "$trace" "$scratch/$1" "$model" 1 alone
    expect "$1: strace sees the program's own calls" "$(< "$trace")" "$model" getppid exit_group
    # A library's constructors run before the mark.
    ! grep -E '^(clone|v?fork|socket)' "$trace" || fail "$1: the library starts a thread or opens a socket"
    ! sed '1,/^getppid/d' "$trace" | grep -vE "^($allowed)\(" || fail "$1: the library makes those system calls"
    echo "ok: $1: the library starts no thread, and opens no file or socket"
}

# check_linked KIND LINKER_ARGUMENT...
check_linked() {
    cc -std=c99 -g "${strict[@]}" -pthread checks/c/*.c "${@:2}" -o "$scratch/$1"
    silently "$1: bad input is refused, and 8 threads share an engine" "$scratch/$1" "$model" 20 threads
    silently "$1: that is clean under valgrind" "${memcheck[@]}" "$scratch/$1" "$model" 1 threads
    check_system_calls "$1"
}

lint
check_example
check_linked shared "$library" -Wl,-rpath,"${library%/*}"
# Most of a debug archive is its debugging information, which is slow to link and to read.
check_linked static "${library%.so}.a" -lm -ldl -Wl,--gc-sections,--strip-debug
