#!/usr/bin/env bash
# Every Debian package whose archives or headers went into the installed programs has its notice in the installed tree.
# usage: notices_test.sh BUILD_FOLDER
set -euo pipefail
[[ -f $1/build.ninja && -f /usr/share/doc/libelf-dev/copyright ]] || exit 77 # Needs Ninja, and Debian's documentation.
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
cmake --install "$1" --prefix "$prefix" >/dev/null
cd "$prefix/share/doc/hiptape/third-party"
fail() { echo "$1" >&2 && exit 1; }

used_files() {
  ninja -C "$1" -t commands hiptape hiptape-bench | grep -oE '/usr/[^ ]+\.a\b'
  ninja -C "$1" -t deps | awk '/^[^ ]/ { is_test = /^tests/ } !is_test && $1 ~ /^\/usr\/include\// { print $1 }'
}
packages=$(used_files "$1" | sort -u | xargs realpath | xargs dpkg-query --search | cut -d: -f1 | sort -u)
grep -qx libdw-dev <<<"$packages" || fail "the build's libraries were not found"

for package in $packages; do
  [[ $package != libc6-dev && $package != linux-libc-dev ]] || continue # The system's own interface.
  source=$(dpkg-query --show --showformat '${source:Package}=${source:Version}' "$package")
  listed=$(awk -v source="$source" '$2 == source { print $1; exit }' sources.txt)
  [[ $listed ]] || fail "$package is used, but is not in cmake/Notices.cmake"
  cmp "$listed.copyright" "/usr/share/doc/$listed/copyright"
done
for licence in $(grep -ohE 'common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' -- *.copyright) common-licenses/LGPL-{2.1,3}; do
  cmp "$licence" "/usr/share/$licence"
done
