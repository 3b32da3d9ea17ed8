hipcc -O1 --offload-arch=gfx942 /opt/tests/programs/sort.hip -o sort
round_trip -- ./sort
holds out '^sorted with [1-9]'
hiptape dump trace >out
holds out 'hipLaunchKernel.*rocprim.*hipSuccess'
