// What the host computes for itself.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/fill.hpp"
#include "src/bench/problem.hpp"

namespace hiptape::bench {

using Bytes = std::vector<std::byte>;

/// The bytes that the fill kernel would write.
Bytes fill_on_host(const kernels::Contents& contents);

/// The problem's D, in D's type, with no gaps between columns or batches.
///
/// It is computed by CBLAS in double, and with extra precision for f64. So the order in which this CPU's BLAS adds is
/// lost in the final rounding, and a replay on another machine prints the same errors.
Bytes reference_result(const Problem& problem);

}  // namespace hiptape::bench
