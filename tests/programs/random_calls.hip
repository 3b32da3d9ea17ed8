// A random sequence of HIP calls that is free of races, and all that it saw.
//   random_calls SEED [MUTATION | pooled]
// Threads take turns with a few workspaces, and pass them on with work still pending. MUTATION seeds one change to
// the sequence. With `pooled`, all pinned buffers are parts of one block. The status is 77 if anything was written
// outside a buffer.
#include <hip/hip_runtime.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <deque>
#include <random>
#include <thread>
#include <vector>

__global__ void mix(unsigned char* to, const unsigned char* /*from*/, unsigned salt) {
  for (int i = 0; i < 8; ++i) to[i] = static_cast<unsigned char>(salt);
}

namespace {

using Word = std::uint64_t;

constexpr int kRounds = 3;
constexpr int kStepsPerRound = 40;
constexpr std::size_t kGuard = 64;
constexpr unsigned char kGuardByte = 0xa5;
constexpr std::size_t kLargestSize = 600'000;
constexpr std::size_t kSizes[] = {16, 100, 4096, 70'000, kLargestSize};
constexpr std::size_t kBuffers = 6;
constexpr std::size_t kMostWorkspaces = 4;

enum class Memory { device, pageable, pinned, registered, managed, count };

struct Buffer {
  Memory memory = Memory::device;
  unsigned char* data = nullptr;
  std::size_t size = 0;
  std::vector<unsigned char> storage;  // With guards, if the memory is the program's.
  int stream = -1;                     // That which may still be using it.
  bool seen_by_kernel = false;
};

struct Callback {
  unsigned char* data;
  std::size_t size;
  bool writes;
  Word digest;
};

// What the workspaces of one seed have in common.
struct Style {
  bool default_stream, callbacks;
  unsigned char* pool;  // Room for each of the workspace's buffers, if they are pooled.
};

struct Sight {
  int step;
  const char* what;
  Word value;
};

struct DeviceLost {};

Word fold(Word digest, Word value) { return (digest ^ value) * 0x1'0000'0001'b3 + (digest >> 29); }

Word digest_of(const unsigned char* data, std::size_t size) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(data), size});
}

void run_callback(void* pointer) {
  Callback& callback = *static_cast<Callback*>(pointer);
  callback.digest = digest_of(callback.data, callback.size);
  if (callback.writes) std::memset(callback.data, static_cast<int>(callback.digest), callback.size / 2);
}

class Workspace {
 public:
  Workspace(Word seed, Style style) : random_(seed), style_(style) {}

  void mutate_from(int step) { mutation_step_ = step; }

  void run(int round) try {
    if (is_lost_) return;
    if (round == 0) open();
    for (int i = 0; i < kStepsPerRound; ++i, ++step_) step();
    if (round == kRounds - 1) close();
  } catch (const DeviceLost&) {
    is_lost_ = true;
  }

