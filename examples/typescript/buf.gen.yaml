# For src/check-connect.ts alone.
version: v2
clean: true
inputs:
  - directory: ../../proto
plugins:
  - local: protoc-gen-es
    out: gen/connect
    opt: [target=ts, import_extension=js]
