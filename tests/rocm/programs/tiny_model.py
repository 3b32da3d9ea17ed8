#!/usr/bin/env python3
"""usage: tiny_model.py FILE

Writes a two-layer Llama in GGUF 3, with zero weights and no tokenizer. That is all that llama-bench needs.
"""

import math
import struct
import sys
from pathlib import Path

LAYERS, WIDTH, HEADS, HIDDEN, VOCABULARY = 2, 256, 4, 512, 512
ALIGNMENT = 32
UINT32, FLOAT32, STRING = 4, 6, 8  # Types of metadata.
F32, F16 = 0, 1  # Types of tensors.

METADATA: dict[str, str | int | float] = {
    "general.architecture": "llama",
    "llama.context_length": 512,
    "llama.embedding_length": WIDTH,
    "llama.block_count": LAYERS,
    "llama.feed_forward_length": HIDDEN,
    "llama.attention.head_count": HEADS,
    "llama.attention.layer_norm_rms_epsilon": 1e-5,
    "llama.vocab_size": VOCABULARY,
    "tokenizer.ggml.model": "none",
}
LAYER = {
    "attn_norm": [WIDTH],
    "ffn_norm": [WIDTH],
    "ffn_gate": [WIDTH, HIDDEN],
    "ffn_up": [WIDTH, HIDDEN],
    "ffn_down": [HIDDEN, WIDTH],
} | {f"attn_{part}": [WIDTH, WIDTH] for part in ("q", "k", "v", "output")}
TENSORS = {"token_embd": [WIDTH, VOCABULARY], "output_norm": [WIDTH], "output": [WIDTH, VOCABULARY]} | {
    f"blk.{layer}.{name}": shape for layer in range(LAYERS) for name, shape in LAYER.items()
}


def text(value: str) -> bytes:
    return struct.pack("<Q", len(value)) + value.encode()


def typed(value: str | int | float) -> bytes:
    if isinstance(value, str):
        return struct.pack("<I", STRING) + text(value)
    return struct.pack("<II", UINT32, value) if isinstance(value, int) else struct.pack("<If", FLOAT32, value)


def model() -> bytes:
    header = b"GGUF" + struct.pack("<IQQ", 3, len(TENSORS), len(METADATA))
    header += b"".join(text(key) + typed(value) for key, value in METADATA.items())
    offset = 0
    for name, shape in TENSORS.items():
        kind, size = (F32, 4) if len(shape) == 1 else (F16, 2)
        header += text(f"{name}.weight") + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, kind, offset)
        offset += size * math.prod(shape)
    return header + bytes(-len(header) % ALIGNMENT + offset)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(model())
