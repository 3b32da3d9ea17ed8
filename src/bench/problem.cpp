#include "src/bench/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "src/bench/names.hpp"

namespace hiptape::bench {
namespace {

using kernels::Role;

template <typename... Args>
void require(bool condition, fmt::format_string<Args...> complaint, Args&&... args) {
  if (!condition) throw UsageError(fmt::format(complaint, std::forward<Args>(args)...));
}

/// `rows` and `columns` are those of op(matrix).
Matrix resolve_matrix(const Request& request, const Request::Matrix& given, char letter, Role role, Transpose transpose,
                      std::int64_t rows, std::int64_t columns) {
  if (transpose != Transpose::kNone) std::swap(rows, columns);
  const std::int64_t ld = std::max(given.ld, rows);

  // With room for a swizzle's padding. Below this limit, no size or offset overflows anywhere.
  const double widest = std::max((static_cast<double>(ld) + 64) * (static_cast<double>(columns) + 16),
                                 static_cast<double>(given.stride.value_or(0)));
  require(widest * request.batch_count < 0x1p57, "matrix {} is too large to address", letter);

  const std::int64_t packed = ld * columns;
  const std::int64_t asked = given.stride.value_or(request.from_yaml ? packed : 0);
  const std::int64_t stride = request.any_stride ? asked : std::max(asked, packed);
  const kernels::Layout layout = {rows, columns, ld, request.batch_count > 1 ? stride : packed, request.batch_count};
  const Initialization initialization =
      request.initialization.value_or(request.from_yaml ? Initialization::kRandInt : Initialization::kHpl);
  const DataType type = given.type.value_or(request.precision);
  return {{layout, type, initialization, role, kernels::Order::kColumnMajor}, transpose, ld, stride};
}

DataType compute_type_for(DataType type) {
  return type == DataType::kF64 ? type : kernels::is_integer(type) ? DataType::kI32 : DataType::kF32;
}

void check_types(const Request& request, const Problem& problem) {
  const DataType a = problem.a.type();
  const DataType b = problem.b.type();
  const DataType d = problem.d.type();
  const DataType compute = problem.compute_type;
  require(a != DataType::kI32, "a_type i32_r is not supported");
  require(a == b || (kernels::is_float8(a) && kernels::is_float8(b)),
          "a_type {} with b_type {} is not supported: only 8-bit floats can be mixed", name_of(a), name_of(b));
  require(problem.c.type() == d, "c_type {} differs from d_type {}", name_of(problem.c.type()), name_of(d));
  require(compute_type_for(d) == compute_type_for(a), "d_type {} is not supported for a_type {}", name_of(d),
          name_of(a));
  require(compute == compute_type_for(a), "compute_type {} is not supported for a_type {}, which needs {}",
          name_of(compute), name_of(a), name_of(compute_type_for(a)));
  const DataType scale = request.scale_type.value_or(compute);
  require(scale == compute || scale == DataType::kF32, "scale_type {} is not supported with compute_type {}",
          name_of(scale), name_of(compute));
}

/// A scalar as the kernels will see it.
double in_compute_type(std::string_view name, double value, DataType compute) {
  const double rounded =
      kernels::visit_type(compute, [=]<typename T>(T) { return kernels::widen<double>(kernels::narrow<T>(value)); });
  require(compute == DataType::kI32 ? rounded == value : std::isfinite(rounded),
          "{} {} is not a value of compute_type {}", name, value, name_of(compute));
  return rounded;
}

void swizzle_a(Problem& problem) {
  const DataType type = problem.a.type();
  require(problem.a.transpose == Transpose::kTranspose && problem.b.transpose == Transpose::kNone,
          "swizzleA needs transA T and transB N");
  require(kernels::size_of(type) == 2 || type == DataType::kE4M3 || type == DataType::kE4M3Fnuz,
          "swizzleA is not supported for a_type {}, only for f16_r, bf16_r, f8_r and f8_fnuz_r", name_of(type));

  // Swizzled batches are either one matrix or back to back.
  kernels::Contents& contents = problem.a.contents;
  kernels::Layout& layout = contents.layout;
  const std::int64_t padded = contents.swizzle().size(problem.m);
  if (layout.stride != 0 && layout.stride != layout.ld * layout.columns && layout.stride != padded) {
    problem.notes.push_back(
        fmt::format("a swizzled A cannot have stride_a {}: using its padded size, {}", layout.stride, padded));
  }
  contents.order = kernels::Order::kSwizzled;
  layout.ld = layout.rows;
  if (layout.stride != 0) layout.stride = layout.rows * layout.columns;
}

void check_verifiable(const Problem& problem) {
  require(std::max({problem.m, problem.n, problem.k}) <= std::numeric_limits<int>::max(),
          "verify needs m, n and k below 2^31, as CBLAS does");
  const auto is_shared = [](const Matrix& matrix) { return matrix.contents.layout.stride == 0; };
  const bool batches_are_alike = is_shared(problem.a) && is_shared(problem.b) &&
                                 (is_shared(problem.c) || !problem.reads_c()) && is_shared(problem.d);
  const kernels::Layout& d = problem.d.contents.layout;
  require(batches_are_alike || !batches_overlap(d),
          "cannot verify with stride_d {}: batches would overwrite each other's results. {} keeps them apart", d.stride,
          d.ld * d.columns);
}

void choose_iterations(Problem& problem) {
  Settings& settings = problem.settings;
  if (settings.iters != 0) return;
  // That is how hipBLASLt logs the calls of an application.
  settings.iters = Settings().iters;
  if (settings.cold_iters == 0) settings.cold_iters = Settings().cold_iters;
  problem.notes.push_back(
      fmt::format("iters 0 would time nothing: using iters {} and cold_iters {}", settings.iters, settings.cold_iters));
}

}  // namespace

double Problem::flops() const {
  return 2.0 * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k) * batch_count;
}

