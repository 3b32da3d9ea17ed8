#!/usr/bin/env bash
# What ./dev demo shows.   demo.sh BUILD
set -euo pipefail
traces=$(readlink -f "$(dirname "$0")/../traces")
build=$(readlink -f "$1")
PATH=$build/bin:$PATH
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
cp "$build/programs/saxpy" .
cp "$traces/saxpy.hiptape" h100.hiptape

# step STATUS TITLE COMMAND...
step() {
  local status=0
  printf '\n# %s\n$ %s\n' "$2" "${*:3}"
  "${@:3}" || status=$?
  ((status == $1)) || { echo "demo: expected status $1, got $status" >&2 && exit 1; }
}

step 0 "Run an unmodified HIP program on a mock GPU. Its kernel is checked, then skipped." hiptape run -- ./saxpy
step 0 "Record that. On a machine with a GPU, leave --backend out." \
  hiptape record --backend mock -o saxpy.hiptape -- ./saxpy
step 0 "Replay it." hiptape replay saxpy.hiptape -- ./saxpy
step 0 "Replay a recording from a real GPU. Now the result is right." hiptape replay h100.hiptape -- ./saxpy
step 123 "Change what the program asks of the GPU, and the replay says so." \
  hiptape replay h100.hiptape -- ./saxpy 1048576 3
