#include "device/hip/hip_device.hpp"

#include "device/hip/skipped_nodes.hpp"
#include "device/host.hpp"
#include "device/support/format.hpp"

namespace hiptape {
namespace {

// Knows the real devices, and does nothing.
class FollowingEngine final : public Engine {
 public:
  explicit FollowingEngine(const RealLibrary& hip) : hip_(hip) {}

  bool follows_real_runtime() const override { return true; }

  std::vector<Profile> start(Runtime& runtime) override {
    int version = 0;
    int count = 0;
    ask("hipRuntimeGetVersion", &version);
    if (version != 0 && major_of(version) != major_of(runtime.options.version)) {
      throw Failure("the program is for HIP {}, and the real runtime is HIP {}", major_of(runtime.options.version),
                    major_of(version));
    }
    ask("hipGetDeviceCount", &count);
    std::vector<Profile> devices(static_cast<std::size_t>(count));
    for (int ordinal = 0; ordinal < count; ++ordinal) describe(ordinal, devices[static_cast<std::size_t>(ordinal)]);
    // The program has made no call yet, so it must find no error.
    ask("hipGetLastError");
    return devices;
  }

 private:
  template <class... Args>
  bool ask(const char* name, Args... args) const {
    const auto function = reinterpret_cast<Error (*)(Args...)>(hip_.symbol(name));
    return function != nullptr && function(args...) == Error::Success;
  }

  void describe(int ordinal, Profile& device) const {
    if (!ask("hipGetDevicePropertiesR0600", static_cast<DeviceProperties*>(&device), ordinal)) {
      OldDeviceProperties old{};
      if (!ask("hipGetDeviceProperties", &old, ordinal))
        throw Failure("the real runtime cannot describe GPU {}", ordinal);
#define HIPTAPE_COPY(name) std::memcpy(&device.name, &old.name, sizeof old.name);
      HIPTAPE_OLD_PROPERTIES_HEAD(HIPTAPE_COPY)
      HIPTAPE_OLD_PROPERTIES_TAIL(HIPTAPE_COPY)
#undef HIPTAPE_COPY
    }
    ask("hipDeviceGetAttribute", &device.wallClockRate, DeviceAttribute::WallClockRate, ordinal);
    if (!ask("hipDeviceGetAttribute", &device.numberOfXccs, DeviceAttribute::NumberOfXccs, ordinal))
      device.numberOfXccs = 1;
    device.estimate_bandwidth();
  }

  const RealLibrary& hip_;
};

// The model must not change what the real runtime wrote, nor write what it did not.
class SavedOutputs {
 public:
  explicit SavedOutputs(const Call& call) {
    for (std::size_t i = 0; call.api.has_outputs && i < call.api.params.size(); ++i) {
      if (!call.api.params[i].is_output()) continue;
      const MutableBytes output = call.pointee(i);
      saved_.emplace_back(output, std::vector(output.begin(), output.end()));
    }
  }
  SavedOutputs(const SavedOutputs&) = delete;
  SavedOutputs& operator=(const SavedOutputs&) = delete;
  ~SavedOutputs() {
    for (const auto& [output, bytes] : saved_) std::ranges::copy(bytes, output.begin());
  }

