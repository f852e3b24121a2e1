#!/usr/bin/env bash
# Runs clang-tidy on each source file whose object file was rebuilt since it last passed.
set -euo pipefail
build=$1
export tidy=$2

stale=()
while read -r source; do
  stamp=$build/tidy/$source
  objects=("$build"/CMakeFiles/*.dir/"$source".o)
  [[ -f ${objects[0]} && $stamp -nt ${objects[0]} && $stamp -nt .clang-tidy ]] || stale+=("$source")
done < <(find src tests/unit tests/fuzz tests/link -name '*.cpp' | sort)

echo "clang-tidy: ${#stale[@]} files to check"
((${#stale[@]})) || exit 0
# clang-tidy may be another version than the compiler, whose precompiled header it cannot read.
mkdir -p "$build/tidy"
sed -E 's/-Xclang -include(-pch)? -Xclang [^ ]+//g' "$build/compile_commands.json" \
  >"$build/tidy/compile_commands.json"
# shellcheck disable=SC2016 # the inner shell expands these
printf '%s\0' "${stale[@]}" | xargs -0 -n 1 -P "$(nproc)" bash -c '
  output=$("$tidy" --quiet -p "$0/tidy" "$1" 2>&1) || { echo "$output"; exit 1; }
  install -D /dev/null "$0/tidy/$1"' "$build"
