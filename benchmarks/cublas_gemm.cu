// cuBLAS's rate at 4096^3, to set beside hiptape-bench's. It uses the same shape, data range, counts and timer as
// `hiptape-bench -m 4096 -n 4096 -k 4096 --use_gpu_timer --cold_iters 10 --iters 50`.
//
//   nvcc -O2 benchmarks/cublas_gemm.cu -lcublas -o cublas_gemm && ./cublas_gemm
#include <cublas_v2.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define CHECK(call)                                      \
  if (const int status = (call); status != 0) {          \
    std::fprintf(stderr, "%s gave %d\n", #call, status); \
    std::exit(1);                                        \
  }

constexpr int kSize = 4096;
constexpr int kColdIters = 10;
constexpr int kIters = 50;

template <typename Element, typename Scalar>
void measure(cublasHandle_t handle, const char* name, cudaDataType type, cublasComputeType_t compute) {
  std::vector<Element> values(kSize * kSize);
  std::mt19937 random;
  for (Element& value : values) value = std::uniform_real_distribution(-0.5, 0.5)(random);
  void* matrices[3];
  for (void*& matrix : matrices) {
    CHECK(cudaMalloc(&matrix, values.size() * sizeof(Element)));
    CHECK(cudaMemcpy(matrix, values.data(), values.size() * sizeof(Element), cudaMemcpyHostToDevice));
  }

  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  const Scalar alpha = 1, beta = 0;
  for (int i = -kColdIters; i < kIters; ++i) {
    if (i == 0) CHECK(cudaEventRecord(start));
    CHECK(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, kSize, kSize, kSize, &alpha, matrices[0], type, kSize,
                       matrices[1], type, kSize, &beta, matrices[2], type, kSize, compute, CUBLAS_GEMM_DEFAULT));
  }
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  std::printf("%s: %.1f TFLOP/s\n", name, 2e-9 * kSize * kSize * kSize * kIters / milliseconds);
  for (void* matrix : matrices) CHECK(cudaFree(matrix));
}

int main() {
  cublasHandle_t handle;
  CHECK(cublasCreate(&handle));
  measure<double, double>(handle, "f64", CUDA_R_64F, CUBLAS_COMPUTE_64F);
  measure<float, float>(handle, "f32", CUDA_R_32F, CUBLAS_COMPUTE_32F);  // Plain SGEMM: no TF32.
  measure<__half, float>(handle, "f16", CUDA_R_16F, CUBLAS_COMPUTE_32F);
}
