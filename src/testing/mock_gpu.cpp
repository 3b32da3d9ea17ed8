// The library's one global root, which answers its exports, and the tests' interface to that.
#include "src/testing/mock_gpu.hpp"

#include <dlfcn.h>

#include <ostream>

#include "device/host.hpp"
#include "device/support/format.hpp"
#include "src/shim/session.hpp"
#include "src/testing/rig.hpp"

namespace hiptape::mock {
namespace {

void say_problem(const std::string& problem) { say_text(problem); }

// It is never destroyed: exit handlers go on calling HIP.
class Root {
 public:
  static Root& instance() {
    static Root& root = *new Root;
    return root;
  }

  Rig& rig() const { return *rig_; }

  void dispatch(Call& call) {
    const RuntimeScope inside;
    call.thread = &fresh_thread();
    if (call.api.name.starts_with("__hip") && call.api.family == Family::module) return register_code(call);
    rig_->call(call);
  }

  // If the options are bad it throws, and the old device stays.
  void replace(const Options& options, Gpu::Reporter report) {
    if (rig_->is_injecting()) throw Failure("a Fault belongs to one device; start it after the device is chosen");
    auto next = std::make_unique<Rig>(options, std::move(report), rig_->succession());
    const RuntimeScope inside;
    rig_ = std::move(next);
    ++generation_;
    const std::scoped_lock lock(mutex_);
    for (Registration& registration : registrations_) {
      Call call{.api = *registration.api, .args = registration.args.data(), .thread = &fresh_thread()};
      pass_on(call);
    }
  }

  Gpu::Reporter reporter;  // That of the Gpu, if there is one.

 private:
  // The compiler registers a program's code once, and each new device has to hear of it.
  struct Registration {
    const Api* api;
    std::vector<Word> args;  // The first is the fat binary's handle, or what that is made from.
  };

  Root() = default;

  // This thread's state, without what it knew of an earlier device.
  ThreadState& fresh_thread() const {
    thread_local Word seen = 0;
    ThreadState& thread = this_thread();
    if (std::exchange(seen, generation_) != generation_) {
      thread = {};
      hiptape_thread.slept = hiptape_thread.mock_time = 0;
    }
    return thread;
  }

  void register_code(Call& call) {
    const std::scoped_lock lock(mutex_);
    if (call.api.id == ApiId::__hipUnregisterFatBinary) {
      std::erase_if(registrations_, [&](const Registration& known) { return known.args[0] == call.args[0]; });
    } else {
      registrations_.push_back({&call.api, {call.args, call.args + call.api.params.size()}});
    }
    pass_on(call);
  }

  // A fat binary's handle is its address, so that it is the same on every device.
  void pass_on(Call& call) const {
    if (call.api.id == ApiId::__hipRegisterFatBinary) {
      call.following = true;
      call.result = call.args[0];
    }
    rig_->call(call);
  }

  std::unique_ptr<Rig> rig_ = std::make_unique<Rig>(Options(), say_problem, Succession());
  Word generation_ = 0;
  std::mutex mutex_;  // For the next.
  std::vector<Registration> registrations_;
};

void check_link_order() {
  Dl_info own{}, found{};
  dladdr(&kStandInVersion, &own);
  if (dladdr(dlsym(RTLD_DEFAULT, "hipMalloc"), &found) != 0 && found.dli_fbase != own.dli_fbase) {
    throw Failure("HIP calls go to {}, not to the mock: link {} before it", found.dli_fname, own.dli_fname);
  }
}

std::ostream& operator<<(std::ostream& stream, const Shape& shape) {
  return stream << formatted("{{{}, {}, {}}}", shape[0], shape[1], shape[2]);
}

}  // namespace

Gpu::Gpu(Reporter report, const Options& options) {
  check_link_order();
  Root& root = Root::instance();
  if (root.reporter) throw Failure("there is a mock GPU already; reset that one");
  root.replace(options, report);
  root.reporter = std::move(report);
}

Gpu::~Gpu() {
  Root::instance().rig().end_injection();
  Root::instance().replace({}, say_problem);
  Root::instance().reporter = {};
}

void Gpu::reset(const Options& options) { Root::instance().replace(options, Root::instance().reporter); }
std::vector<Launch> Gpu::launches() const { return Root::instance().rig().launches(); }
std::vector<Resource> Gpu::leaks() const { return Root::instance().rig().leaks(); }

void Gpu::add_stand_in(const std::string& pattern, StandIn body) {
  Root::instance().rig().add_stand_in(pattern, std::move(body));
}

Fault::Fault(const std::vector<std::string>& rules) { Root::instance().rig().start_injection(rules); }
Fault::~Fault() { Root::instance().rig().end_injection(); }

bool Launch::is_of(const std::string& pattern) const { return KernelPattern(pattern).matches(mangled_name); }

void Launch::copy_argument(std::size_t index, void* value, std::size_t size) const {
  if (index >= arguments.size()) throw std::invalid_argument(formatted("there is no argument {}", index));
  const std::vector<unsigned char>& bytes = arguments[index];
  if (bytes.size() != size) {
    throw std::invalid_argument(formatted("argument {} has {} bytes, not {}", index, bytes.size(), size));
  }
  std::memcpy(value, bytes.data(), size);
}

std::ostream& operator<<(std::ostream& stream, const Launch& launch) {
  return stream << launch.kernel << " with grid " << launch.grid << " and block " << launch.block;
}

std::ostream& operator<<(std::ostream& stream, const Resource& resource) {
  if (resource.size > 0) stream << resource.size << " bytes of ";
  return stream << resource.kind << " at " << resource.address;
}

}  // namespace hiptape::mock

void hiptape::dispatch(Call& call) noexcept try {
  mock::Root::instance().dispatch(call);
} catch (const std::exception& failure) {
  say_text(failure.what());
  std::abort();
}
