# Its inputs come from std::random_device, and it destroys its graphs in the order of their addresses. All of its
# operators take minutes, so that is a case of its own.
round_trip --device mi210 -- /usr/libexec/x86_64-linux-gnu/llama.cpp-tests/test-backend-ops perf -b ROCm0 \
  -o ADD,ARGMAX,CPY,SOFT_MAX
holds out 'SOFT_MAX.* us/run'

python3 /opt/tests/programs/tiny_model.py tiny.gguf
round_trip --device mi210 -- llama-bench -m tiny.gguf -p 32 -n 8 -r 2 -t 1
holds out 'ROCm.* tg8 '
hiptape dump trace >out
holds out 'hipGraphLaunch.*hipSuccess'
