#!/usr/bin/env bash
# Grades the example through a running `homeroom serve`: run_grader.sh [ADDRESS]
set -euo pipefail

address=${1:-ws://localhost:8765}
cd "$(dirname "${BASH_SOURCE[0]}")"

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# send FILE TYPE: prints the replies as they come, and fails unless one has that type.
send() {
  local reply arrived=false
  while IFS= read -r reply; do
    printf '%s\n' "$reply"
    [[ $reply != *"\"type\":\"$2\""* ]] || arrived=true
  done < <(websocat --buffer-size 4194304 "$address" <"$1")
  $arrived || fail "$1 got no $2 from $address. See above, and check that homeroom serve is running."
}

command -v websocat >/dev/null ||
  fail "websocat is not installed. Run: cargo install websocat; or use grader_test.py."

# The server keeps the agents between the two connections.
send grader_initialize.json initialized
send grader_execute.json execution_complete