 private:
  std::vector<std::pair<MutableBytes, std::vector<std::byte>>> saved_;
};

}  // namespace

HipDevice::HipDevice(RuntimeOptions options, const std::string& path)
    : hip_(kRealHip, path), model_(std::move(options), std::make_unique<FollowingEngine>(hip_)) {
  if (!hip_.is_loaded() && path.empty()) {
    throw Failure("the hip back end finds no real libamdhip64; install ROCm, or name one with --runtime");
  }
  if (!hip_.is_loaded()) throw Failure("cannot load {}: {}", path, hip_.load_error());
  if (hip_.symbol("hipGetDeviceCount") == nullptr) throw Failure("{} is not a HIP runtime", path);
}

void HipDevice::call(Call& call) {
  const Api& api = call.api;
  if (api.family == Family::smi) return call_smi(call);
  if (!api.is(trait::Deviceless) || api.family == Family::device) {
    std::call_once(started_, [&] {
      const std::scoped_lock lock(model_.mutex);
      model_.start();
    });
  }
  if (model_.options.owns_last_error) [[unlikely]]
    return call_with_own_errors(call);
  forward(call);
}

// The real runtime knows nothing of injected errors, nor of another version's rules.
void HipDevice::call_with_own_errors(Call& call) {
  const Api& api = call.api;
  const bool needs_device = !api.is(trait::Deviceless) && api.returns == Returns::status;
  if (needs_device && (api.is(trait::OwnsLastError) || is_faulted())) return model_.call(call);
  const Error last_error = call.thread->last_error;
  forward(call);
  call.thread->last_error = last_error;
  model_.note_result(call);
}

bool HipDevice::is_faulted() {
  const std::scoped_lock lock(model_.mutex);
  return model_.sticky_error() != Error::Success;
}

void HipDevice::forward(Call& call) {
  const Api& api = call.api;
  if (api.is(trait::Constant)) return hip_.forward(call);
  if (!model_.options.skipped_kernels.empty()) {
    if ((api.family == Family::launch && skip_launch(call)) || (api.family == Family::graph && skip_node(call))) return;
  }

  // The model needs the handles and addresses that the real runtime makes. In all else it goes first: it must have
  // seen work before that starts, and have let go of an address before another thread can be given it.
  const bool swaps_state = api.id == ApiId::hipThreadExchangeStreamCaptureMode;
  const bool makes_something =
      (api.has_outputs && !api.is(trait::Poll) && !swaps_state) || api.returns == Returns::number;
  if (!makes_something) call.fail(Error::NotReady);  // The model is not to think that it has succeeded.
  Error models_answer = makes_something ? Error::Success : follow(call);
  // Another thread's injected fault may have arrived just now.
  const bool has_faulted = models_answer != Error::Success && model_.options.owns_last_error && is_faulted();
  if (call.withheld || has_faulted) return call.fail(models_answer);
  hip_.forward(call);
  if (makes_something && (call.error() == Error::Success || concerns_capture(call.error())))
    models_answer = follow(call);
  const bool is_lost = call.error() == Error::Success && models_answer != Error::Success && !api.is(trait::Query);
  call.unmodelled = call.unmodelled || is_lost || api.is(trait::Unmodelled);
}

Error HipDevice::follow(Call& call) {
  const SavedOutputs outputs(call);
  Call followed = call;
  followed.following = true;
  model_.call(followed);
  call.withheld = followed.withheld;
  return followed.error();
}

// The launch's events are still recorded, so that a timer around it works.
bool HipDevice::skip_launch(Call& call) {
  const Kind kind = call.find(Kind::kernel) >= 0 ? Kind::kernel : Kind::function;
  if (call.find(kind) < 0) return false;
  const Function* function = model_.find_function(*call.thread, kind, call.args[call.find(kind)]);
  if (function == nullptr || !function->skipped) return false;
  call.fail(follow(call));
  for (std::size_t i = 0; i < call.api.params.size() && call.error() == Error::Success; ++i) {
    if (call.api.params[i].fields[0].kind != Kind::event || call.args[i] == 0) continue;
    Word args[] = {call.args[i], call.args[call.find(Kind::stream)]};
    Call record{.api = api_at(ApiIndex::hipEventRecord), .args = args, .per_thread_stream = call.per_thread_stream};
    hip_.forward(record);
    call.result = record.result;
  }
  return true;
}

// The real graph has an empty node in the place of a skipped kernel's, and the model answers for that.
bool HipDevice::skip_node(Call& call) {
  const SkippedNode use = skipped_node_in(model_, call);
  if (use == SkippedNode::addressed) model_.call(call);
  if (use != SkippedNode::added) return use == SkippedNode::addressed;
  Call empty{.api = api_at(ApiIndex::hipGraphAddEmptyNode), .args = call.args};
  hip_.forward(empty);
  call.result = empty.result;
  if (call.error() != Error::Success) return true;
  call.fail(follow(call));
  if (call.error() == Error::Success) return true;
  Call undo{.api = api_at(ApiIndex::hipGraphDestroyNode), .args = pointer_to<Word>(call.args[0])};
  hip_.forward(undo);
  return true;
}

void HipDevice::call_smi(Call& call) {
  std::call_once(smi_loaded_, [&] { smi_.emplace(kRealSmi, ""); });
  if (!smi_->is_loaded()) return model_.call(call);
  smi_->forward(call);
  call.unmodelled = call.api.is(trait::Unmodelled);
}

}  // namespace hiptape
