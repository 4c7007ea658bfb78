#!/usr/bin/env bash
# Usage: install-engines.sh FOLDER
# Unpacks Godot 4 and Luanti from Debian sid into FOLDER/sid, and writes the programs godot4 and
# luantiserver in FOLDER/bin. They bring their own libraries, libc included, so the system's packages
# are left as they are.

set -euo pipefail
folder=$(realpath --canonicalize-missing "${1:?usage: install-engines.sh FOLDER}")
root=$folder/sid
scratch=$(mktemp --directory)
trap 'rm -r "$scratch"' EXIT
# apt downloads as a user of its own.
chmod 755 "$scratch"
mkdir -p "$scratch"/{lists/partial,archives/partial,sources.list.d} "$root" "$folder/bin"
touch "$scratch/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian sid main" \
    > "$scratch/sources.list"

sid() {
    apt-get --quiet=2 -o Dir::Etc::SourceList="$scratch/sources.list" \
        -o Dir::Etc::SourceParts="$scratch/sources.list.d" -o Dir::State::Lists="$scratch/lists" \
        -o Dir::State::Status="$scratch/status" -o Dir::Cache="$scratch" "$@"
}
sid update
sid install --download-only --no-install-recommends godot luanti-server
for package in "$scratch"/archives/*.deb; do
    dpkg-deb --extract "$package" "$root"
done

loaders=("$root"/usr/lib/*-linux-gnu/ld-linux-*)
libraries=$(dirname "${loaders[0]}")
# Luanti looks for its data in ../share from the running program, which is the loader.
cp "${loaders[0]}" "$root/usr/bin/loader"

# wrap NAME PROGRAM
wrap() {
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
        "$root/usr/bin/loader" "$libraries:$libraries/pulseaudio" "$root/$2" > "$folder/bin/$1"
    chmod +x "$folder/bin/$1"
    HOME=$scratch "$folder/bin/$1" --version | sed -n 1p
}
wrap godot4 usr/bin/godot
wrap luantiserver usr/libexec/luanti/luantiserver
