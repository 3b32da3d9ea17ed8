#!/usr/bin/env bash
# Records the sessions of sessions.txt afresh, on this machine's GPU.
#   record.sh BUILD [NAME...]
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
build=$(readlink -f "$1")
wanted=" ${*:2} "
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

while read -r -u 3 line; do
  read -r name options <<<"${line%% -- *}"
  read -r program arguments <<<"${line#* -- }"
  [[ $wanted == "  " || $wanted == *" $name "* ]] || continue
  twin=()
  [[ -e /dev/kfd ]] || twin=(--kernels "$build/$program.fatbin")
  status=0
  # shellcheck disable=SC2086 # The options and arguments are lists of words.
  "$build/bin/hiptape" record -o "$work/$name.hiptape" "${twin[@]}" $options -- "$build/$program" $arguments \
    >"$work/$name.txt" || status=$?
  if ((status >= 123 && status <= 127)); then
    echo "$name was not recorded" >&2
    exit 1
  fi
  echo "[status $status]" >>"$work/$name.txt"
  mv "$work/$name".{hiptape,txt} "$here"
  [[ $name != saxpy ]] || cp "$here/$name.hiptape" "$here/../examples"  # That project stands alone.
  echo "recorded $name: status $status, $(stat -c %s "$here/$name.hiptape") bytes"
done 3< <(grep -v '^#' "$here/sessions.txt")
