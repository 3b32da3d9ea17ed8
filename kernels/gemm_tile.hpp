// How one block computes one tile of D.
//
// The block walks along k. For each step it stages a panel of A and one of B in LDS, widened to the accumulator's type
// and with k as the slow index, whatever their type and layout in memory. While one pair of panels is multiplied, the
// next is on its way from memory. Each thread accumulates fragments of 4 x 4 in registers, one in every 64 x 64.
//
// Layouts, and formats of one width, differ only in how panels are staged. They are uniform branches outside the inner
// loop, not template parameters, which keeps the kernels few.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/gemm.hpp"

namespace hiptape::kernels {

/// The inputs of one kernel are double, float, std::int8_t or one of these.
struct AnyFloat16 {
  std::uint16_t bits;
};
struct AnyFloat8 {
  std::uint8_t bits;
};

template <typename Element>
using Accumulator = std::conditional_t<std::is_same_v<Element, std::int8_t>, std::int32_t,
                                       std::conditional_t<std::is_same_v<Element, double>, double, float>>;

template <typename T, int kSize>
struct alignas(kSize * sizeof(T) < 16 ? kSize * sizeof(T) : 16) Vector {
  T lanes[kSize];
};

inline constexpr int kFragment = 4;
inline constexpr int kThreadsPerSide = 16;
inline constexpr int kSubtile = kFragment * kThreadsPerSide;
static_assert(kThreadsPerSide * kThreadsPerSide == kGemmThreads);

/// The elements of one load, and the k of one panel.
template <typename Element>
constexpr int kVectorSize = 16 / sizeof(Accumulator<Element>);
template <typename Element>
constexpr int kDepth = kGemmThreads / kSubtile* kVectorSize<Element>;

/// Two panels, one after the other. The spare fragment in each row spreads transposing stores over the LDS banks.
template <typename Element, int kOuter>
struct Panels {
  using Fragment = Vector<Accumulator<Element>, kFragment>;

  Fragment rows[2 * kDepth<Element>][kOuter / kFragment + 1];

  __device__ Accumulator<Element>& at(unsigned row, unsigned outer) {
    return rows[row][outer / kFragment].lanes[outer % kFragment];
  }
};

/// One thread's share in moving an input's panels to LDS: a vector from each kSubtile of the outer dimension.
template <typename Element, int kOuter>
class PanelLoader {
 public:
  __device__ PanelLoader(const Input& input, std::int64_t batch, std::int64_t first_outer, std::int64_t extent,
                         std::int64_t k)
      : type_(input.type),
        along_k_(input.contiguity != Contiguity::kAlongOuter),
        outer_(along_k_ ? threadIdx.x / (kPanelDepth / kSize) : threadIdx.x % (kSubtile / kSize) * kSize),
        depth_(along_k_ ? threadIdx.x % (kPanelDepth / kSize) * kSize : threadIdx.x / (kSubtile / kSize)),
        outer_left_(at_most(extent - first_outer, kOuter) - static_cast<int>(outer_)) {
    const auto offset = [&](std::int64_t outer, std::int64_t depth) {
      if (input.contiguity == Contiguity::kSwizzled) return Swizzle(sizeof(Element), k).offset(outer, depth);
      return along_k_ ? outer * input.ld + depth : outer + depth * input.ld;
    };
    next_ = static_cast<const Element*>(input.data) + batch * input.stride + offset(first_outer + outer_, depth_);
    subtile_step_ = offset(kSubtile, 0);
    panel_step_ = offset(0, kPanelDepth);
  }

  /// Starts to read the next panel, as zeros where it lies outside the matrix. Nothing waits for it until `stage`.
  __device__ void fetch(std::int64_t k_left) {
    const int depth_left = at_most(k_left, kPanelDepth) - static_cast<int>(depth_);
    // Both steps are multiples of the vector.
    const bool aligned = reinterpret_cast<std::uintptr_t>(next_) % sizeof(Raw) == 0;
#pragma unroll
    for (int subtile = 0; subtile < kSubtiles; ++subtile) {
      const Element* source = next_ + subtile * subtile_step_;
      const int outer_left = outer_left_ - subtile * kSubtile;
      const int valid = outer_left <= 0 || depth_left <= 0 ? 0 : along_k_ ? depth_left : outer_left;
      if (aligned && valid >= kSize) {
        fetched_[subtile] = *reinterpret_cast<const Packed*>(source);
      } else {
        Raw raw;
#pragma unroll
        for (int i = 0; i < kSize; ++i) raw.lanes[i] = i < valid ? source[i] : Element{};
        fetched_[subtile] = std::bit_cast<Packed>(raw);
      }
    }
    next_ += panel_step_;
  }

