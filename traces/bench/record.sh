#!/usr/bin/env bash
# usage: record.sh BUILD_DIR
# Records hiptape-bench's sessions on this machine's NVIDIA GPU. A line of sessions.txt gives a name, the HIP version
# whose error rules apply, and the arguments. NAME.hiptape gets the trace, and NAME.out the program's stdout and status.
set -euo pipefail
build=$(readlink -f "${1:?usage: record.sh BUILD_DIR}")
cd "$(dirname "$0")"

while read -r -a words; do
  name=${words[0]} status=0
  output=$("$build/bin/hiptape" record -o "$name.hiptape" --rules "${words[1]}" \
    --backend cuda --kernels "$build/share/hiptape/hiptape-bench.fatbin" \
    -- "$build/bin/hiptape-bench" "${words[@]:2}" </dev/null) || status=$?
  # Some sessions are meant to fail. These statuses say that hiptape itself did.
  ((status < 123 || status > 127)) || exit "$status"
  printf '%s\nstatus %d\n' "$output" "$status" >"$name.out"
done <sessions.txt
