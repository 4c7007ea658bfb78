#!/usr/bin/env bash
# Builds the Dockerfile and tries the image, with no container engine or image registry.
# Run it as root on Debian, whenever the Dockerfile changes.
#
# It leaves the images leadshot-check and leadshot-stand-in, and their layers, in
# buildah's store, which makes the next run quick.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need buildah cargo cc dpkg jq pgrep
cd "$root"

export BUILDAH_ISOLATION=chroot
image=leadshot-check
stand_in=leadshot-stand-in:$({ rustc -vV; cat Cargo.lock; } | sha256sum | cut -c 1-12)
max_bytes=20000000
container=
trap 'stop_server || true; [[ -z $container ]] || buildah rm "$container" > /dev/null; clean_up' EXIT

# In place of the official Rust image: this machine's toolchains and libc, and the locked crates.
make_stand_in() {
    local tree=$scratch/stand-in sysroot programs
    sysroot=$(rustc --print sysroot)
    mkdir -p "$tree"/{tmp,cargo,rust/bin}
    cp -a "$sysroot"/bin/{cargo,rustc} "$tree/rust/bin"
    cp -a "$sysroot/lib" "$tree/rust"
    mapfile -t programs < <(type -P /bin/sh ar as awk cc cp ld mkdir mv touch; cc -print-prog-name=cc1)
    {
        printf '%s\n' "${programs[@]}"
        ldd "${programs[@]}" "$sysroot"/bin/{cargo,rustc} | awk '/=> \// { print $3 } /^\t\// { print $1 }'
        dpkg -L libc6 libc6-dev linux-libc-dev libgcc-s1 "gcc-$(cc -dumpversion)" "libgcc-$(cc -dumpversion)-dev"
    } | grep -v -e ^/usr/share -e "^$sysroot" | sort -u | while read -r file; do
        [[ ! -f $file ]] || echo "$file"
    done | xargs cp --dereference --parents --target-directory "$tree"
    # Where downloaded crates are, since only there does Cargo ignore a build script that watches a missing file.
    cargo vendor --locked --quiet "$tree/cargo/registry/vendor"
    printf '[source]\ncrates-io.replace-with = "vendor"\nvendor.directory = "/cargo/registry/vendor"\n' \
        > "$tree/cargo/config.toml"
    printf 'FROM scratch\nCOPY . /\nENV PATH=/rust/bin:/usr/bin:/bin CARGO_HOME=/cargo\n' > "$scratch/Containerfile"
    buildah bud --quiet --file "$scratch/Containerfile" --tag "$stand_in" "$tree"
}

# The OCI format has no place for a HEALTHCHECK.
build() {
    buildah bud --format docker --layers --pull-never --build-arg "BUILD_IMAGE=$stand_in" "$@"
}

# setting FILTER: part of the image's configuration.
setting() {
    buildah inspect --type image "$image" | jq -r ".Docker.config | $1"
}

buildah inspect --type image "$stand_in" &> /dev/null || make_stand_in

# First with no sources at all. If the whole build reuses that, no source change can undo it.
mkdir "$scratch/manifest"
cp --parents Dockerfile Cargo.toml Cargo.lock {crates/*,proto,tests/engine,tests/support}/Cargo.toml "$scratch/manifest"
build --target dependencies "$scratch/manifest"
build --tag "$image" . 2>&1 | tee "$scratch/build.log"
if grep ' Compiling ' "$scratch/build.log" | grep -v ' Compiling leadshot'; then
    fail "the dependencies were built again"
elif grep -q ' Compiling leadshot ' "$scratch/build.log"; then
    echo "ok: new sources do not rebuild the dependencies"
fi

container=$(buildah from --pull-never "$image")
bytes=$(du --summarize --bytes "$(buildah mount "$container")" | cut -f 1)
((bytes <= max_bytes)) || fail "the image holds $bytes bytes, over $max_bytes"
echo "ok: the image holds $bytes bytes"
[[ $(setting .User) =~ ^[1-9][0-9]*(:[0-9]+)?$ ]] || fail "the user is root, or not a number"
echo "ok: the user is $(setting .User)"
expect "it is set to listen on every interface" "$(setting '.Env, .ExposedPorts')" \
    LEADSHOT_LISTEN=0.0.0.0:50051 50051/tcp LEADSHOT_ADMIN_LISTEN=0.0.0.0:9090 9090/tcp
expect "it has a health check" "$(setting '.Healthcheck.Test | tojson')" '["CMD",'

# `buildah run` ignores ENTRYPOINT, CMD and HEALTHCHECK, and shares this machine's network.
mapfile -t serve < <(setting '.Entrypoint[], .Cmd[]')
mapfile -t health < <(setting '.Healthcheck.Test[1:][]')
launch_server buildah run --env LEADSHOT_LISTEN=127.0.0.1:0 --env LEADSHOT_ADMIN_LISTEN=127.0.0.1:0 \
    "$container" -- "${serve[@]}"
check_health() { buildah run --env "LEADSHOT_LISTEN=$address" "$container" -- "${health[@]}"; }

expect_hit "it answers a call" buildah run "$container" -- "${serve[0]}"
check_health || fail "the health check fails while it serves"
echo "ok: the health check passes"

# `buildah run` would turn SIGTERM into SIGKILL, so signal its last descendant, the server.
pid=$server_pid
while child=$(pgrep --newest --parent "$pid"); do pid=$child; done
(($(ps -o uid= -p "$pid") != 0)) || fail "it runs as root"
kill -TERM "$pid"
await_server || fail "SIGTERM ended it with status $?"
expect "SIGTERM stops it cleanly" "$(< "$server_log")" stopping
expect "the health check then fails" "$(check_health 2>&1 || echo failed)" "cannot connect" failed
