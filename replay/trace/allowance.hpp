#pragma once

#include <atomic>
#include <memory>

#include "device/support/file.hpp"
#include "device/support/format.hpp"
#include "device/support/quantity.hpp"

namespace hiptape {

// How many bytes a file may come to, so that a small one cannot cost much. Safe to share among threads.
class Allowance {
 public:
  Allowance(const File& file, std::string_view subject, std::uint64_t base, std::uint64_t per_stored_byte)
      : file_(file), subject_(subject), limit_(base + per_stored_byte * file.size()) {}

  // Throws Failure, and spends nothing, if that would pass the limit.
  void spend(std::uint64_t bytes) {
    if (spent_.fetch_add(bytes) + bytes <= limit_) return;
    refund(bytes);
    throw Failure("{} is too large: its {} would pass the limit of {} for a file of its size", file_.path(), subject_,
                  size_text(limit_));
  }
  void refund(std::uint64_t bytes) { spent_ -= bytes; }

 private:
  const File& file_;
  std::string_view subject_;
  std::uint64_t limit_;
  std::atomic<std::uint64_t> spent_ = 0;
};

// A part of an allowance that is given back in the end.
class Loan {
 public:
  void raise_to(Allowance& allowance, std::uint64_t bytes) {
    const std::uint64_t before = allowance_ ? allowance_.get_deleter().bytes : 0;
    if (bytes <= before) return;
    allowance.spend(bytes - before);
    if (!allowance_) allowance_.reset(&allowance);
    allowance_.get_deleter().bytes = bytes;
  }

 private:
  struct Repay {
    std::uint64_t bytes;
    void operator()(Allowance* allowance) const { allowance->refund(bytes); }
  };
  std::unique_ptr<Allowance, Repay> allowance_;
};

}  // namespace hiptape
