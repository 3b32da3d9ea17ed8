# Its MTGP32 generator uploads state that it has only partly initialised. This has malloc fill the rest.
export MALLOC_PERTURB_=1
round_trip --device mi210 -- /usr/libexec/rocm/librocrand1-tests/test_rocrand_basic
holds out 'PASSED.* 44 tests'
