// One benchmark as the user asks for it, on the command line or in YAML.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "kernels/data_type.hpp"
#include "kernels/fill.hpp"

namespace hiptape::bench {

using kernels::DataType;
using kernels::Initialization;

/// The user's input is wrong, or asks for something that is not supported.
class UsageError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Transpose { kNone, kTranspose, kConjugate };
enum class AlgoMethod { kHeuristic, kAll, kIndex };

/// How a problem is run, as opposed to what it computes.
struct Settings {
  int iters = 10;
  int cold_iters = 2;
  std::int32_t rotating_mib = 0;
  bool use_gpu_timer = false;
  bool verify = false;
  bool host_init = false;
  bool print_kernel_info = false;
  bool log_function_name = false;
  AlgoMethod algo_method = AlgoMethod::kHeuristic;
  int solution_index = -1;
  int requested_solutions = -1;  ///< -1 is all.
  int fault_solution = -1;

  auto operator<=>(const Settings&) const = default;
};

struct Request {
  struct Matrix {
    std::int64_t ld = 0;
    std::optional<std::int64_t> stride;
    std::optional<DataType> type;

    auto operator<=>(const Matrix&) const = default;
  };

  std::int64_t m = 128;
  std::int64_t n = 128;
  std::int64_t k = 128;
  std::int32_t batch_count = 1;
  Transpose trans_a = Transpose::kNone;
  Transpose trans_b = Transpose::kNone;
  double alpha = 1;
  double beta = 0;
  Matrix a, b, c, d;
  bool any_stride = false;
  bool swizzle_a = false;
  DataType precision = DataType::kF16;
  std::optional<DataType> compute_type, scale_type, bias_type, aux_type;
  std::optional<Initialization> initialization;
  bool from_yaml = false;  ///< Two defaults differ there: the initialisation, and omitted strides.
  Settings settings;

  auto operator<=>(const Request&) const = default;
};

}  // namespace hiptape::bench
