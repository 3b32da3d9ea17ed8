// Sharing between processes. tests/e2e/surface_test.cpp has a child that is not a copy of its parent.
#include <sys/socket.h>
#include <sys/wait.h>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

constexpr MemoryLocation kFirstDevice{MemoryLocation::kDevice, 0};
constexpr std::uint32_t kLazyPeerAccess = 1;

// One end of a conversation between two processes.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { close(socket_); }

  template <class T = char>
  void send(const T& message = {}) const {
    EXPECT_EQ(::send(socket_, &message, sizeof message, MSG_NOSIGNAL), sizeof message);
  }

  template <class T = char>
  T receive() const {
    T message{};
    EXPECT_EQ(recv(socket_, &message, sizeof message, MSG_WAITALL), sizeof message);
    return message;
  }

 private:
  int socket_;
};

class Sharing : public HipTest {
 protected:
  using Part = std::function<void(const Channel&)>;

  static void in_two_processes(const Part& parent, const Part& child) {
    int ends[2];
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    ASSERT_EQ(std::fflush(stdout), 0);
    const pid_t pid = fork();
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0) {
      child(Channel(ends[1]));
      _exit(std::fflush(stdout) != 0 || HasFailure() ? 1 : 0);
    }
    parent(Channel(ends[0]));
    int status = -1;
    waitpid(pid, &status, 0);
    EXPECT_EQ(status, 0);
  }
};

TEST_F(Sharing, BothProcessesSeeOneBlock) {
  in_two_processes(
      [](const Channel& child) {
        const Address block = device_memory(32 * kGiB);
        upload(block + 8, Ints{1, 2});
        child.send(made(hipIpcGetMemHandle, block + 8));
        child.receive();
        EXPECT_EQ(download(block + 8, 2), (Ints{1, 3}));
        EXPECT_EQ(hipMemset(block, 0, 32 * kGiB), Success);
        upload(block, Ints{4});
        child.send();
        child.receive();
        EXPECT_EQ(hipIpcCloseMemHandle(block), InvalidValue);
        EXPECT_EQ(hipFree(block), Success);
        child.send();
      },
      [](const Channel& parent) {
        const auto handle = parent.receive<IpcMemoryHandle>();
        const auto free_before = made<std::uint64_t>(hipMemGetInfo, nullptr);
        Address block = made(hipIpcOpenMemHandle, handle, kLazyPeerAccess);
        EXPECT_EQ(made<std::uint64_t>(hipMemGetInfo, nullptr), free_before);
        EXPECT_EQ(download(block, 4), (Ints{0, 0, 1, 2}));
        upload(block + 12, Ints{3});
        parent.send();
        parent.receive();
        EXPECT_EQ(made(hipIpcOpenMemHandle, handle, kLazyPeerAccess), block);
        EXPECT_EQ(hipIpcCloseMemHandle(block), Success);
        EXPECT_EQ(download(block, 4), (Ints{4, 0, 0, 0}));
        EXPECT_EQ(hipIpcCloseMemHandle(block), Success);
        EXPECT_EQ(hipMemset(block, 0, 4), InvalidValue);
        parent.send();
        parent.receive();
        EXPECT_EQ(hipIpcOpenMemHandle(&block, handle, kLazyPeerAccess), InvalidDevicePointer);
      });
}

TEST_F(Sharing, AnEventOrdersTheWorkOfBoth) {
  in_two_processes(
      [](const Channel& child) {
        const Handle stream = new_stream();
        const Handle event = new_event(6);
        const Address block = device_memory(8);
        // The set is enqueued before the block is shared, and held up until the child has seen that.
        EXPECT_EQ(hipStreamWaitValue32(stream, block + 4, 1, 1, UINT32_MAX), Success);
        EXPECT_EQ(hipMemsetD32Async(block, 5, 1, stream), Success);
        EXPECT_EQ(hipEventRecord(event, stream), Success);
        child.send(made(hipIpcGetMemHandle, block));
        child.send(made(hipIpcGetEventHandle, event));
        child.receive();
        EXPECT_EQ(hipEventSynchronize(event), Success);
        EXPECT_EQ(download(block, 2), (Ints{5, 5}));
      },
      [](const Channel& parent) {
        const Address block = made(hipIpcOpenMemHandle, parent.receive<IpcMemoryHandle>(), kLazyPeerAccess);
        const Handle event = made(hipIpcOpenEventHandle, parent.receive<IpcEventHandle>());
        const Handle stream = new_stream(1);
        EXPECT_EQ(hipEventQuery(event), NotReady);
        EXPECT_EQ(hipStreamWaitEvent(stream, event, 0), Success);
        EXPECT_EQ(hipMemcpyAsync(block + 4, block, 4, device_to_device, stream), Success);
        EXPECT_EQ(hipEventRecord(event, stream), Success);
        upload(block + 4, Ints{1});
        parent.send();
        EXPECT_EQ(hipStreamSynchronize(stream), Success);
      });
}

