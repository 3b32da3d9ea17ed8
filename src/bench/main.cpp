// hiptape-bench: a GEMM benchmark client. It is an ordinary HIP program, and knows nothing of hiptape.
#include <fmt/format.h>

#include "src/bench/benchmark.hpp"
#include "src/bench/command_line.hpp"
#include "src/bench/gpu.hpp"
#include "src/bench/health.hpp"

namespace hiptape::bench {
namespace {

constexpr int kFailureStatus = 1;
constexpr int kUsageStatus = 2;

void run_problems(const Invocation& invocation, Health& health) {
  const Gpu gpu(invocation.device, invocation.cu_mask, health);
  print(gpu.description() + "\n");
  for (const Problem& problem : invocation.problems) {
    const std::string subject = fmt::format("problem {} x {} x {}", problem.m, problem.n, problem.k);
    if (!health.attempt(subject, [&] { run_benchmark(gpu, problem, health); }))
      print(fmt::format("INVALID: {}\n", subject));
    if (health.device_lost()) return;
  }
}

int run(std::vector<std::string> arguments) {
  try {
    const Invocation invocation = parse_command_line(std::move(arguments));
    Health health;
    if (invocation.reply.empty()) {
      run_problems(invocation, health);
    } else {
      print(invocation.reply);
    }
    return health.failed() ? kFailureStatus : 0;
  } catch (const UsageError& error) {
    complain(error.what());
    return kUsageStatus;
  } catch (const std::exception& error) {
    complain(error.what());
    return kFailureStatus;
  }
}

}  // namespace
}  // namespace hiptape::bench

int main(int argc, char** argv) { return hiptape::bench::run({argv + 1, argv + argc}); }
