#include "src/bench/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "src/bench/csv.hpp"
#include "src/bench/device_matrices.hpp"
#include "src/bench/plan.hpp"
#include "src/bench/verifier.hpp"

namespace hiptape::bench {
namespace {

const kernels::Solution& solution_at(int index) { return kernels::solutions()[static_cast<std::size_t>(index)]; }

/// One problem, set up on the device.
class Benchmark {
 public:
  Benchmark(const Gpu& gpu, const Problem& problem) : gpu_(gpu), problem_(problem), matrices_(gpu, problem) {
    if (problem.settings.verify) verifier_.emplace(problem);
  }

  Measurement measure(int index) const {
    const Settings& settings = problem_.settings;
    const kernels::Solution& solution = solution_at(index);
    const void* kernel = solution.kernel(problem_.a.type());
    const unsigned blocks = grid_size(solution, kernel);
    const auto launch = [&](int first, int end) {
      for (int i = first; i < end && blocks > 0; ++i) {
        Addresses addresses = matrices_.for_launch(i);
        if (index == settings.fault_solution) addresses.d = nullptr;
        gpu_.launch(kernel, blocks, kernels::kGemmThreads, gemm_arguments(problem_, addresses));
      }
    };

    std::optional<Accuracy> accuracy;
    if (verifier_) accuracy = verify([&] { launch(0, 1); });
    launch(verifier_ ? 1 : 0, settings.cold_iters);

    const auto timed = [&] { launch(0, settings.iters); };
    const double us = settings.use_gpu_timer ? gpu_.time_with_events(timed) : gpu_.time_with_host_clock(timed);
    if (blocks > 0 && !(us > 0)) throw std::runtime_error(fmt::format("the timer read {} us", us));
    return {index, blocks, us / settings.iters, accuracy};
  }

 private:
  unsigned grid_size(const kernels::Solution& solution, const void* kernel) const {
    const std::int64_t tiles = tile_count(problem_, solution);
    if (tiles == 0 || solution.grid == kernels::Grid::kBlockPerTile) return static_cast<unsigned>(tiles);
    return gpu_.resident_blocks(kernel, kernels::kGemmThreads);
  }

  Accuracy verify(const std::function<void()>& first_launch) const {
    void* d = matrices_.for_launch(0).d;
    Bytes buffer = verifier_->poison();
    gpu_.upload(d, buffer);
    first_launch();
    gpu_.download(buffer, d);
    return verifier_->check(std::move(buffer));
  }

  const Gpu& gpu_;
  const Problem& problem_;
  DeviceMatrices matrices_;
  std::optional<Verifier> verifier_;
};

std::string kernel_info(const Measurement& measurement) {
  return fmt::format(
      "    --Solution index: {}\n    --Solution name:  {}\n    --Grid:           {} blocks of {} threads\n",
      measurement.solution, solution_at(measurement.solution).name, measurement.blocks, kernels::kGemmThreads);
}

}  // namespace

void run_benchmark(const Gpu& gpu, const Problem& problem, Health& health) {
  const Selection selection = select_solutions(problem, kernels::solutions());
  for (const std::string& note : problem.notes) complain("note: " + note);
  if (selection.note) complain("note: " + *selection.note);
  if (problem.settings.rotating_mib > 0) {
    print(fmt::format("Rotating buffer {} MiB: {} blocks of {} bytes\n", problem.settings.rotating_mib,
                      problem.rotating_blocks(), problem.footprint()));
  }
  print(fmt::format("Is supported {} / Total solutions: {}\n", selection.indices.size(), kernels::solutions().size()));

  const Benchmark benchmark(gpu, problem);
  std::optional<Measurement> winner;
  for (const int index : selection.indices) {
    const std::string subject = fmt::format("solution {} ({})", index, solution_at(index).name);
    Measurement measurement{};
    if (!health.attempt(subject, [&] { measurement = benchmark.measure(index); })) {
      print(fmt::format("INVALID: {}\n", subject));
      if (health.device_lost()) return;
      continue;
    }
    print(format_csv(problem, measurement) + (problem.settings.print_kernel_info ? kernel_info(measurement) : ""));
    if (!winner || measurement.us < winner->us) winner = measurement;
  }
  if (winner && selection.indices.size() > 1) print("Winner: \n" + format_csv(problem, *winner) + kernel_info(*winner));
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to stdout");
  }
}

}  // namespace hiptape::bench