  void print() const {
    for (const Sight& sight : sights_) std::printf("step %d: %s %lx\n", sight.step, sight.what, sight.value);
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  void see(const char* what, Word value) { sights_.push_back({step_, what, value}); }

  // True once, at the first chance from the chosen step on.
  bool mutates(const char* what) {
    if (step_ < mutation_step_) return false;
    mutation_step_ = INT_MAX;
    std::fprintf(stderr, "mutation: %s\n", what);
    return true;
  }

  // Tries again while the call is not ready, and a few times if it fails.
  template <class Call>
  void call(Call hip_call) {
    for (Word failures = 0, polls = 0; failures < 16; ++polls) {
      const hipError_t error = hip_call();
      check_guards();
      if (error == hipErrorNotReady) continue;
      if (polls > failures) see("polls", polls);
      if (error == hipSuccess) return;
      see("error", error);
      ++failures;
    }
    throw DeviceLost();
  }

  // For a call that can do no harm by being left out or made twice.
  template <class Call>
  void call_or_not(Call hip_call) {
    const std::size_t chance = below(4);
    if (chance == 0 && mutates("a call is left out")) return;
    if (chance == 1 && mutates("a call is repeated")) call(hip_call);
    call(hip_call);
  }

  void check_guards() const {
    for (const Buffer& buffer : buffers_) {
      for (std::size_t i = 0; i < kGuard && !buffer.storage.empty(); ++i) {
        if (buffer.storage[i] != kGuardByte || buffer.storage[kGuard + buffer.size + i] != kGuardByte) _exit(77);
      }
    }
  }

  void open() {
    for (hipStream_t& stream : streams_) {
      const unsigned flags = below(2) == 0 ? hipStreamDefault : hipStreamNonBlocking;
      if (!style_.default_stream || &stream != &streams_[0])
        call([&] { return hipStreamCreateWithFlags(&stream, flags); });
    }
    for (hipEvent_t& event : events_) call([&] { return hipEventCreate(&event); });
    for (Buffer& buffer : buffers_) allocate(buffer);
  }

  void close() {
    if (mutates("a call is added at the end")) call([] { return hipDeviceSynchronize(); });
    for (Buffer& buffer : buffers_) release(buffer);
    for (hipStream_t stream : streams_) {
      call([&] { return stream == nullptr ? hipStreamSynchronize(stream) : hipStreamDestroy(stream); });
    }
    for (const Callback& callback : callbacks_) see("callback", callback.digest);
  }

  void allocate(Buffer& buffer) {
    buffer = {static_cast<Memory>(below(static_cast<std::size_t>(Memory::count))),
              nullptr,
              kSizes[below(std::size(kSizes))],
              {}};
    const std::size_t size = buffer.size;
    if (buffer.memory == Memory::device) {
      const std::size_t extra = mutates("an allocation's size") ? 1 : 0;
      return call([&] { return hipMalloc(&buffer.data, size + extra); });
    }
    if (buffer.memory == Memory::pinned && style_.pool != nullptr) {
      buffer.data = style_.pool + static_cast<std::size_t>(&buffer - buffers_.data()) * kLargestSize;
    } else if (buffer.memory == Memory::pinned) {
      call([&] { return hipHostMalloc(&buffer.data, size); });
    } else if (buffer.memory == Memory::managed) {
      call([&] { return hipMallocManaged(&buffer.data, size); });
    } else {
      buffer.storage.assign(size + 2 * kGuard, kGuardByte);
      buffer.data = &buffer.storage[kGuard];
    }
    if (buffer.memory == Memory::registered) call([&] { return hipHostRegister(buffer.data, size, 0); });
    write(buffer);
  }

  void release(Buffer& buffer) {
    if (buffer.memory == Memory::registered) {
      call([&] { return hipHostUnregister(buffer.data); });
      buffer.stream = -1;
    }
    read(buffer);
    if (buffer.memory == Memory::pinned && style_.pool == nullptr) call([&] { return hipHostFree(buffer.data); });
    if (buffer.memory == Memory::device || buffer.memory == Memory::managed) call([&] { return hipFree(buffer.data); });
  }

  hipStream_t stream_of(const Buffer& buffer) const { return streams_[static_cast<std::size_t>(buffer.stream)]; }

  hipEvent_t record(hipStream_t stream) {
    hipEvent_t event = events_[below(events_.size())];
    call([&] { return hipEventRecord(event, stream); });
    return event;
  }

  // Waits in one of the ways that there are.
  void await(Buffer& buffer) {
    if (buffer.stream < 0) return;
    hipStream_t stream = stream_of(buffer);
    const std::size_t way = below(5);
    hipEvent_t event = way < 2 ? record(stream) : nullptr;
    if (way == 0) call([&] { return hipEventSynchronize(event); });
    if (way == 1) call([&] { return hipEventQuery(event); });
    if (way == 2) call([&] { return hipStreamSynchronize(stream); });
    if (way == 3) call([&] { return hipStreamQuery(stream); });
    if (way == 4) call([] { return hipDeviceSynchronize(); });
    if (way == 4) has_callbacks_ = false;
    const int finished = buffer.stream;
    for (Buffer& other : buffers_) {
      if (other.stream == finished) other.stream = -1;
    }
  }

  void read(Buffer& buffer) {
    if (buffer.memory == Memory::device) return;
    await(buffer);
    if (buffer.memory != Memory::pageable && buffer.memory != Memory::registered)
      see("address", reinterpret_cast<Word>(buffer.data));
    see("bytes", digest_of(buffer.data, buffer.size));
  }

  void write(Buffer& buffer) {
    if (buffer.memory == Memory::device) return;
    await(buffer);
    // Another thread's patch cannot be placed between two writes that no call parts.
    if (style_.pool != nullptr) call([&] { return hipSetDevice(0); });
    Word value = random_();
    for (std::size_t i = 0; i < buffer.size; i += i < 512 ? 1 : 97) {
      buffer.data[i] = static_cast<unsigned char>(value = fold(value, i));
    }
  }

  // Orders the stream's next work after the buffer's last.
  void hand_to(int stream, Buffer& buffer) {
    if (buffer.memory == Memory::pageable) return;
    if (buffer.stream >= 0 && buffer.stream != stream) {
      hipEvent_t event = record(stream_of(buffer));
      call([&] { return hipStreamWaitEvent(streams_[static_cast<std::size_t>(stream)], event, 0); });
    }
    buffer.stream = stream;
  }

  void copy(int index, Buffer& to, Buffer& from) {
    // Replay cannot compare an upload whose source earlier work may still be writing.
    const bool may_follow_callback = style_.callbacks && (style_.default_stream || has_callbacks_);
    const bool is_compared =
        from.memory != Memory::device && from.stream < 0 && !from.seen_by_kernel && !may_follow_callback;
    hand_to(index, to);
    hand_to(index, from);
    hipStream_t stream = streams_[static_cast<std::size_t>(index)];
    const std::size_t room = std::min(to.size, from.size);
    const std::size_t offset = below(room / 2);
    std::size_t size = 2 + below(room - offset - 1);
    const std::size_t byte = offset + below(size);
    const std::size_t way = below(4);
    if (way == 0) {
      const std::size_t width = 1 + below(std::min<std::size_t>(room / 4, 3000));
      const std::size_t rows = 1 + below(room / (2 * width));
      return call_or_not([&] {
        return hipMemcpy2DAsync(to.data, 2 * width, from.data, width + 1, width, rows, hipMemcpyDefault, stream);
      });
    }
    if (is_compared && mutates("an uploaded byte")) from.data[byte] ^= 1;
    if (mutates("a copy's size")) --size;
    call([&] {
      return way == 1 ? hipMemcpyWithStream(to.data + offset, from.data + offset, size, hipMemcpyDefault, stream)
                      : hipMemcpyAsync(to.data + offset, from.data + offset, size, hipMemcpyDefault, stream);
    });
  }

  void fill(int index, Buffer& to) {
    hand_to(index, to);
    const std::size_t size = 1 + below(to.size);
    int value = static_cast<int>(below(255));
    if (below(2) == 0 && mutates("a set's value")) ++value;
    call_or_not([&] { return hipMemsetAsync(to.data, value, size, stream_of(to)); });
  }

  void launch(int index, Buffer& to, Buffer& from) {
    for (Buffer* buffer : {&to, &from}) {
      hand_to(index, *buffer);
      buffer->seen_by_kernel = true;
    }
    auto blocks = static_cast<unsigned>(1 + below(100));
    auto salt = static_cast<unsigned>(random_());
    unsigned char* target = to.data;
    const std::size_t change = below(4);
    if (change == 0 && mutates("a launch's shape")) ++blocks;
    if (change == 1 && mutates("a kernel's argument")) ++salt;
    if (change == 2 && mutates("a kernel's pointer")) ++target;
    void* arguments[] = {&target, &from.data, &salt};
    call_or_not([&] { return hipLaunchKernel(reinterpret_cast<void*>(mix), blocks, 1, arguments, 0, stream_of(to)); });
  }

  void add_callback(int index, Buffer& buffer) {
    hand_to(index, buffer);
    has_callbacks_ = true;
    Callback& callback = callbacks_.emplace_back(Callback{buffer.data, buffer.size, below(2) == 0, 0});
    const auto trampoline = [](hipStream_t, hipError_t status, void* pointer) {
      if (status == hipSuccess) run_callback(pointer);
    };
    call_or_not([&] { return hipStreamAddCallback(stream_of(buffer), trampoline, &callback, 0); });
  }

  void measure(hipStream_t stream) {
    for (hipEvent_t event : events_) call([&] { return hipEventRecord(event, stream); });
    float milliseconds = 0;
    call([&] { return hipEventElapsedTime(&milliseconds, events_.front(), events_.back()); });
    std::size_t free = 0;
    std::size_t total = 0;
    call([&] { return hipMemGetInfo(&free, &total); });
    see("elapsed", std::hash<float>()(milliseconds));
    see("free", free);
    see("clock", static_cast<Word>(std::chrono::steady_clock::now().time_since_epoch().count()));
    see("refusal", hipMalloc(nullptr, 1));
    see("last error", hipGetLastError());
  }

  void step() {
    const auto stream = static_cast<int>(below(streams_.size()));
    const std::size_t first = below(buffers_.size());
    Buffer& to = buffers_[first];
    Buffer& from = buffers_[(first + 1 + below(buffers_.size() - 1)) % buffers_.size()];
    const bool gpu_sees_it = to.memory != Memory::pageable;
    switch (below(12)) {
      case 0: return gpu_sees_it ? fill(stream, to) : write(to);
      case 1:
      case 2: return gpu_sees_it && from.memory != Memory::pageable ? launch(stream, to, from) : read(to);
      case 3:
        return style_.callbacks && gpu_sees_it && to.memory != Memory::device ? add_callback(stream, to) : read(to);
      case 4: return read(to);
      case 5: return write(to);
      case 6: return measure(streams_[static_cast<std::size_t>(stream)]);
      case 7: release(to); return allocate(to);
      default: return copy(stream, to, from);
    }
  }

  std::mt19937_64 random_;
  Style style_;
  int step_ = 0;
  int mutation_step_ = INT_MAX;
  std::array<hipStream_t, 3> streams_{};
  std::array<hipEvent_t, 2> events_{};
  std::array<Buffer, kBuffers> buffers_;
  std::deque<Callback> callbacks_;
  bool has_callbacks_ = false;  // Some may not have run yet.
  bool is_lost_ = false;
  std::vector<Sight> sights_;
};

}  // namespace

