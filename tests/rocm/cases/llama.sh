# Its inputs come from std::random_device, so they are others in every run.
ops=(/usr/libexec/x86_64-linux-gnu/llama.cpp-tests/test-backend-ops perf -b ROCm0 -o ARGMAX -p 'ne=\[32,10,1,1\]')
expect 0 hiptape record --backend mock --device mi210 -o trace -- "${ops[@]}"
mv out recorded
expect 0 hiptape replay trace --ignore uploads -- "${ops[@]}"
cmp recorded out
holds out 'ARGMAX.* us/run'

python3 /opt/tests/programs/tiny_model.py tiny.gguf
round_trip --device mi210 -- llama-bench -m tiny.gguf -p 32 -n 8 -r 2 -t 1
holds out 'ROCm.* tg8 '
hiptape dump trace >out
holds out 'hipGraphLaunch.*hipSuccess'
