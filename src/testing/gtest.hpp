// A GoogleTest fixture and gMock matchers for the mock GPU. docs/testing.md shows them in use.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "mock_gpu.hpp"

namespace hiptape::mock {

// Gives each test a fresh device. A derived fixture may pass options, and its members may hold HIP's objects.
class GpuTest : public ::testing::Test {
 protected:
  explicit GpuTest(const Options& options = {})
      : gpu([](const std::string& problem) { ADD_FAILURE() << "hiptape: " << problem; }, options) {}

  Gpu gpu;
};

// ---- Matchers of a Launch ----

MATCHER_P(Kernel, pattern, "") { return arg.is_of(pattern); }

inline ::testing::Matcher<const Launch&> Grid(unsigned x, unsigned y = 1, unsigned z = 1) {
  return ::testing::Field("grid", &Launch::grid, Shape{x, y, z});
}

inline ::testing::Matcher<const Launch&> Block(unsigned x, unsigned y = 1, unsigned z = 1) {
  return ::testing::Field("block", &Launch::block, Shape{x, y, z});
}

inline ::testing::Matcher<const Launch&> SharedBytes(const ::testing::Matcher<std::uint64_t>& bytes) {
  return ::testing::Field("shared_bytes", &Launch::shared_bytes, bytes);
}

inline ::testing::Matcher<const Launch&> OnStream(const void* stream) {
  return ::testing::Field("stream", &Launch::stream, stream);
}

// Argument<float>(1, Gt(0)): the argument at that index, from 0, has the size of T and matches as one.
template <class T>
::testing::Matcher<const Launch&> Argument(std::size_t index, const ::testing::Matcher<T>& matcher) {
  const std::string name = "argument " + std::to_string(index);
  const auto size = [index](const Launch& launch) {
    return index < launch.arguments.size() ? launch.arguments[index].size() : 0;
  };
  const auto value = [index](const Launch& launch) { return launch.argument<T>(index); };
  return ::testing::AllOf(::testing::ResultOf(name + "'s size", size, sizeof(T)),
                          ::testing::ResultOf(name, value, matcher));
}

// LaunchOf("saxpy", Grid(4), Block(256)).
template <class... Matchers>
::testing::Matcher<const Launch&> LaunchOf(const std::string& pattern, const Matchers&... matchers) {
  return ::testing::AllOf(Kernel(pattern), matchers...);
}

// ---- Matchers of a Resource ----

inline ::testing::Matcher<const Resource&> Leak(const std::string& kind) {
  return ::testing::Field("kind", &Resource::kind, kind);
}

inline ::testing::Matcher<const Resource&> Leak(const std::string& kind,
                                                const ::testing::Matcher<std::uint64_t>& size) {
  return ::testing::AllOf(Leak(kind), ::testing::Field("size", &Resource::size, size));
}

}  // namespace hiptape::mock
