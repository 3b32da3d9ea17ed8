#pragma once

#include <optional>
#include <stdexcept>

#include "src/bench/problem.hpp"
#include "src/bench/reference.hpp"

namespace hiptape::bench {

/// A solution's result is wrong. The message lists the first mismatches.
class WrongResult : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// How close a result is that passed, in hipblaslt-bench's measures.
struct Accuracy {
  struct Allclose {
    double atol;
    double rtol;
  };

  double cpu_us;
  double norm_error;                 ///< The sum over batches of |gpu - cpu| / |cpu|, in the Frobenius norm.
  std::optional<Allclose> allclose;  ///< The first powers of ten, from 1e-6 to 0.1, that bound every element's error.
};

/// Judges the D buffers that one problem's solutions produce.
class Verifier {
 public:
  /// Computes the reference. The problem must outlive this.
  explicit Verifier(const Problem& problem);

  /// What D's buffer must hold before the launch. None of it can pass for the right result.
  const Bytes& poison() const { return poison_; }

  /// Throws WrongResult unless every element is AlmostEqual to the reference, and the gaps between them are untouched.
  Accuracy check(Bytes buffer) const;

 private:
  const Problem& problem_;
  Bytes expected_;  // Packed.
  Bytes poison_;
  double cpu_us_;
};

}  // namespace hiptape::bench