int main(int count, char** words) {
  if (count < 2) return 64;
  std::mt19937_64 random(std::strtoull(words[1], nullptr, 10));
  Style style{random() % 2 == 0, random() % 4 != 0, nullptr};
  const bool is_pooled = count > 2 && std::strcmp(words[2], "pooled") == 0;
  if (is_pooled && hipHostMalloc(&style.pool, kMostWorkspaces * kBuffers * kLargestSize) != hipSuccess) return 2;
  // Never destroyed: once the device is lost, nothing says that its work is over.
  static auto& workspaces = *new std::deque<Workspace>;
  for (Word left = 1 + random() % kMostWorkspaces; left > 0; --left) {
    workspaces.emplace_back(random(), style);
    if (is_pooled) style.pool += kBuffers * kLargestSize;
  }
  if (count > 2 && !is_pooled) {
    std::mt19937_64 change(std::strtoull(words[2], nullptr, 10));
    workspaces[change() % workspaces.size()].mutate_from(static_cast<int>(change() % (kRounds * kStepsPerRound)));
  }
  for (int round = 0; round < kRounds; ++round) {
    const std::size_t mains = random() % workspaces.size();
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < workspaces.size(); ++i) {
      if (i != mains) threads.emplace_back([i, round] { workspaces[i].run(round); });
    }
    workspaces[mains].run(round);
  }
  for (const Workspace& workspace : workspaces) workspace.print();
}
