#pragma once

#include "tests/api/hip.hpp"

namespace hiptape::test {

using Handles = std::vector<Handle>;

inline void count_up(void* counter) { ++*static_cast<int*>(counter); }

class GraphTest : public HipTest {
 protected:
  static Handle new_graph() { return made<Handle>(hipGraphCreate, 0U); }
  static Handle instantiate(Handle from, Word flags = 0) {
    return made<Handle>(hipGraphInstantiateWithFlags, from, flags);
  }
  static int type_of(Handle node) {
    int type = -1;
    EXPECT_EQ(hipGraphNodeGetType(node, &type), Success);
    return type;
  }

  template <class Adder, class... Args>
  Handle add(Adder adder, const Handles& after, Args... args) const {
    return made<Handle>(adder, graph, after.data(), after.size(), args...);
  }

  // Why the node is refused.
  template <class Adder, class... Args>
  Error try_add(Adder adder, Args... args) const {
    Handle node{};
    return adder(&node, graph, nullptr, 0, args...);
  }

  static Handles listed(Error (*lister)(Handle, Handle*, std::uint64_t*), Handle owner) {
    std::uint64_t count = 0;
    EXPECT_EQ(lister(owner, nullptr, &count), Success);
    Handles nodes(count);
    EXPECT_EQ(lister(owner, nodes.data(), &count), Success);
    return nodes;
  }

  void launch(Handle executable) const {
    EXPECT_EQ(hipGraphLaunch(executable, stream), Success);
    EXPECT_EQ(hipStreamSynchronize(stream), Success);
  }

  // What `memory` holds after a launch.
  Ints after(Handle executable) const {
    launch(executable);
    return download(memory, 2);
  }

  float milliseconds_of(Handle executable) const {
    const Handle start = new_event();
    const Handle stop = new_event();
    EXPECT_EQ(hipEventRecord(start, stream), Success);
    EXPECT_EQ(hipGraphLaunch(executable, stream), Success);
    EXPECT_EQ(hipEventRecord(stop, stream), Success);
    EXPECT_EQ(hipEventSynchronize(stop), Success);
    return made<float>(hipEventElapsedTime, start, stop);
  }

  MemsetParams fill_with(std::uint32_t value) const { return {memory, 4, 1, 0, value, 2}; }

  void begin(CaptureMode mode = CaptureMode::global) const { EXPECT_EQ(hipStreamBeginCapture(stream, mode), Success); }

  Handle end(Error expected = Success) const {
    Handle captured = kUnknownHandle;
    EXPECT_EQ(hipStreamEndCapture(stream, &captured), expected);
    EXPECT_EQ(captured == Handle::null, expected != Success);
    return captured;
  }

  static CaptureStatus status_of(Handle of) {
    CaptureStatus status{};
    EXPECT_EQ(hipStreamIsCapturing(of, &status), Success);
    return status;
  }

  static void order(Handle later, Handle earlier) {
    const Handle event = new_event();
    EXPECT_EQ(hipEventRecord(event, earlier), Success);
    EXPECT_EQ(hipStreamWaitEvent(later, event, 0), Success);
  }

  const Handle stream = new_stream();
  const Handle graph = new_graph();
  const Address memory = device_memory(8);
  const KernelNodeParams slow{{}, nullptr, slow_kernel(), {}, nullptr, 0};
};

}  // namespace hiptape::test
