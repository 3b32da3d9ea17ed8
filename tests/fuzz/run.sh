#!/usr/bin/env bash
# usage: tests/fuzz/run.sh BUILD [SECONDS [code|rule|trace...]]
# Builds the fuzzers in BUILD/fuzz, seeds them from the finished build in BUILD, and runs each in turn for that much
# processor time. BUILD/fuzz/NAME.coverage then lists the functions and lines that it did not reach.
set -euo pipefail
build=$(readlink -f "$1") seconds=${2:-600} targets=("${@:3}")
((${#targets[@]})) || targets=(code rule trace)
source=$(dirname "$(readlink -f "$0")")/../..

seed_code() {
  objcopy -O binary --only-section=.hip_fatbin "$build/programs/saxpy" bundle
  { printf 'CCOB\x01\0\x01\0%012d' 0; zstd -qc bundle; } >compressed
  # Hardly compressed, so that most changes get past zstd.
  { printf 'CCOB\x02\0\x01\0%016d' 0; zstd -qc --fast=100000 --no-check bundle; } >stored
  cp "$build/programs/fixtures.hsaco" module
  tail -c +4097 module >object
  objcopy -I elf64-little -O binary --only-section=.note object note
  tail -c +21 note >metadata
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
  "$build/bin/hiptape" record --backend mock --device mi210 --device-count 2 --kernel-time '^slow$=10ms' -o apis -- \
    "$build/programs/api_tests"
  cp "$source"/traces/{callbacks,graphs,host-memory,bench/fault}.hiptape .
}

# libFuzzer's own limit is on the wall clock. SIGUSR1 makes it end in the usual way.
run_for_seconds() {
  "$@" &
  local fuzzer=$! used
  while used=$(ps -o times= -p $fuzzer) && ((used < seconds)); do sleep 1; done
  [[ -z $used ]] || kill -USR1 $fuzzer
  wait $fuzzer
}

cmake -S "$source" -B "$build/fuzz" -G Ninja -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=None \
  -DHIPTAPE_FUZZ=ON -DHIPTAPE_SANITIZE=address,undefined
for target in "${targets[@]}"; do
  cmake --build "$build/fuzz" --target "${target}_fuzzer"
  fuzzer=$build/fuzz/bin/${target}_fuzzer corpus=$build/fuzz/corpus/$target
  mkdir -p "$corpus"
  (cd "$corpus" && "seed_$target" >/dev/null)
  run_for_seconds "$fuzzer" -timeout=10 -print_final_stats=1 -artifact_prefix="$build/fuzz/" "$corpus"
  "$fuzzer" -runs=0 -print_coverage=1 "$corpus" 2>"$build/fuzz/$target.coverage"
done
