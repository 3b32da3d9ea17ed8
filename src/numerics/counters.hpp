// The single-threaded loops behind count_mismatches, one for each instruction set. Not installed.
#pragma once

#include <cstddef>
#include <tuple>

#include "src/numerics/almost_equal.hpp"

namespace hiptape::numerics {

enum class InstructionSet { kPortable, kAvx2, kAvx512 };

/// The widest set that this CPU has. It has the narrower ones too.
InstructionSet best_instruction_set();

template <typename T>
using Counter = std::size_t (*)(const T* a, const T* b, std::size_t size, Tolerance tolerance);

template <typename... Types>
using CountersOf = std::tuple<Counter<Types>...>;

using Counters = CountersOf<double, float, Half, BFloat16, Float8E4M3, Float8E5M2, Float8E4M3Fnuz, Float8E5M2Fnuz,
                            std::int8_t, std::int32_t, std::uint32_t>;

const Counters& counters(InstructionSet set);

template <Element T>
std::size_t count_one_by_one(const T* a, const T* b, std::size_t size, Tolerance tolerance) {
  std::size_t mismatches = 0;
  for (std::size_t i = 0; i < size; ++i) mismatches += !almost_equal(a[i], b[i], tolerance);
  return mismatches;
}

}  // namespace hiptape::numerics
