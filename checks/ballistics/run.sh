#!/usr/bin/env bash
# Flies leadshot's shots with drag curves and spin in openballistics and py-ballisticcalc.
# With --lint, it first lints the comparison, which needs those libraries for its types.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/../lib.sh"
need python3

project=$root/checks/ballistics
python=$scratch/python/bin/python
python3 -m venv "$scratch/python"
"$python" -m pip install --quiet --disable-pip-version-check --no-compile --requirement "$project/requirements.txt"

if [[ ${1:-} == --lint ]]; then
    need mypy ruff
    ruff check --no-cache "$project"
    ruff format --no-cache --check "$project"
    mypy --config-file "$project/pyproject.toml" --python-executable "$python" "$project"
fi

# shellcheck disable=SC2119 # No extra flags.
start_server
"$python" -B "$project/compare.py" "$address"
