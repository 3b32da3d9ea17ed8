#!/usr/bin/env bash
# Installs hiptape, moves it to a path with a space, and builds and tests the installed example against it.
# usage: package_test.sh BUILD_FOLDER
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$1" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved here"
mv "$scratch/first" "$prefix"
if readelf -d "$prefix/bin/hiptape" | grep NEEDED | grep -vE 'lib(c|m|gcc_s|stdc\+\+)\.so|ld-linux'; then
  echo "hiptape needs more than glibc and libstdc++" >&2
  exit 1
fi

cp -r "$prefix/share/doc/hiptape/examples" "$scratch/example"
cd "$scratch/example"
cmake -B build -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" "-DHIPTAPE_RECORD_OPTIONS=--backend;mock" -DHIPTAPE_NVCC=OFF
cmake --build build
ctest --test-dir build --output-on-failure --no-tests=error

# A replay test fails without its trace, and the record target brings that back.
rm saxpy.hiptape
if ctest --test-dir build -L hiptape-replay --no-tests=error >/dev/null 2>&1; then
  echo "the replay test passed without a trace" >&2
  exit 1
fi
cmake --build build --target hiptape-record
ctest --test-dir build -L hiptape-replay --output-on-failure --no-tests=error