  /// Writes what was fetched to the panel that starts at `first_row`.
  __device__ void stage(Panels<Element, kOuter>& panels, unsigned first_row) const {
#pragma unroll
    for (unsigned subtile = 0; subtile < kSubtiles; ++subtile) {
      const Wide wide = widened(std::bit_cast<Raw>(fetched_[subtile]));
      const unsigned outer = outer_ + subtile * kSubtile;
      if (along_k_) {
#pragma unroll
        for (unsigned i = 0; i < kSize; ++i) panels.at(first_row + depth_ + i, outer) = wide.lanes[i];
      } else {
        reinterpret_cast<Wide&>(panels.at(first_row + depth_, outer)) = wide;
      }
    }
  }

 private:
  static constexpr int kSize = kVectorSize<Element>;
  static constexpr int kPanelDepth = kDepth<Element>;
  static constexpr int kSubtiles = kOuter / kSubtile;
  using Raw = Vector<Element, kSize>;
  // Narrow lanes would be unpacked into a register each as soon as they were loaded, which waits for the load.
  using Packed = std::conditional_t<sizeof(Element) < 4, Vector<std::uint32_t, sizeof(Raw) / 4>, Raw>;
  using Wide = Vector<Accumulator<Element>, kSize>;

  static constexpr int at_most(std::int64_t value, int limit) {
    return value < limit ? static_cast<int>(value) : limit;
  }

  template <typename Format>
  __device__ static Wide widened_as(const Raw& raw) {
    Wide wide;
#pragma unroll
    for (int i = 0; i < kSize; ++i) wide.lanes[i] = widen<Accumulator<Element>>(std::bit_cast<Format>(raw.lanes[i]));
    return wide;
  }

  __device__ Wide widened(const Raw& raw) const {
    if constexpr (std::is_same_v<Element, AnyFloat16>) {
      return type_ == DataType::kF16 ? widened_as<numerics::Half>(raw) : widened_as<numerics::BFloat16>(raw);
    } else if constexpr (std::is_same_v<Element, AnyFloat8>) {
      switch (type_) {
        case DataType::kE4M3: return widened_as<numerics::Float8E4M3>(raw);
        case DataType::kE5M2: return widened_as<numerics::Float8E5M2>(raw);
        case DataType::kE4M3Fnuz: return widened_as<numerics::Float8E4M3Fnuz>(raw);
        default: return widened_as<numerics::Float8E5M2Fnuz>(raw);
      }
    } else {
      return widened_as<Element>(raw);
    }
  }

  DataType type_;
  bool along_k_;
  unsigned outer_;  // Where in a panel this thread's first vector starts.
  unsigned depth_;
  int outer_left_;
  const Element* next_;
  std::int64_t subtile_step_;
  std::int64_t panel_step_;
  Packed fetched_[kSubtiles];
};

/// One thread's part of a tile of kM x kN. All threads of the block call each member together.
template <typename Element, int kM, int kN>
class Tile {
 public:
  struct Shared {
    Panels<Element, kM> a;
    Panels<Element, kN> b;
  };

  /// Tiles are numbered down m, then across n, then through the batches.
  __device__ Tile(const GemmArguments& gemm, Shared& shared, std::int64_t number) : gemm_(gemm), shared_(shared) {
    const std::int64_t down = ceil_div(gemm.m, kM);
    const std::int64_t across = ceil_div(gemm.n, kN);
    first_m_ = number % down * kM;
    first_n_ = number / down % across * kN;
    batch_ = number / down / across;
  }

