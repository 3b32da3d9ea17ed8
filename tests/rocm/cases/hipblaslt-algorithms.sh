# Recorded but not replayed: under replay the program tries some of its algorithms in another order.
expect 0 hiptape record --backend mock --device mi210 -o trace -- \
  /usr/libexec/rocm/libhipblaslt1-bench/hipblaslt-bench -m 512 -n 512 -k 512 --algo_method all --iters 2 --cold_iters 1
holds out '^Winner'
