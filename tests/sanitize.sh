#!/usr/bin/env bash
# usage: tests/sanitize.sh BUILD address|thread [CTEST_ARG...]
# Builds everything with a sanitizer, in a folder under BUILD, and runs the tests. A report from any process fails the
# run, even where its test expected that process to fail.
set -euo pipefail
case ${2:-} in
  address) sanitizers=address,undefined ;;
  thread) sanitizers=thread ;;
  *) echo "name a sanitizer: address or thread" >&2 && exit 2 ;;
esac
build=$(readlink -m "$1/$2")
source=$(dirname "$(readlink -f "$0")")/..

cmake -S "$source" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=None \
  -DHIPTAPE_SANITIZE=$sanitizers -DHIPTAPE_NVCC=OFF
cmake --build "$build"

reports=$build/reports
rm -rf "$reports"
mkdir "$reports"
# Tests crash programs on purpose, and ask for more memory than there is.
options="log_path='$reports/report':log_exe_name=1:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:allocator_may_return_null=1"
export ASAN_OPTIONS=$options TSAN_OPTIONS=$options:atexit_sleep_ms=0:die_after_fork=0 UBSAN_OPTIONS=$options:print_stacktrace=1
export OPENBLAS_NUM_THREADS=1 # Its threads synchronise where no sanitizer sees.
status=0
ctest --test-dir "$build" --output-on-failure -j "${CTEST_PARALLEL_LEVEL:-$(nproc)}" "${@:3}" || status=$?
# AddressSanitizer warns of any use of swapcontext.
if grep -rqv "doesn't fully support makecontext" "$reports"; then
  grep -r SUMMARY "$reports" || ls "$reports"/*
  status=1
fi
exit $status
