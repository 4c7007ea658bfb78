#!/usr/bin/env bash
# Runs the commands in docs/tutorial.md.

# shellcheck source=checks/lib.sh
source "$(dirname "$0")/lib.sh"
need curl jq

# shellcheck disable=SC2119 # No extra flags.
start_server
check_page docs/tutorial.md "$address"
