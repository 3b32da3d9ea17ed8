for function in gemm gemv trsm axpy; do
  round_trip --device mi210 -- /usr/libexec/rocm/librocblas4-bench/rocblas-bench -f "$function" -r f32_r \
    -m 512 -n 512 -k 512 --lda 512 --ldb 512 --ldc 512
  holds out 'rocblas-Gflops'
done
