#!/usr/bin/env bash
# Checks deploy/ as far as can be done with no container engine and no cluster.
#
#   checks/deploy.sh [FOLDER]
#
# kubernetes-validate is on PyPI, and carries its own schemas.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need docker-compose haproxy kubectl kubernetes-validate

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
