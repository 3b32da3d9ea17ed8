// What to launch: which solutions, with what arguments, on how many blocks. Nothing here calls HIP.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/gemm.hpp"
#include "src/bench/problem.hpp"

namespace hiptape::bench {

struct Selection {
  std::vector<int> indices;
  std::optional<std::string> note;  ///< Why these are not what was asked for.
};

/// The solutions that apply to the problem and that its settings ask for.
Selection select_solutions(const Problem& problem, std::span<const kernels::Solution> solutions);

std::int64_t tile_count(const Problem& problem, const kernels::Solution& solution);

/// The device addresses of one set of matrices.
struct Addresses {
  void* a;
  void* b;
  void* c;
  void* d;
};

kernels::GemmArguments gemm_arguments(const Problem& problem, const Addresses& addresses);

}  // namespace hiptape::bench