std::int64_t Problem::rotating_blocks() const {
  if (footprint() == 0) return 1;
  const std::int64_t wanted = kernels::ceil_div(std::int64_t{settings.rotating_mib} << 20, footprint());
  return std::clamp<std::int64_t>(wanted, 1, std::max(settings.iters, settings.cold_iters));
}

Problem resolve(const Request& request) {
  Problem problem{};
  problem.m = request.m;
  problem.n = request.n;
  problem.k = request.k;
  problem.batch_count = request.batch_count;
  problem.a = resolve_matrix(request, request.a, 'A', Role::kA, request.trans_a, request.m, request.k);
  problem.b = resolve_matrix(request, request.b, 'B', Role::kB, request.trans_b, request.k, request.n);
  problem.c = resolve_matrix(request, request.c, 'C', Role::kC, Transpose::kNone, request.m, request.n);
  problem.d = resolve_matrix(request, request.d, 'D', Role::kC, Transpose::kNone, request.m, request.n);
  problem.compute_type = request.compute_type.value_or(compute_type_for(problem.a.type()));
  problem.bias_type = request.bias_type.value_or(problem.d.type());
  problem.aux_type = request.aux_type.value_or(problem.d.type());
  check_types(request, problem);
  problem.alpha = in_compute_type("alpha", request.alpha, problem.compute_type);
  problem.beta = in_compute_type("beta", request.beta, problem.compute_type);
  problem.settings = request.settings;
  require(problem.settings.requested_solutions != 0, "requested_solution 0 would run nothing");

  if (request.swizzle_a) swizzle_a(problem);
  if (problem.settings.verify) check_verifiable(problem);
  choose_iterations(problem);
  return problem;
}

bool batches_overlap(const kernels::Layout& layout) {
  if (layout.span() == 0) return false;
  // Overlap depends only on how far apart two batches are.
  for (std::int64_t apart = 1; apart < layout.batches; ++apart) {
    const std::int64_t columns = apart * layout.stride / layout.ld;
    const std::int64_t rows = apart * layout.stride % layout.ld;
    if (columns >= layout.columns) break;
    if (rows < layout.rows || (layout.ld - rows < layout.rows && columns + 1 < layout.columns)) return true;
  }
  return false;
}

}  // namespace hiptape::bench
