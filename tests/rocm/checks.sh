# What the cases in cases/ are written with. They run in an empty folder, with hiptape on PATH.

fail() {
  echo "$*" >&2
  tail -n 20 out err >&2 || true
  exit 1
}

# expect STATUS COMMAND... leaves the command's output in the files out and err.
expect() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "status $status, not $1, from: ${*:2}"
}

# holds FILE REGEX
holds() { grep -Eq -- "$2" "$1" || fail "no match in $1 for: $2"; }

# round_trip OPTION... -- COMMAND... runs the command on the mock, records it to the file trace, and expects its
# replay to print the same bytes, which are left in out.
round_trip() {
  local options=()
  while [[ $1 != -- ]]; do
    options+=("$1")
    shift
  done
  expect 0 hiptape run "${options[@]}" "$@"
  expect 0 hiptape record --backend mock -o trace "${options[@]}" "$@"
  mv out recorded
  expect 0 hiptape replay trace "$@"
  cmp -s recorded out || fail "the replay printed other bytes: $(diff recorded out | head)"
}
