#!/usr/bin/env bash
# usage: tests/fuzz/run.sh BUILD [SECONDS [code|rule|trace...]]
# Builds the fuzzers in BUILD/fuzz, seeds them from the finished build in BUILD, and runs each in turn.
set -euo pipefail
build=$(readlink -f "$1") seconds=${2:-600} targets=("${@:3}")
((${#targets[@]})) || targets=(code rule trace)
source=$(dirname "$(readlink -f "$0")")/../..

seed_code() {
  objcopy -O binary --only-section=.hip_fatbin "$build/programs/saxpy" bundle
  { printf 'CCOB\x01\0\x01\0%012d' 0; zstd -qc bundle; } >compressed
}

seed_rule() {
  local rule number=0
  for rule in 'hipMalloc:error=hipErrorOutOfMemory:when=3+' 'launch:fault=illegal-address:when=2..9+2:kernel=gemm.*' \
    'copy:flip=2:size=1KiB+:percent=5:seed=1' 'hipFree:delay=2ms:device=0' 'kernel-args:a|b:arg=1:bytes=0-3' \
    hipMalloc:size uploads '^gemm(_[a-z]+){1,2}$=50us' 'totalGlobalMem=1.5 GiB' 'gcnArchName=gfx942:xnack-' \
    'maxGridSize=1,2,3'; do
    printf %s "$rule" >"rule$((++number))"
  done
}

seed_trace() {
  "$build/bin/hiptape" record --backend mock -o saxpy -- "$build/programs/saxpy" || true
  "$build/bin/hiptape" record --backend mock -o random -- "$build/programs/random_calls" 27
  cp "$source"/traces/bench/{fault,masked}.hiptape .
}

cmake -S "$source" -B "$build/fuzz" -G Ninja -DHIPTAPE_FUZZ=ON -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=None
for target in "${targets[@]}"; do
  cmake --build "$build/fuzz" --target "${target}_fuzzer"
  mkdir -p "$build/fuzz/corpus/$target"
  (cd "$build/fuzz/corpus/$target" && "seed_$target" >/dev/null)
  "$build/fuzz/bin/${target}_fuzzer" -max_total_time="$seconds" -timeout=10 -artifact_prefix="$build/fuzz/" \
    "$build/fuzz/corpus/$target"
done