  __device__ void accumulate() {
    PanelLoader<Element, kM> a(gemm_.a, batch_, first_m_, gemm_.m, gemm_.k);
    PanelLoader<Element, kN> b(gemm_.b, batch_, first_n_, gemm_.n, gemm_.k);
    a.fetch(gemm_.k);
    b.fetch(gemm_.k);
    unsigned first_row = 0;
    for (std::int64_t k_left = gemm_.k; k_left > 0; first_row ^= kDepth<Element>) {
      a.stage(shared_.a, first_row);
      b.stage(shared_.b, first_row);
      // One barrier is enough: a thread that runs ahead stages into the other panel.
      __syncthreads();
      k_left -= kDepth<Element>;
      a.fetch(k_left);
      b.fetch(k_left);
#pragma unroll
      for (unsigned depth = 0; depth < kDepth<Element>; ++depth) multiply(first_row + depth);
    }
    __syncthreads();
  }

  /// Sends the sums through LDS, a column of each thread at a time, so that C and D are accessed in runs.
  __device__ void write() {
#pragma unroll 1
    for (unsigned pass = 0; pass < kColumns; ++pass) {
#pragma unroll
      for (unsigned i = 0; i < kSubtilesM; ++i) {
        shared_.a.rows[fragment_n()][fragment_m() + i * kThreadsPerSide] = sums_[0][i];
        // Registers cannot be indexed by `pass`, so the columns move up.
#pragma unroll
        for (unsigned j = 0; j + 1 < kColumns; ++j) sums_[j][i] = sums_[j + 1][i];
      }
      __syncthreads();
#pragma unroll 1
      for (unsigned i = threadIdx.x; i < kM * kThreadsPerSide; i += kGemmThreads) {
        const unsigned column = pass / kFragment * kSubtile + i / kM * kFragment + pass % kFragment;
        write_element(first_m_ + i % kM, first_n_ + column, shared_.a.at(i / kM, i % kM));
      }
      __syncthreads();
    }
  }

 private:
  using Sum = Accumulator<Element>;
  using Fragment = Vector<Sum, kFragment>;
  static constexpr unsigned kSubtilesM = kM / kSubtile;
  static constexpr unsigned kColumns = kN / kThreadsPerSide;

  // This thread's place in a subtile. 32 neighbours make 8 x 4, which asks the least of LDS.
  __device__ static unsigned fragment_m() { return threadIdx.x % 8 + threadIdx.x / 32 % 2 * 8; }
  __device__ static unsigned fragment_n() { return threadIdx.x / 8 % 4 + threadIdx.x / 64 * 4; }

  __device__ static Sum product(Sum a, Sum b) {
#ifdef __AMDGCN__
    // A 32-bit multiply-add would become v_mad_u64_u32, which takes two registers for each sum.
    if constexpr (std::is_integral_v<Sum>) return __mul24(a, b);
#endif
    return a * b;
  }

  __device__ void multiply(unsigned row) {
    Fragment a[kSubtilesM];
    Fragment b[kColumns / kFragment];
#pragma unroll
    for (unsigned i = 0; i < kSubtilesM; ++i) a[i] = shared_.a.rows[row][fragment_m() + i * kThreadsPerSide];
#pragma unroll
    for (unsigned j = 0; j < kColumns / kFragment; ++j) b[j] = shared_.b.rows[row][fragment_n() + j * kThreadsPerSide];
#pragma unroll
    for (unsigned j = 0; j < kColumns; ++j) {
#pragma unroll
      for (unsigned i = 0; i < kSubtilesM * kFragment; ++i) {
        sums_[j][i / kFragment].lanes[i % kFragment] +=
            product(a[i / kFragment].lanes[i % kFragment], b[j / kFragment].lanes[j % kFragment]);
      }
    }
  }

  __device__ void write_element(std::int64_t m, std::int64_t n, Sum sum) const {
    if (m >= gemm_.m || n >= gemm_.n) return;
    using Real = std::conditional_t<std::is_same_v<Sum, float>, float, double>;  // double holds integer sums exactly.
    Real result = static_cast<Real>(gemm_.alpha) * static_cast<Real>(sum);
    if (gemm_.beta != 0) {
      const auto c = load<Real>(gemm_.c, gemm_.output_type, m + n * gemm_.ldc + batch_ * gemm_.stride_c);
      result += static_cast<Real>(gemm_.beta) * c;
    }
    store(gemm_.d, gemm_.output_type, m + n * gemm_.ldd + batch_ * gemm_.stride_d, result);
  }

  const GemmArguments& gemm_;
  Shared& shared_;
  std::int64_t first_m_;
  std::int64_t first_n_;
  std::int64_t batch_;
  Fragment sums_[kColumns][kSubtilesM] = {};
};

}  // namespace hiptape::kernels
