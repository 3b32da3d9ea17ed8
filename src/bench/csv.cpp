#include "src/bench/csv.hpp"

#include <fmt/format.h>

#include "src/bench/names.hpp"

namespace hiptape::bench {
namespace {

class Row {
 public:
  void add(std::string_view column, std::string_view value) {
    const char* separator = header_.empty() ? "" : ",";
    header_.append(separator).append(column);
    values_.append(separator).append(value);
  }
  void add(std::string_view column, std::integral auto value) { add(column, std::to_string(value)); }
  void add(std::string_view column, double value) { add(column, fmt::format("{:g}", value)); }

  std::string format(int solution) const { return fmt::format("[{}]:{}\n    {}\n", solution, header_, values_); }

 private:
  std::string header_;
  std::string values_;
};

double per_microsecond(double amount, double us) { return us > 0 ? amount / us : 0; }

void add_problem(Row& row, const Problem& problem) {
  row.add("transA", name_of(problem.a.transpose));
  row.add("transB", name_of(problem.b.transpose));
  row.add("grouped_gemm", 0);
  row.add("batch_count", problem.batch_count);
  row.add("m", problem.m);
  row.add("n", problem.n);
  row.add("k", problem.k);
  row.add("alpha", problem.alpha);
  row.add("lda", problem.a.shown_ld);
  row.add("stride_a", problem.a.shown_stride);
  row.add("beta", problem.beta);
  row.add("ldb", problem.b.shown_ld);
  row.add("stride_b", problem.b.shown_stride);
  row.add("ldc", problem.c.shown_ld);
  row.add("stride_c", problem.c.shown_stride);
  row.add("ldd", problem.d.shown_ld);
  row.add("stride_d", problem.d.shown_stride);
  row.add("a_type", name_of(problem.a.type()));
  row.add("b_type", name_of(problem.b.type()));
  row.add("c_type", name_of(problem.c.type()));
  row.add("d_type", name_of(problem.d.type()));
  row.add("compute_type", name_of(problem.compute_type));
  for (const char* unsupported : {"scaleA", "scaleB", "scaleC", "scaleD", "amaxD"}) row.add(unsupported, 0);
  row.add("swizzle_a", problem.a.contents.order == kernels::Order::kSwizzled);
  row.add("swizzle_b", 0);
  row.add("activation_type", "none");
  row.add("bias_vector", 0);
  row.add("bias_type", name_of(problem.bias_type));
  row.add("aux_type", name_of(problem.aux_type));
  row.add("rotating_buffer", problem.settings.rotating_mib);
  row.add("flush", 0);
  row.add("use_gpu_timer", problem.settings.use_gpu_timer);
}

void add_accuracy(Row& row, const Problem& problem, const Accuracy& accuracy) {
  row.add("CPU-Gflops", per_microsecond(problem.flops(), accuracy.cpu_us) / 1e3);
  row.add("CPU-us", accuracy.cpu_us);
  row.add("norm_error", accuracy.norm_error);
  if (accuracy.allclose) {
    row.add("atol", accuracy.allclose->atol);
    row.add("rtol", accuracy.allclose->rtol);
  } else {
    row.add("atol", "failed");
    row.add("rtol", "failed");
  }
}

}  // namespace

std::string format_csv(const Problem& problem, const Measurement& measurement) {
  Row row;
  if (problem.settings.log_function_name) row.add("function", "matmul");
  add_problem(row, problem);
  row.add("hipblaslt-Gflops", per_microsecond(problem.flops(), measurement.us) / 1e3);
  // In spite of its name, this column counts GiB.
  row.add("hipblaslt-GB/s", per_microsecond(static_cast<double>(problem.footprint()), measurement.us) * 1e6 / 0x1p30);
  row.add("us", measurement.us);
  if (measurement.accuracy) add_accuracy(row, problem, *measurement.accuracy);
  return row.format(measurement.solution);
}

}  // namespace hiptape::bench
