#pragma once

#include "src/bench/gpu.hpp"
#include "src/bench/health.hpp"
#include "src/bench/problem.hpp"

namespace hiptape::bench {

/// Times each of a problem's solutions, and prints their rows and the winner. A solution that fails is marked invalid,
/// and the next one runs unless the device is lost. Throws if the problem cannot be set up.
void run_benchmark(const Gpu& gpu, const Problem& problem, Health& health);

/// Writes to stdout at once, so that it survives a runtime that aborts on a fault. Throws if that fails.
void print(std::string_view text);

}  // namespace hiptape::bench
