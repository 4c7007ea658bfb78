#!/usr/bin/env bash
# Writes docs/reference.md from the proto. With --check, fails if that page is out of date.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../checks/lib.sh"
need buf jq
cd "$root"

page=docs/reference.md
[[ $# == 0 || $* == --check ]] || fail "takes --check or nothing"

# The input is a FileDescriptorSet. It keeps comments apart from declarations, under paths of
# descriptor.proto's field numbers: [4, 2, 2, 0] is the third message's first field.
buf build --exclude-imports --as-file-descriptor-set --output '-#format=json' | jq --raw-output '
    .file[] | . as $file |

    def location($path): $file.sourceCodeInfo.location[] | select(.path == $path);
    def comment($path): location($path).leadingComments // "";
    def prose: sub("\\s+$"; "") | split("\n") | map(ltrimstr(" "))
        | map(if startswith(" ") then "`\(sub("^ +"; ""))`" else . end) | join("\n");
    def paragraph($path): comment($path) | select(. != "") | prose, "";
    def cell($path): comment($path) | prose | gsub("\n"; " ") | gsub("\\|"; "\\|");
    def row: "| \(join(" | ")) |";
    def header: row, (map("---") | row);
    def link: split(".")[-1] | "[\(.)](#\(ascii_downcase))";
    def stream($streams): if $streams then "stream " else "" end;
    def each(items): items // [] | to_entries[] | .value + {index: .key};

    def field_type:
        (if .proto3Optional then "optional " elif .label == "LABEL_REPEATED" then "repeated " else "" end)
        + if .typeName then .typeName | link else .type | ltrimstr("TYPE_") | ascii_downcase end;
    def real_oneof: select(.proto3Optional | not) | .oneofIndex // empty;

    def service: [6, .index] as $path |
        "## \(.name)", "", paragraph($path),
        (["RPC", "Request", "Response", "Description"] | header),
        (each(.method) | [
            "`\(.name)`",
            stream(.clientStreaming) + (.inputType | link),
            stream(.serverStreaming) + (.outputType | link),
            cell($path + [2, .index])
        ] | row), "";

    def message: [4, .index] as $path | . as $message |
        if .nestedType or .enumType then error("\(.name): nested types are not rendered") else . end |
        "### \(.name)", "", paragraph($path),
        (["Field", "Number", "Type", "Description"] | header),
        (each(.field) | ["`\(.name)`", "\(.number)", field_type, cell($path + [2, .index])] | row), "",
        (each(.oneofDecl) | . as $oneof
            | [$message.field[] | select(real_oneof == $oneof.index) | "`\(.name)`"] | select(length > 0)
            | "`\($oneof.name)` is one of \(join(", ")). \(cell($path + [8, $oneof.index]))" | rtrimstr(" "), "");

    def enum: [5, .index] as $path |
        "### \(.name)", "", paragraph($path),
        (["Value", "Number", "Description"] | header),
        (each(.value) | ["`\(.name)`", "\(.number)", cell($path + [2, .index])] | row), "";

    "# API reference", "",
    "Package `\(.package)`. `docs/reference.sh` generates this page from",
    "[\(.name | split("/")[-1])](../proto/\(.name)). In JSON, a field may also be spelt in lowerCamelCase.", "",
    paragraph([12]),
    (each(.service) | service),
    "## Messages", "", (each(.messageType) | message),
    "## Enums", "", (each(.enumType) | enum)
' | sed '$d' > "$scratch/page"

if [[ $# == 0 ]]; then
    cp "$scratch/page" "$page"
else
    diff --unified "$page" "$scratch/page" || fail "$page is out of date: run docs/reference.sh"
    echo "ok: $page matches the proto"
fi
