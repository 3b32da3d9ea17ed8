hipcc -x c++ -D__HIP_PLATFORM_AMD__ /opt/tests/programs/fft.cpp --offload-arch=gfx90a -lrocfft -o fft
export HOME=$PWD # For its cache of compiled kernels.
# Some of its kernels are passed arrays whose unused ends are uninitialised.
round_trip --device mi210 -- ./fft
holds out '^transformed'
hiptape dump trace >out
holds out 'ModuleLaunchKernel.*fft_rtc.*hipSuccess'
