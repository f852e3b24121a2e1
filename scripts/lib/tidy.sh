#!/usr/bin/env bash
# Runs clang-tidy on each translation unit whose object file was rebuilt since it last passed.
set -euo pipefail
build=$1
export tidy=$2

# clang-tidy may be another version than the compiler, whose precompiled header it cannot read.
mkdir -p "$build/tidy"
sed -E 's/-Xclang -include(-pch)? -Xclang [^ ]+//g' "$build/compile_commands.json" \
  >"$build/tidy/compile_commands.json"

stale=()
while read -r object source; do
  [[ $object =~ \.dir/(src|tests|Unity)/ ]] || continue
  stamp=$build/tidy/$object
  [[ $stamp -nt $build/$object && $stamp -nt .clang-tidy ]] || stale+=("$source" "$stamp")
done < <(sed -nE 's/.* -o ([^ ]+) -c (.+)",$/\1 \2/p' "$build/compile_commands.json")

echo "clang-tidy: $((${#stale[@]} / 2)) units to check"
((${#stale[@]})) || exit 0
# shellcheck disable=SC2016 # the inner shell expands these
printf '%s\0' "${stale[@]}" | xargs -0 -n 2 -P "$(nproc)" bash -c '
  output=$("$tidy" --quiet --config-file=.clang-tidy -p "$0/tidy" "$1" 2>&1) || { echo "$output"; exit 1; }
  install -D /dev/null "$2"' "$build"
