// The model of the HIP runtime: its objects, argument checks and return codes. The handlers in calls/ hold the rules
// of each call; an Engine does the work.
#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "device/device.hpp"
#include "device/runtime/address_map.hpp"
#include "device/runtime/engine.hpp"
#include "device/runtime/observer.hpp"
#include "device/runtime/program.hpp"
#include "device/runtime/thread_state.hpp"
#include "device/support/mutex.hpp"
#include "device/support/pattern.hpp"

namespace hiptape {

struct Draft;
struct Graphs;
struct Pools;
class Signals;
struct Array;
struct Texture;

struct RuntimeOptions {
  HipVersion version = hip_version(6, 4);
  int rules = 6;  // Whose rules for the last error and for GPU faults apply: 5, 6 or 7.
  std::vector<KernelPattern> skipped_kernels = {};
  std::atomic<std::uint64_t>* skip_counter = nullptr;
  bool follows = false;          // Handles and addresses come from a trace or a real runtime, so its own must differ.
  bool owns_last_error = false;  // It answers for the last error, even where it follows.
};

// What a program can set on one device.
struct DeviceSettings {
  std::uint32_t flags = 0;
  std::uint64_t stack_limit = kKiB;
  std::uint64_t heap_limit = 8 * kMiB;
  std::set<int> enabled_peers;
};

struct Gpu {
  Profile profile;
  DeviceSettings settings = {};
  Handle context = Handle::null;                // Once the program has asked for it.
  std::unique_ptr<Stream> default_stream = {};  // Opened on first use.
  std::uint64_t default_work = 0;               // How much has been enqueued on it.
  std::vector<Stream*> unseen_streams = {};     // Blocking streams with work that it has not yet been ordered after.
  Doom doom = {};
};

// `mutex` guards its state, and its engine's and observers' too. No other lock is held when it is taken.
class Runtime final : public Device {
 public:
  Runtime(RuntimeOptions options, std::unique_ptr<Engine> engine);
  ~Runtime() override;

  void call(Call& call) override;
  Runtime& runtime() override { return *this; }
  void after_fork() override { engine_->after_fork(); }

  // While no call is under way.
  void add_observer(Observer& observer) { observers_.push_back(&observer); }
  void remove_observer(Observer& observer) { std::erase(observers_, &observer); }

  // Updates the thread's last error for a call that was answered elsewhere.
  void note_result(const Call& call) const;

  // The function behind a host key or a hipFunction_t, with its kernel read; null if there is none. The caller does
  // not hold the lock, and this seldom takes it.
  const Function* find_function(ThreadState& thread, Kind kind, Word key);

  // ---- The rest needs `mutex`. ----

  void start();  // Finds the devices, once.

  // A kernel has faulted. Under rules 5 and 6 this aborts; under 7 every later call returns `error`.
  Error fault(Error error);
  Error sticky_error() const { return sticky_error_; }

  // Reads the module's code if that has not been done. Null if it has none for the device.
  const CodeObject* code_of(Module& module, int device);
  bool resolve(Function& function, int device);

  // The handle that another runtime chose, if it is free; else a new one.
  Handle new_handle(Handle wanted, bool wanted_is_taken);

  template <class Visitor>
  void tell(Visitor visit) const {
    for (Observer* observer : observers_) visit(*observer);
  }

  void count_skipped_kernel() const {
    if (options.skip_counter != nullptr) options.skip_counter->fetch_add(1, std::memory_order_relaxed);
  }

  Engine& engine() const { return *engine_; }
  bool is_before(int major, int minor = 0) const { return options.version < hip_version(major, minor); }
  bool has_device(int ordinal) const { return ordinal >= 0 && static_cast<std::size_t>(ordinal) < gpus.size(); }
  Gpu& gpu(int ordinal) { return gpus[static_cast<std::size_t>(ordinal)]; }

  const RuntimeOptions options;
  Mutex mutex;
  std::vector<Gpu> gpus;
  AddressMap memory;
  std::uint64_t allocation_count = 0;
  Registry<Array> arrays;
  Registry<Texture> textures;  // Surfaces too.
  Registry<Stream> streams;
  Registry<Event> events;
  Program program;
  std::uint64_t wait_count = 0;
  std::vector<std::shared_ptr<Capture>> captures;  // Those under way.
  const std::unique_ptr<Graphs> graphs;
  const std::unique_ptr<Pools> pools;
  const std::unique_ptr<Signals> signals;

  // For --inject, and set before the first call.
  std::vector<const KernelPattern*> watched_kernels;
  std::function<Doom(Caller&, const Stream&, const Launch&)> fate_of_launch;
  bool asks_every_fate = false;  // Else only that of watched kernels.

 private:
  Error admit(Caller& caller);

  std::unique_ptr<Engine> engine_;
  std::vector<Observer*> observers_;
  bool started_ = false;
  Error sticky_error_ = Error::Success;
  Word next_handle_;
};

// One call's way into the Runtime.
struct Caller {
  Runtime& runtime;
  Call& call;
  ThreadState& thread;
  std::unique_lock<Mutex> lock;
  Draft* draft = nullptr;  // While set, work goes there and not to its stream.

  Engine& engine() const { return runtime.engine(); }
  Gpu& gpu() const { return runtime.gpu(thread.device); }
  const Profile& profile() const { return gpu().profile; }

  // What another runtime has put in `output`, if this call follows one.
  template <class T>
  T chosen(const T* output) const {
    return call.following ? *output : T{};
  }

  // Gives `object` its handle, and the program too.
  template <class T>
  void publish(Registry<T>& registry, std::shared_ptr<T> object, Handle* output) const {
    const Handle wanted = chosen(output);
    *output = object->handle = runtime.new_handle(wanted, registry.find(wanted) != nullptr);
    registry.insert(std::move(object));
  }

  // The same for an object that the program may have seen before.
  template <class T>
  void reveal(Registry<T>& registry, const std::shared_ptr<T>& object, Handle* output) const {
    if (object->handle == Handle::null) return publish(registry, object, output);
    *output = object->handle;
  }

  // For a use of a call that hiptape does not model.
  Error unmodelled() const {
    call.unmodelled = true;
    return Error::NotSupported;
  }
};

}  // namespace hiptape
