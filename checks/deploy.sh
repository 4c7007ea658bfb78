#!/usr/bin/env bash
# Checks deploy/ as far as can be done with no container engine and no cluster.
#
#   checks/deploy.sh [FOLDER]
#
# kubernetes-validate is on PyPI, and carries its own schemas.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need docker-compose haproxy jq kubectl kubernetes-validate

deploy=${1:-$root/deploy}
kubernetes_version=1.32

docker-compose -f "$deploy/compose.yaml" config --quiet || fail "compose.yaml is not valid"
echo "ok: Compose accepts compose.yaml"

haproxy -c -dW -f "$deploy/haproxy.cfg" > /dev/null || fail "haproxy.cfg is not valid"
echo "ok: HAProxy accepts haproxy.cfg, with no warning"

kubectl kustomize "$deploy/kubernetes" > "$scratch/all.yaml" || fail "the kustomization does not build"
report=$(kubernetes-validate --strict -k "$kubernetes_version" "$scratch/all.yaml" 2>&1) || fail "$report"
# It only warns about a kind that it has no schema for.
[[ $(grep -c 'passed' <<< "$report") == "$(grep -c '^kind:' "$scratch/all.yaml")" ]] || fail "$report"
echo "ok: every manifest fits the schemas of Kubernetes $kubernetes_version"

find_binary
help=$("$binary" serve --help)
grep -rhoE 'LEADSHOT_[A-Za-z0-9_]+' "$deploy" | while read -r variable; do
    [[ $help == *"$variable="* ]] || fail "the server does not read $variable"
done
echo "ok: the server reads every LEADSHOT_ variable that is named"

# manifests FILE: prints an object that has each of its manifests under its kind. It calls no cluster.
manifests() {
    kubectl patch --local --filename "$1" --type merge --patch '{}' --output json |
        jq --slurp 'if length == (unique_by(.kind) | length) then INDEX(.kind) else error("a kind is repeated") end'
}

# Each flag's default, by its variable. That of --max-costly-calls is for one worker.
defaults=$(jq --null-input --arg help "$help" '
    [$help | gsub("\\s+"; " ") | splits(" --(?=[a-z-]+ <)")
        | capture("env: (?<key>LEADSHOT_\\w+)=") + capture("default: (?<value>[0-9]+)[] ]")] | from_entries')

jq --null-input --argjson defaults "$defaults" \
    --argjson compose "$(docker-compose -f "$deploy/compose.yaml" config --format json)" \
    --argjson cluster "$(manifests "$scratch/all.yaml")" \
    --argjson gateway "$(manifests "$deploy/envoy-gateway.yaml")" '
    def bytes: capture("^(?<count>[0-9]+)(?<unit>Mi|Gi|)$") | (.count | tonumber) * {"": 1, Mi: 1048576, Gi: 1073741824}[.unit];
    $cluster.Deployment.spec.template.spec as $spec | $spec.containers[0] as $container |
    {
        $defaults, $compose, $cluster, $container,
        policy: $gateway.BackendTrafficPolicy.spec,
        pod: {
            given: ($container.env | from_entries | .LEADSHOT_WORKERS //= $container.resources.requests.cpu),
            memory: ([$container.resources[].memory | bytes] | min),
            stop_timeout: ($spec.terminationGracePeriodSeconds // 30),
        },
        replicas: [$compose.services[] | select(.build) | {
            given: .environment,
            memory: (.mem_limit | tostring | bytes),
            stop_timeout: (.stop_grace_period // "10s" | rtrimstr("s") | tonumber),
        }],
    }' > "$scratch/files.json"

# holds CLAIM FILTER: fails unless the jq filter is true of the files.
holds() {
    jq --exit-status '
        .defaults as $defaults |
        def servers: .pod, .replicas[0], .replicas[1:][];
        def setting(name): .given["LEADSHOT_" + name] // $defaults["LEADSHOT_" + name] | tonumber;
        def costly_calls: .given.LEADSHOT_MAX_COSTLY_CALLS // setting("MAX_COSTLY_CALLS") * setting("WORKERS") | tonumber;
        def most_mib: (setting("MAX_BUFFERED_BYTES") + setting("MAX_CALLS") * 16384 + setting("MAX_STREAMS") * 524288
            + costly_calls * (setting("MAX_RESPONSE_BYTES") + setting("MAX_SHAPE_BYTES"))) / 1048576;
        '"$2" "$scratch/files.json" > /dev/null || fail "not true that $1"
    echo "ok: $1"
}

holds "each server has the memory of the manual's formula, and 600 MiB for levels and models" \
    'all(servers; .memory / 1048576 >= most_mib + 600)'
stated=$(grep -oP 'it is \K[0-9,]+(?= MiB)' "$root/docs/operations.md" | tr -d ,)
holds "the formula comes to the manual's $stated MiB" "(.pod | most_mib | round) == $stated"
holds "no server is killed within its grace period" 'all(servers; setting("GRACE_PERIOD") <= .stop_timeout)'
holds "no connection is ended for its age" \
    'all(servers.given, .defaults; has("LEADSHOT_MAX_CONNECTION_AGE") | not)'
holds "the Service keeps a caller on one pod for a day" \
    '.cluster.Service.spec | .clusterIP != "None" and .sessionAffinity == "ClientIP"
        and .sessionAffinityConfig.clientIP.timeoutSeconds == 86400'
holds "a lull of under an hour removes no pod" \
    '.cluster.HorizontalPodAutoscaler.spec.behavior.scaleDown.stabilizationWindowSeconds == 3600'
holds "a pod requires a token from a mounted file" \
    '(.pod.given.LEADSHOT_TOKEN_FILE // "" | rtrimstr("/tokens")) == .container.volumeMounts[0].mountPath'
holds "Compose publishes on loopback only" '[.compose.services[].ports[]?.host_ip] | unique == ["127.0.0.1"]'
holds "Envoy Gateway hashes the world's name, and does not time a stream out" \
    '.policy | .loadBalancer.consistentHash.headers == [{name: "leadshot-world"}]
        and .timeout.http == {requestTimeout: "0s", streamIdleTimeout: "1h"}'
holds "Envoy Gateway lets through as many calls and streams as the pods take" \
    '.policy.circuitBreaker.maxParallelRequests >=
        .cluster.HorizontalPodAutoscaler.spec.maxReplicas * (.pod | setting("MAX_CALLS") + setting("MAX_STREAMS"))'

# A command may go on over several lines.
exposed=$(cd "$root" && git ls-files -z '*.md' | xargs -0 sed -e ':join' -e '/\\$/{N; s/\\\n//; b join}' |
    grep -P '(docker|podman) run.* (-P|--network[= ]host|(-p|--publish)[= ](?!127\.0\.0\.1:))|(--listen[= ]|_LISTEN=)(0\.0\.0\.0|\[::\])' |
    grep -viE 'token.file|tls.cert') || true
[[ -z $exposed ]] || fail "an example opens a port to the network with no token or TLS:"$'\n'"$exposed"
echo "ok: no example in the manual opens a port to the network with no token or TLS"
