round_trip --device mi210 -- /usr/libexec/rocm/librocrand1-tests/test_rocrand_basic
holds out 'PASSED.* 44 tests'
