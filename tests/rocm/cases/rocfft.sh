hipcc -x c++ -D__HIP_PLATFORM_AMD__ /opt/tests/programs/fft.cpp --offload-arch=gfx90a -lrocfft -o fft
export HOME=$PWD # For its cache of compiled kernels.
expect 0 hiptape run --device mi210 -- ./fft
expect 0 hiptape record --backend mock --device mi210 -o trace -- ./fft
mv out recorded
# These arrays have three elements in use. What their uninitialised ends hold depends on how rocFFT's threads race.
expect 0 hiptape replay trace --ignore 'kernel-args:kernel=^twiddle_gen_radices:bytes=24-63' -- ./fft
cmp recorded out
holds out '^transformed'
hiptape dump trace >out
holds out 'ModuleLaunchKernel.*fft_rtc.*hipSuccess'
