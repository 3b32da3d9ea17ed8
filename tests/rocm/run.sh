#!/usr/bin/env bash
# Tests a build against Debian sid's ROCm programs, in a root that is made once and kept outside the checkout.
#   run.sh BUILD [CASE...]     The cases are the files in cases/.
# HIPTAPE_SID_ROOT says where the root is.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
build=$(readlink -f "$1")
shift
root=${HIPTAPE_SID_ROOT:-/var/cache/hiptape/sid}

packages=(
  libhipblaslt1-bench librocblas4-bench librocrand1-tests librocfft0-tests librocfft-dev librocprim-dev
  llama.cpp-tools llama.cpp-tests libggml0-backend-hip hipcc libamdhip64-dev binutils python3
)

make_root() {
  local mirror
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  echo "Making a Debian sid root in $root" >&2
  mkdir -p "$root"
  debootstrap --variant=minbase sid "$root" ${mirror:+"$mirror"} >/dev/null
  touch "$root/.bootstrapped"
}

install_packages() {
  cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
  { apt-config dump | grep -E '^Acquire::(Check-|https?::Proxy)' || true; } >"$root/etc/apt/apt.conf.d/99host"
  in_root sh -c 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"' \
    install "${packages[@]}" >/dev/null
  echo "${packages[*]}" >"$root/.packages"
}

# The mounts belong to a namespace of their own, so none is left behind.
in_root() {
  mkdir -p "$root/opt/hiptape" "$root/opt/tests"
  unshare --mount bash -ec '
    root=$1 build=$2 tests=$3
    shift 3
    mount -t proc proc "$root/proc"
    mount --rbind /dev "$root/dev"
    mount -t tmpfs tmpfs "$root/tmp"
    mount --bind -o ro "$build" "$root/opt/hiptape"
    mount --bind -o ro "$tests" "$root/opt/tests"
    exec chroot "$root" env --chdir=/tmp LC_ALL=C PATH=/opt/hiptape/bin:/usr/bin:/usr/sbin "$@"' \
    in_root "$root" "$build" "$here" "$@"
}

[[ -e $root/.bootstrapped ]] || make_root
[[ $(cat "$root/.packages" 2>/dev/null) == "${packages[*]}" ]] || install_packages

cases=("$@")
((${#cases[@]})) || mapfile -t cases < <(basename -s .sh "$here"/cases/*.sh)
failed=()
for name in "${cases[@]}"; do
  if in_root bash -euo pipefail -c '. /opt/tests/checks.sh; . "/opt/tests/cases/$0.sh"' "$name"; then
    echo "passed  $name"
  else
    echo "FAILED  $name"
    failed+=("$name")
  fi
done
((${#failed[@]} == 0))
