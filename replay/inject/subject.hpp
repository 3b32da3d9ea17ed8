#pragma once

#include <optional>

#include "device/runtime/runtime.hpp"

namespace hiptape {

// Answers what a rule's selectors ask of one API's calls. It learns from the table's parameters where to look.
class Subject {
 public:
  Subject() = default;
  explicit Subject(const Api& api);

  // How many bytes the call allocates, copies or sets.
  std::optional<std::uint64_t> size(const Call& call) const {
    if (factors_.empty()) return std::nullopt;
    std::uint64_t product = element_size_;
    for (const auto& [param, field] : factors_) {
      const Word word = call.args[param];
      const Word factor = field == nullptr || word == 0 ? word : field->read(pointer_to(word));
      if (__builtin_mul_overflow(product, factor, &product)) product = UINT64_MAX;
    }
    return product;
  }

  // The call concerns the device of this stream, if it names one that the program has made;
  Handle stream(const Call& call) const {
    return stream_ >= 0 && Handle{call.args[stream_]} > Handle::per_thread_stream ? Handle{call.args[stream_]}
                                                                                  : Handle::null;
  }
  // else this one: the device that it names, or the thread's.
  int device(const Call& call) const { return device_ >= 0 ? from_word<int>(call.args[device_]) : call.thread->device; }

  bool has_size() const { return !factors_.empty(); }
  bool has_kernel() const { return kernel_ >= 0; }
  bool may_name_device() const { return device_ >= 0 || stream_ >= 0; }

  // The kernel that the call launches or asks about; null if there is none. This may take the Runtime's lock.
  const Function* function(const Call& call, Runtime& runtime) const {
    return kernel_ < 0 ? nullptr : runtime.find_function(*call.thread, kernel_kind_, call.args[kernel_]);
  }

 private:
  struct Factor {
    std::size_t param;
    const Field* field;  // Null if the parameter itself is the factor.
  };

  std::vector<Factor> factors_;
  std::uint64_t element_size_ = 1;
  int device_ = -1, stream_ = -1, kernel_ = -1;  // Parameters.
  Kind kernel_kind_ = Kind::kernel;
};

}  // namespace hiptape
