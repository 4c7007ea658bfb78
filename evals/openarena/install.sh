#!/usr/bin/env bash
# Usage: install.sh FOLDER
# Unpacks Debian 12's OpenArena server and data into FOLDER/root, and its source into FOLDER/source.
# Installing the package would start a public server. This needs no root, and starts nothing.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../../checks/lib.sh"
folder=$(realpath --canonicalize-missing "${1:?usage: install.sh FOLDER}")
[[ ! -e $folder ]] || fail "$folder exists already"
need apt-get dpkg-deb tar xz

# apt downloads as a user of its own.
chmod 755 "$scratch"
mkdir -p "$scratch"/{lists/partial,downloads,game/source}
chmod 1777 "$scratch/downloads"
cd "$scratch/downloads"

# With lists of its own, so that the system needs no deb-src line.
for type in deb deb-src; do
    echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
        "${ARENA_MIRROR:-http://deb.debian.org/debian} bookworm main"
done > "$scratch/sources.list"
bookworm() {
    apt-get --quiet=2 -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch" "$@"
}
bookworm update
# A server reads no textures or player models, so their packages are left out.
bookworm download ioquake3-server openarena-{081-maps,081-misc,085-data,088-data,data}
bookworm source --tar-only --download-only openarena

for package in *.deb; do
    dpkg-deb --extract "$package" "$scratch/game/root"
done
tar --extract --file openarena_*.orig.tar.* --directory "$scratch/game/source" --strip-components 1

# In two steps, so that a copy that is cut short does not pass for the game.
mkdir -p "$(dirname "$folder")"
mv "$scratch/game" "$folder.$$"
mv --no-target-directory "$folder.$$" "$folder"
