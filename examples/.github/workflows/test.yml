# Tests a HIP project on a runner with no GPU. Set the repository variable HIPTAPE_DEB_URL to where you keep
# hiptape's .deb, which `./dev package` builds.
name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install the compilers and hiptape
        env:
          HIPTAPE_DEB_URL: ${{ vars.HIPTAPE_DEB_URL }}
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates curl git cmake ninja-build g++ \
            hipcc libamdhip64-dev rocm-device-libs libgtest-dev libgmock-dev
          curl -fsSL -o /tmp/hiptape.deb "$HIPTAPE_DEB_URL"
          apt-get install -y /tmp/hiptape.deb
      - uses: actions/checkout@v4
      - name: Build
        run: cmake -B build -G Ninja && cmake --build build
      - name: Test
        run: ctest --test-dir build --output-on-failure
