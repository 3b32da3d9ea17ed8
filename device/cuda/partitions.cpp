#include "device/cuda/partitions.hpp"

#include <bit>
#include <utility>

namespace hiptape::cuda {
namespace {

constexpr unsigned kGreenDefaultStream = 1;
constexpr int kMultiprocessorResource = 1;

}  // namespace

Result Partitions::grant(int ordinal, unsigned all, std::vector<std::uint32_t>& mask, GreenContext& green) {
  unsigned asked = 0;
  for (const std::uint32_t word : mask) asked += static_cast<unsigned>(std::popcount(word));
  if (asked == 0 || asked == all) return Result::success;
  const std::scoped_lock lock(mutex_);
  Partition& partition = partitions_[{ordinal, asked}];
  if (partition.multiprocessors == 0) {
    if (const Result result = make(ordinal, asked, partition); result != Result::success) return result;
  }
  green = partition.context;
  mask.resize(divide_up(all, 32));
  for (unsigned bit = 0; bit < all && asked < partition.multiprocessors; ++bit) {
    const std::uint32_t flag = 1U << bit % 32;
    if ((std::exchange(mask[bit / 32], mask[bit / 32] | flag) & flag) == 0) ++asked;
  }
  return Result::success;
}

Result Partitions::make(int ordinal, unsigned asked, Partition& partition) const {
  Resource whole{};
  Resource part{};
  unsigned parts = 1;
  Result result = driver_.device_resource(ordinal, &whole, kMultiprocessorResource);
  if (result != Result::success) return result;
  if (driver_.split_multiprocessors(&part, &parts, &whole, nullptr, 0, asked) != Result::success || parts == 0) {
    partition.multiprocessors = whole.multiprocessors;  // The next step up is all of them.
    return Result::success;
  }
  ResourceDescriptor descriptor = nullptr;
  result = driver_.describe_resources(&descriptor, &part, 1);
  if (result != Result::success) return result;
  result = driver_.create_green_context(&partition.context, descriptor, ordinal, kGreenDefaultStream);
  if (result == Result::success) partition.multiprocessors = part.multiprocessors;
  return result;
}

}  // namespace hiptape::cuda
