#!/usr/bin/env bash
# Usage: install-godot4.sh FOLDER
# Unpacks Godot 4 from Debian sid into FOLDER/godot4, and writes the program FOLDER/bin/godot4.
# It brings its own libraries, libc included, so the system's packages are left as they are.

set -euo pipefail
folder=$(realpath --canonicalize-missing "${1:?usage: install-godot4.sh FOLDER}")
root=$folder/godot4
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
sid install --download-only --no-install-recommends godot
for package in "$scratch"/archives/*.deb; do
    dpkg-deb --extract "$package" "$root"
done

loaders=("$root"/usr/lib/*-linux-gnu/ld-linux-*)
libraries=$(dirname "${loaders[0]}")
printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
    "${loaders[0]}" "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" > "$folder/bin/godot4"
chmod +x "$folder/bin/godot4"
"$folder/bin/godot4" --headless --version
