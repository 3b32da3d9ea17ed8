// A mock GPU inside a test's own process. Link to hiptape::testing, which also answers the test's HIP calls.
// This header needs C++17, and neither HIP nor GoogleTest; gtest.hpp adds a fixture and matchers.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace hiptape::mock {

// Each means what the command line's option of that name does.
struct Options {
  std::string device = {};  // A name or a TOML file. Empty: one that the program has code for.
  std::vector<std::string> set = {};
  int device_count = 1;
  int rules = 0;  // 0: those of the HIP version that the test was built for.
  std::vector<std::string> kernel_time = {};
};

using Shape = std::array<unsigned, 3>;

// One launch that HIP accepted.
struct Launch {
  // Throws std::invalid_argument if there is no such argument, or if it is of another size.
  template <class T>
  T argument(std::size_t index) const {
    static_assert(std::is_trivially_copyable_v<T>);
    alignas(T) unsigned char value[sizeof(T)];  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
    copy_argument(index, value, sizeof value);
    return *reinterpret_cast<const T*>(value);
  }

  // Whether `pattern` picks this kernel, as it would on the command line. Throws if it is no regular expression.
  bool is_of(const std::string& pattern) const;

  std::string kernel;  // Demangled.
  std::string mangled_name;
  Shape grid, block;
  std::uint64_t shared_bytes;
  const void* stream;  // Null for the default stream.
  int device;
  std::vector<std::vector<unsigned char>> arguments;

 private:
  void copy_argument(std::size_t index, void* value, std::size_t size) const;
};

// Memory, a stream, an event or a module that has been made and not released.
struct Resource {
  std::string kind;     // "device memory", "pinned memory", "stream" and so on.
  const void* address;  // Or the handle.
  std::uint64_t size;
};

std::ostream& operator<<(std::ostream& stream, const Launch& launch);
std::ostream& operator<<(std::ostream& stream, const Resource& resource);

// While one exists, HIP calls from every thread go to a device that no earlier call has touched. There is one at a
// time, and no thread may be in a HIP call while it starts, resets or ends. Bad options throw std::runtime_error.
class Gpu {
 public:
  // Hears what went wrong with nobody to throw to: a call that is not modelled, a stand-in that threw, a rule that
  // never fired. It may be called on any thread.
  using Reporter = std::function<void(const std::string&)>;

  explicit Gpu(Reporter report, const Options& options = {});
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  // Starts afresh, with no launches or stand-ins. Earlier pointers and handles are invalid from here on.
  void reset(const Options& options = {});

  std::vector<Launch> launches() const;
  std::vector<Resource> leaks() const;

  // Runs `body` on the host, in stream order, for each launch of the kernels that `pattern` picks. It takes the Launch,
  // then either nothing or all of the kernel's arguments. It may use device pointers, and must not call HIP.
  template <class Body>
  void stand_in(const std::string& pattern, Body body) {
    add_stand_in(pattern, with_arguments(std::function(std::move(body))));
  }

 private:
  using StandIn = std::function<void(const Launch&)>;

  template <class... Args, std::size_t... Index>
  static void call(const std::function<void(const Launch&, Args...)>& body, const Launch& launch,
                   std::index_sequence<Index...>) {
    if (sizeof...(Args) > 0 && sizeof...(Args) != launch.arguments.size()) {
      throw std::invalid_argument("it takes " + std::to_string(sizeof...(Args)) + " of the kernel's " +
                                  std::to_string(launch.arguments.size()) + " arguments");
    }
    body(launch, launch.argument<std::decay_t<Args>>(Index)...);
  }

  template <class... Args>
  static StandIn with_arguments(std::function<void(const Launch&, Args...)> body) {
    return [body = std::move(body)](const Launch& launch) { call(body, launch, std::index_sequence_for<Args...>()); };
  }

  void add_stand_in(const std::string& pattern, StandIn body);
};

// Applies rules of --inject for one scope, with calls counted from its start. A rule that never fires is reported.
// There is one at a time, and no thread may be in a HIP call while it starts or ends. Throws std::runtime_error.
class Fault {
 public:
  template <class... More>
  explicit Fault(const std::string& rule, const More&... more) : Fault(std::vector<std::string>{rule, more...}) {}
  explicit Fault(const std::vector<std::string>& rules);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();
};

}  // namespace hiptape::mock
#pragma GCC visibility pop
