#!/usr/bin/env bash
# Shows that grpcurl can use the server by reflection alone, with no .proto file.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need grpcurl

# shellcheck disable=SC2119 # No extra flags.
start_server

ask() { grpcurl -plaintext -max-time 10 "$address" "$@" 2>&1; }
# call METHOD JSON
call() { grpcurl -plaintext -max-time 10 -d "$2" "$address" "$1" 2>&1; }

service=leadshot.v1.AimService
bad_request='{"target": {"position": {"x": 40}}, "projectile": {"speed": -1}}'

expect "it lists its services" "$(ask list)" $service grpc.health.v1.Health
expect "it describes the service" "$(ask describe $service)" "rpc Intercept " "rpc InterceptBatch "
expect "it describes a message" "$(ask describe leadshot.v1.InterceptRequest)" "ProjectileSpec projectile"
expect "it is healthy" "$(call grpc.health.v1.Health/Check '{}')" '"SERVING"'
expect "it answers a call" "$(call $service/Intercept "$request")" OUTCOME_HIT
expect "a bad item fails alone" "$(call $service/InterceptBatch "{\"requests\": [$request, $bad_request]}")" \
    OUTCOME_HIT '"field": "projectile.speed"'

refusal=$(call $service/Intercept "$bad_request") && fail "a negative speed was accepted"
echo "$refusal"
expect "a refusal names its field in a BadRequest" "$refusal" \
    InvalidArgument google.rpc.BadRequest '"field": "projectile.speed"'
