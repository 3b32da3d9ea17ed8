# Its inputs come from std::random_device, and it destroys its graphs in the order of their addresses. Making the inputs
# of all its operators takes the host over a quarter of an hour for each run, so these are a few.
ops=(/usr/libexec/x86_64-linux-gnu/llama.cpp-tests/test-backend-ops perf -b ROCm0)
round_trip --device mi210 -- "${ops[@]}" -o ADD,ARGMAX,CONT,SOFT_MAX
holds out 'SOFT_MAX.* us/run'
# For this one rocBLAS waits for the stream. HIP forbids that while ggml is capturing it.
GGML_CUDA_DISABLE_GRAPHS=1 round_trip --device mi210 -- "${ops[@]}" -o SOLVE_TRI
holds out 'SOLVE_TRI.* us/run'

python3 /opt/tests/programs/tiny_model.py tiny.gguf
round_trip --device mi210 -- llama-bench -m tiny.gguf -p 32 -n 8 -r 2 -t 1
holds out 'ROCm.* tg8 '
hiptape dump trace >out
holds out 'hipGraphLaunch.*hipSuccess'
