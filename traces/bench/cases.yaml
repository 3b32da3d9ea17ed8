# Every type, transpose, swizzle and stride case, at sizes that end inside a tile, a panel and a vector.
# The H100 session runs them with --verify, and so does the test that emulates the kernels on the CPU.

# Types and transposes.
- { precision: [f64_r, f32_r, f16_r, bf16_r, f8_r, bf8_r, f8_fnuz_r, bf8_fnuz_r], transA: [N, T], transB: [N, T],
    M: 131, N: 19, K: 37, alpha: 1.5, beta: -0.5, initialization: hpl }
- { a_type: i8_r, b_type: i8_r, c_type: i32_r, d_type: i32_r, transA: [N, T], transB: [N, T],
    M: 131, N: 19, K: 37, alpha: 2, beta: -3, initialization: uniform_low_precision }

# Aligned for vector loads, and several tiles along n.
- { precision: [f64_r, f32_r, f16_r, f8_r, i8_r], transA: [N, T], transB: [N, T], M: 8, N: 136, K: 48,
    initialization: uniform_low_precision }

# Mixed types.
- { a_type: [f8_r, bf8_fnuz_r], b_type: [bf8_r, f8_fnuz_r], precision: [f32_r, bf16_r], M: 17, N: 15, K: 67, beta: 1,
    initialization: hpl }
- { a_type: f16_r, b_type: f16_r, precision: f32_r, transA: C, transB: C, M: 17, N: 15, K: 67, initialization: hpl }

# Swizzled A: back to back, and broadcast.
- { a_type: f16_r, b_type: f16_r, swizzle_a: true, transA: T, M: 129, N: 7, K: 129, batch_count: 2,
    any_stride: [false, true], stride_a: 0, host_init: [false, true], initialization: hpl }
- { a_type: bf16_r, b_type: bf16_r, precision: f32_r, swizzle_a: true, transA: T, M: 129, N: 7, K: 129, lda: 133,
    batch_count: 2, any_stride: [false, true], stride_a: 0, initialization: hpl }
- { a_type: [f8_r, f8_fnuz_r], b_type: f8_r, precision: f32_r, swizzle_a: true, transA: T, M: 129, N: 7, K: 129,
    batch_count: 2, any_stride: [false, true], stride_a: 0, initialization: hpl }

# Strides of inputs: broadcast, interleaved, overlapping, packed and with gaps.
- { precision: f32_r, M: 13, N: 11, K: 21, batch_count: 3, any_stride: true, lda: 70, transA: [N, T],
    stride_a: [0, 23, 75, 1470, 2001], initialization: trig_float }
- { precision: f16_r, M: 13, N: 11, K: 21, batch_count: 3, any_stride: true, beta: 2, ldb: 24, ldc: 15,
    stride_b: [0, 5, 301], stride_c: [0, 17, 200] }

# Strides of D: interleaved, with gaps, and shared by batches that are all alike.
- { precision: f64_r, M: 13, N: 11, K: 21, batch_count: 3, any_stride: true, ldd: 43, stride_d: [14, 500], beta: 1 }
- { M: 13, N: 11, K: 21, batch_count: 3, any_stride: true, stride_a: 0, stride_b: 0, stride_d: 0 }

# Each initialisation, in a kernel and on the host.
- { precision: [f64_r, f16_r], M: 9, N: 5, K: 18, batch_count: 2, beta: 1, host_init: [false, true],
    initialization: [hpl, rand_int, trig_float, special, zero, uniform_01, uniform_low_precision, integer_exact,
                     fp16_accumulator_probe] }

# Degenerate sizes, saturation, and rotating buffers.
- { precision: f32_r, M: [0, 1], N: [0, 1], K: [0, 1], beta: 2 }
- { precision: [i8_r, f8_r, f16_r], M: 5, N: 3, K: 300, alpha: 4000 }
- { precision: f32_r, M: 33, N: 9, K: 65, beta: 1, rotating: 1, iters: 3, use_gpu_timer: [false, true] }
