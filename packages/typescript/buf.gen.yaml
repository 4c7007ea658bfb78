version: v2
clean: true
inputs:
  - directory: ../../proto
plugins:
  - local: protoc-gen-ts_proto
    out: src/gen
    opt: [outputServices=grpc-js, esModuleInterop=true, importSuffix=.js, forceLong=bigint, useExactTypes=false]
  # The same messages without the stubs, which need Node.
  - local: protoc-gen-ts_proto
    out: src/gen/browser
    opt: [outputServices=none, esModuleInterop=true, importSuffix=.js, forceLong=bigint, useExactTypes=false]
