#include "sum.hpp"

#include <hiptape/testing/gtest.hpp>
#include <numeric>

using namespace hiptape::mock;
using testing::ElementsAre;
using testing::IsEmpty;

using Sum = GpuTest;

TEST_F(Sum, ReturnsWhatTheKernelLeaves) {
  gpu.stand_in("add_up", [](const Launch&, const float* values, std::size_t count, float* total) {
    *total = std::accumulate(values, values + count, *total);
  });
  EXPECT_EQ(sum({1, 2, 3.5}), 6.5);
}

TEST_F(Sum, LaunchesOneBlockForEachComputeUnit) {
  gpu.reset({"mi210", {"multiProcessorCount=20"}});
  sum(std::vector<float>(100'000));
  EXPECT_THAT(gpu.launches(), ElementsAre(LaunchOf("add_up", Grid(20), Block(256), Argument<std::size_t>(1, 100'000))));
}

TEST_F(Sum, LeaksNothingWhenMemoryRunsOut) {
  const Fault fault("hipMalloc:error=hipErrorOutOfMemory:when=2");
  EXPECT_THROW(sum({1}), std::runtime_error);
  EXPECT_THAT(gpu.leaks(), IsEmpty());
}
