#include "device/runtime/runtime.hpp"

#include <algorithm>
#include <cstdlib>

#include "device/code/bundle.hpp"
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/capture.hpp"
#include "device/runtime/signals.hpp"
#include "device/support/format.hpp"

namespace hiptape {
namespace {

// Handles look like pointers, but nothing is mapped there.
constexpr Word kFirstHandle = 0x2f00'0000'0000;
constexpr Word kFirstSpareHandle = 0x2e00'0000'0000;
constexpr Word kHandleStep = 0x10;

using Handler = Word (*)(Caller&, const Word*);

template <class Result, class... Args>
Word run_handler(Result (*handler)(Caller&, Args...), Caller& caller, const Word* args) {
  return Unpack<Result(Args...)>::call(handler, args, caller);
}

Word refuse(Caller& caller) {
  const Error error = caller.unmodelled();
  return caller.call.api.returns == Returns::smi_status ? to_word(SmiStatus::not_supported) : to_word(error);
}

constexpr Handler kHandlers[kApiCount] = {
#define HIPTAPE_ROW(family, Result, id, name, ...) \
  [](Caller& caller, const Word* args) { return run_handler(calls::name, caller, args); },
#define HIPTAPE_UNMODELLED_ROW(family, id, name, node) [](Caller& caller, const Word*) { return refuse(caller); },
#define HIPTAPE_EVENT_ROW(...) nullptr,
#include "device/api/table.inc"
};

}  // namespace

Runtime::Runtime(RuntimeOptions runtime_options, std::unique_ptr<Engine> engine)
    : options(std::move(runtime_options)),
      memory(options.follows ? kSpareRange : kMockRange),
      graphs(std::make_unique<Graphs>()),
      pools(std::make_unique<Pools>()),
      signals(std::make_unique<Signals>()),
      engine_(std::move(engine)),
      next_handle_(options.follows ? kFirstSpareHandle : kFirstHandle) {}

Runtime::~Runtime() = default;

[[gnu::hot]] void Runtime::call(Call& call) {
  const Api& api = call.api;
  Caller caller{*this, call, *call.thread, {mutex, std::defer_lock}};
  if (!api.is(trait::Unlocked)) caller.lock.lock();
  const bool needs_device = !api.is(trait::Deviceless) && api.returns == Returns::status;
  const bool is_usual = !needs_device || (!gpus.empty() && sticky_error_ == Error::Success && captures.empty() &&
                                          !concerns_capture(call.error()));
  if (const Error refusal = is_usual ? Error::Success : admit(caller); refusal != Error::Success) [[unlikely]] {
    call.fail(refusal);
  } else {
    call.result = kHandlers[api.index](caller, call.args);
    // A wait that was under way gets another thread's fault too.
    if (api.is(trait::Waits) && sticky_error_ != Error::Success) call.fail(sticky_error_);
  }
  note_result(call);
}

[[gnu::noinline]] Error Runtime::admit(Caller& caller) {
  if (caller.call.api.is(trait::Unmodelled)) return Error::Success;
  // A call that has succeeded elsewhere came before another thread's fault.
  if (!caller.call.following || caller.call.error() != Error::Success) HIPTAPE_TRY(sticky_error_);
  start();
  if (gpus.empty()) return is_before(6) ? Error::InvalidDevice : Error::NoDevice;
  return captures.empty() && !concerns_capture(caller.call.error()) ? Error::Success : guard_captures(caller);
}

void Runtime::note_result(const Call& call) const {
  if (call.api.returns != Returns::status || call.api.is(trait::OwnsLastError)) return;
  const Error error = call.error();
  call.thread->last_result = error;
  if (options.rules < 7 || (error != Error::Success && error != Error::NotReady)) call.thread->last_error = error;
}

void Runtime::start() {
  if (started_) return;
  const std::vector<Profile> devices = engine_->start(*this);
  started_ = true;
  for (const Profile& profile : devices) gpus.push_back({profile});
  tell([&](Observer& observer) { observer.started(devices); });
}

Error Runtime::fault(Error error) {
  if (options.rules < 7) {
    say("GPU fault ({}); HIP {} aborts the process for that, and --rules 7 would return it as an error",
        error_name(error), options.rules);
    std::abort();
  }
  if (sticky_error_ == Error::Success) sticky_error_ = error;
  return sticky_error_;
}

const CodeObject* Runtime::code_of(Module& module, int device) {
  if (module.fat_binary != nullptr && !module.read) {
    module.read = true;
    try {
      module.code = load_code(image_at(module.fat_binary), gpu(device).profile.target());
    } catch (const Failure& failure) {
      say("cannot read a fat binary of the program: {}", failure.what());
    }
  }
  return module.code.get();
}

bool Runtime::resolve(Function& function, int device) {
  if (function.kernel != nullptr) return true;
  const CodeObject* code = code_of(*function.module, device);
  function.kernel = code != nullptr ? code->kernel(function.name) : nullptr;
  function.skipped = std::ranges::any_of(options.skipped_kernels,
                                         [&](const KernelPattern& pattern) { return pattern.matches(function.name); });
  if (function.kernel == nullptr) return false;
  std::ranges::copy_if(watched_kernels, std::back_inserter(function.patterns),
                       [&](const KernelPattern* pattern) { return pattern->matches(function.name); });
  return true;
}

static ThreadState::KnownKernel& place_of_kernel(ThreadState& thread, Word key) {
  return thread.known_kernels[(key * 0x9e37'79b9'7f4a'7c15) >> 58];
}

// Out of line, so that the usual path saves no registers.
[[gnu::noinline]] static const Function* look_up_function(Runtime& runtime, ThreadState& thread, Kind kind, Word key) {
  const std::scoped_lock lock(runtime.mutex);
  runtime.start();
  const Program& program = runtime.program;
  Function* function = kind == Kind::kernel ? program.function_for(key) : program.function(Handle{key});
  if (function == nullptr || !runtime.has_device(thread.device) || !runtime.resolve(*function, thread.device)) {
    return nullptr;
  }
  place_of_kernel(thread, key) = {key, program.generation(), function};
  return function;
}

[[gnu::hot]] const Function* Runtime::find_function(ThreadState& thread, Kind kind, Word key) {
  const ThreadState::KnownKernel& known = place_of_kernel(thread, key);
  if (known.key == key && known.generation == program.generation()) return known.function;
  return look_up_function(*this, thread, kind, key);
}

Handle Runtime::new_handle(Handle wanted, bool wanted_is_taken) {
  if (wanted > Handle::per_thread_stream && !wanted_is_taken) return wanted;
  return Handle{next_handle_ += kHandleStep};
}

}  // namespace hiptape
