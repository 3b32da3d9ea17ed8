bench=(/usr/libexec/rocm/libhipblaslt1-bench/hipblaslt-bench -m 4096 -n 4096)
row='^ +N,N,0,1,4096,4096,4096,.*,[0-9.]+$'

round_trip --device mi210 -- "${bench[@]}" -k 4096 --use_gpu_timer
holds out "$row"
expect 123 hiptape replay trace -- "${bench[@]}" -k 2048 --use_gpu_timer
holds err 'diverged from the trace at call [0-9]+'
holds err 'size: recorded [0-9]+, actual [0-9]+'

# With the host's timer, and the device that hiptape picks.
round_trip -- "${bench[@]}" -k 4096
holds out "$row"

# The real HIP 6 runtime, which finds no GPU here.
status=0
hiptape record --backend hip -o trace -- "${bench[@]}" >recorded 2>/dev/null || status=$?
expect "$status" hiptape replay trace -- "${bench[@]}"
cmp recorded out
hiptape dump trace >out
holds out 'hipMalloc.*= hipErrorNoDevice'
