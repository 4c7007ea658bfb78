# shellcheck shell=bash
# Installs what checks/examples.sh and packages/tests/run.sh need beyond Go, a JDK with
# Maven, Node, Python and a C++ compiler. Source it after .ci/tools.sh.

: "${tools:?source .ci/tools.sh first}"

apt_install cmake libgrpc++-dev libprotobuf-dev make mono-devel openssl pkg-config protobuf-compiler-grpc

# Not by conda_install: this package has no bin folder.
if ! has dotnet; then
    micromamba create --yes --quiet --prefix "$tools/dotnet" --channel conda-forge dotnet-sdk=10
    ln -sf "$tools/dotnet/lib/dotnet/dotnet" "$tools/bin/"
fi
# SDK 8 comes with .NET Standard 2.1's reference assemblies, which SDK 10 would fetch from NuGet.
packs=lib/dotnet/packs
if [[ ! -d $tools/dotnet/$packs/NETStandard.Library.Ref ]]; then
    micromamba create --yes --quiet --prefix "$tools/dotnet8" --channel conda-forge dotnet-sdk=8
    cp -r "$tools/dotnet8/$packs/NETStandard.Library.Ref" "$tools/dotnet/$packs/"
    rm -r "$tools/dotnet8"
fi
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false

# Version 3 reads Godot 3's GDScript.
if ! has gdlint; then
    python3 -m venv "$tools/gdtoolkit"
    "$tools/gdtoolkit/bin/pip" install --quiet --disable-pip-version-check gdtoolkit==3.6.0
    ln -sf "$tools/gdtoolkit/bin/gdlint" "$tools/bin/"
fi

# Version 4 reads Godot 4's.
if ! has gdlint4; then
    python3 -m venv "$tools/gdtoolkit4"
    "$tools/gdtoolkit4/bin/pip" install --quiet --disable-pip-version-check gdtoolkit==4.5.0
    ln -sf "$tools/gdtoolkit4/bin/gdformat" "$tools/bin/gdformat4"
    ln -sf "$tools/gdtoolkit4/bin/gdlint" "$tools/bin/gdlint4"
fi
