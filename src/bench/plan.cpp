#include "src/bench/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace hiptape::bench {
namespace {

using kernels::Contiguity;

// An AMD GPU counts a grid's threads in 32 bits.
constexpr std::int64_t kMostBlocks = std::numeric_limits<std::uint32_t>::max() / kernels::kGemmThreads;

bool applies(const Problem& problem, const kernels::Solution& solution) {
  return solution.kernel(problem.a.type()) != nullptr &&
         (solution.grid == kernels::Grid::kPersistent || tile_count(problem, solution) <= kMostBlocks);
}

kernels::Input input(const Matrix& matrix, const void* data, bool k_is_contiguous) {
  const kernels::Contents& contents = matrix.contents;
  const kernels::Layout& layout = contents.layout;
  if (contents.order == kernels::Order::kSwizzled) {
    const std::int64_t stride = layout.stride == 0 ? 0 : contents.swizzle().size(layout.columns);
    return {data, 0, stride, contents.type, Contiguity::kSwizzled};
  }
  return {data, layout.ld, layout.stride, contents.type,
          k_is_contiguous ? Contiguity::kAlongK : Contiguity::kAlongOuter};
}

}  // namespace

Selection select_solutions(const Problem& problem, std::span<const kernels::Solution> solutions) {
  const Settings& settings = problem.settings;
  Selection selection;
  std::vector<int>& indices = selection.indices;
  for (std::size_t i = 0; i < solutions.size(); ++i) {
    if (applies(problem, solutions[i])) indices.push_back(static_cast<int>(i));
  }

  if (settings.algo_method == AlgoMethod::kHeuristic && settings.requested_solutions > 0) {
    indices.resize(std::min(indices.size(), static_cast<std::size_t>(settings.requested_solutions)));
  }
  if (settings.solution_index < 0) return selection;
  if (settings.algo_method != AlgoMethod::kIndex) {
    selection.note = "solution_index has no effect without algo_method index";
  } else if (std::ranges::count(indices, settings.solution_index) == 0) {
    // hipBLASLt's logs carry the indices of its own solutions.
    selection.note =
        fmt::format("there is no solution {} for this problem: running all that apply", settings.solution_index);
  } else {
    indices = {settings.solution_index};
  }
  return selection;
}

std::int64_t tile_count(const Problem& problem, const kernels::Solution& solution) {
  return kernels::tile_count(problem.m, problem.n, problem.batch_count, solution.tile_m, solution.tile_n);
}

kernels::GemmArguments gemm_arguments(const Problem& problem, const Addresses& addresses) {
  return {
      .a = input(problem.a, addresses.a, problem.a.transpose != Transpose::kNone),
      .b = input(problem.b, addresses.b, problem.b.transpose == Transpose::kNone),
      .c = addresses.c,
      .ldc = problem.c.contents.layout.ld,
      .stride_c = problem.c.contents.layout.stride,
      .d = addresses.d,
      .ldd = problem.d.contents.layout.ld,
      .stride_d = problem.d.contents.layout.stride,
      .m = problem.m,
      .n = problem.n,
      .k = problem.k,
      .alpha = problem.alpha,
      .beta = problem.beta,
      .batches = problem.batch_count,
      .output_type = problem.d.type(),
  };
}

}  // namespace hiptape::bench