TEST_F(Sharing, HandlesAreChecked) {
  Address pointer = 0;
  Handle event{};
  IpcMemoryHandle memory{};
  IpcEventHandle signal{};
  EXPECT_EQ(hipIpcGetMemHandle(&memory, address_of(&pointer)), InvalidValue);
  EXPECT_EQ(hipIpcOpenMemHandle(&pointer, memory, kLazyPeerAccess), InvalidValue);
  memory = made(hipIpcGetMemHandle, device_memory(8));
  EXPECT_EQ(hipIpcOpenMemHandle(&pointer, memory, 0), InvalidValue);
  EXPECT_EQ(hipIpcOpenMemHandle(&pointer, memory, kLazyPeerAccess), InvalidContext);
  EXPECT_EQ(hipIpcGetEventHandle(&signal, new_event(2)), InvalidConfiguration);
  EXPECT_EQ(hipIpcOpenEventHandle(&event, signal), InvalidValue);
  const Handle unrecorded = new_event(6);
  EXPECT_EQ(hipIpcOpenEventHandle(&event, made(hipIpcGetEventHandle, unrecorded)), InvalidContext);
  EXPECT_EQ(hipEventSynchronize(unrecorded), Success);
  EXPECT_EQ(hipEventDestroy(unrecorded), Success);
}

TEST_F(Sharing, VirtualMemoryGoesByDescriptor) {
  const auto map = [](Handle memory) {
    const AccessDescription read_write{kFirstDevice, Access::read_write};
    const Address view = made(hipMemAddressReserve, kMiB, 0U, 0U, 0U);
    EXPECT_EQ(hipMemMap(view, kMiB, 0, memory, 0), Success);
    EXPECT_EQ(hipMemSetAccess(view, kMiB, &read_write, 1), Success);
    return view;
  };
  AllocationProperties properties{kPinnedAllocation, 0, kFirstDevice, 0, 0};
  int descriptor = 0;
  Handle memory = made(hipMemCreate, kMiB, &properties, 0U);
  EXPECT_EQ(hipMemExportToShareableHandle(&descriptor, memory, kFileDescriptorHandle, 0), InvalidValue);
  EXPECT_EQ(hipMemImportFromShareableHandle(&memory, &descriptor, kFileDescriptorHandle), InvalidValue);
  properties.requestedHandleType = 2;
  EXPECT_EQ(hipMemCreate(&memory, kMiB, &properties, 0), NotSupported);
  properties.requestedHandleType = kFileDescriptorHandle;
  memory = made(hipMemCreate, kMiB, &properties, 0U);
  const Address own = map(memory);
  upload(own, Ints{1, 2});
  descriptor = made(hipMemExportToShareableHandle, memory, kFileDescriptorHandle, 0U);
  in_two_processes([](const Channel&) {},
                   [&](const Channel&) {
                     const Address view = map(made(hipMemImportFromShareableHandle, &descriptor, 1));
                     EXPECT_EQ(download(view, 2), (Ints{1, 2}));
                     upload(view, Ints{3});
                   });
  EXPECT_EQ(download(own, 2), (Ints{3, 2}));

  // The descriptor alone keeps the memory.
  EXPECT_EQ(hipMemUnmap(own, kMiB), Success);
  EXPECT_EQ(hipMemRelease(memory), Success);
  EXPECT_EQ(download(map(made(hipMemImportFromShareableHandle, &descriptor, 1)), 2), (Ints{3, 2}));
  EXPECT_EQ(close(descriptor), 0);
}

TEST_F(Sharing, APoolGoesByDescriptorAndItsBlocksByName) {
  const PoolProperties properties{kPinnedAllocation, kFileDescriptorHandle, {MemoryLocation::kDevice, 1}, 0, 0, {}};
  Handle pool = made(hipMemPoolCreate, &properties);
  int descriptor = 0;
  EXPECT_EQ(hipMemPoolExportToShareableHandle(&descriptor, made(hipDeviceGetMemPool, 0), 1, 0), InvalidValue);
  descriptor = made(hipMemPoolExportToShareableHandle, pool, kFileDescriptorHandle, 0U);
  void* const shareable = pointer_to(to_word(descriptor));
  in_two_processes(
      [&](const Channel& child) {
        const Address block = made(hipMallocFromPoolAsync, 8U, pool, kNoStream);
        upload(block, Ints{1, 2});
        child.send(made(hipMemPoolExportPointer, block));
        child.receive();
        EXPECT_EQ(download(block, 2), (Ints{3, 2}));
      },
      [&](const Channel& parent) {
        const Handle imported = made(hipMemPoolImportFromShareableHandle, shareable, kFileDescriptorHandle, 0U);
        EXPECT_EQ(made(hipMemPoolGetAccess, imported, &properties.location), Access::read_write);
        const auto exported = parent.receive<PoolPointerExport>();
        const Address block = made(hipMemPoolImportPointer, imported, &exported);
        EXPECT_EQ(download(block, 2), (Ints{1, 2}));
        upload(block, Ints{3});
        EXPECT_EQ(hipFreeAsync(block, kNoStream), Success);
        parent.send();
      });
  EXPECT_EQ(close(descriptor), 0);
  EXPECT_EQ(hipMemPoolImportFromShareableHandle(&pool, shareable, kFileDescriptorHandle, 0), OutOfMemory);
  PoolPointerExport exported{};
  EXPECT_EQ(hipMemPoolExportPointer(&exported, address_of(&pool)), OutOfMemory);
}

}  // namespace
}  // namespace hiptape::test
