ops=(/usr/libexec/x86_64-linux-gnu/llama.cpp-tests/test-backend-ops perf -b ROCm0)

# Left out: matrix products of quantised types, whose inputs take the host far longer to make than all the rest; and SOLVE_TRI, for
# which rocBLAS waits for a stream that ggml is capturing. HIP forbids that, and ggml aborts.
round_trip --device mi210 -- "${ops[@]}" -o '^[^S],^S[^O],^SO[^L]' -p '^(?!.*type_a=[^f])'
holds out 'MUL_MAT.* us/run'
holds out 'FLASH_ATTN_EXT.* us/run'
GGML_CUDA_DISABLE_GRAPHS=1 round_trip --device mi210 -- "${ops[@]}" -o SOLVE_TRI
holds out 'SOLVE_TRI.* us/run'
