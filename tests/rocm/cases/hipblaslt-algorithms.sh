# The program orders some of its algorithms by their addresses, so this needs its heap to be laid out as it was.
round_trip --device mi210 -- \
  /usr/libexec/rocm/libhipblaslt1-bench/hipblaslt-bench -m 512 -n 512 -k 512 --algo_method all --iters 2 --cold_iters 1
holds out '^Winner'
