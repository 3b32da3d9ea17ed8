#include "device/cuda/contexts.hpp"

#include "device/cuda/describe.hpp"
#include "device/profile/visibility.hpp"
#include "device/support/format.hpp"

namespace hiptape::cuda {

std::vector<Profile> Contexts::start(Runtime& runtime) {
  runtime_ = &runtime;
  int count = 0;
  Result result = driver_.init(0);
  if (result == Result::success) result = driver_.device_count(&count);
  if (count == 0) throw Failure("the cuda back end finds no NVIDIA GPU: {}", driver_.name_of(result));
  std::vector<Profile> all;
  all.reserve(static_cast<std::size_t>(count));
  for (int ordinal = 0; ordinal < count; ++ordinal) all.push_back(describe_device(driver_, ordinal));
  std::vector<Profile> visible;
  for (const int ordinal : visible_cuda_devices(all)) {
    gpus_.emplace_back(ordinal);
    visible.push_back(all[static_cast<std::size_t>(ordinal)]);
  }
  return visible;
}

void Contexts::enter(int device) {
  constinit static thread_local Context current = nullptr;
  VisibleGpu& gpu = gpus_[static_cast<std::size_t>(device)];
  Context context = gpu.context;
  if (context == nullptr) {
    if (const Result result = driver_.retain_context(&context, gpu.ordinal); result != Result::success) {
      throw Failure("cannot use NVIDIA GPU {}: {}", gpu.ordinal, driver_.name_of(result));
    }
    gpu.context = context;  // Threads that race here get the same one.
  }
  if (std::exchange(current, context) != context) driver_.set_context(context);
}

Error Contexts::outcome(Result result) const {
  if (result == Result::success) return Error::Success;
  return is_fault(result) ? runtime_->fault(to_hip(result)) : to_hip(result);
}

}  // namespace hiptape::cuda
