#include "src/shim/session.hpp"

#include "replay/check/checker.hpp"
#include "replay/inject/injector.hpp"
#include "replay/play/player.hpp"
#include "replay/record/recorder.hpp"
#include "src/shim/backends.hpp"
#include "src/shim/own_stack.hpp"
#include "src/shim/passing.hpp"
#include "src/shim/version.hpp"

namespace hiptape {
namespace {

// The stack of devices behind the exports. It is never destroyed: exit handlers go on calling HIP.
class Session {
 public:
  static Session& instance() {
    static Session& session = *new Session;
    return session;
  }

  void dispatch(Call& call) {
    const bool is_nested = hiptape_thread.in_runtime && !serves_as_runtime_;
    const RuntimeScope inside;
    call.thread = &this_thread();
    try {
      if (call.api.is(trait::InProcess)) [[unlikely]]
        return call.api.is(trait::PassedOn) ? pass_on(call) : top_->runtime().call(call);
      if (is_nested) return backend_->call_from_runtime(call);
      top_->call(call);
    } catch (const std::exception& failure) {
      give_up(arena_, failure);
    }
    if (call.unmodelled) [[unlikely]]
      name_unmodelled(call);
  }

  void end() {
    const RuntimeScope inside;
    if (checker_ != nullptr) checker_->finish();
  }

 private:
  [[gnu::noinline]] Session() {
    const RuntimeScope inside;
    try {
      start(Settings::from_environment());
    } catch (const std::exception& failure) {
      give_up(arena_, failure);
    }
    pthread_atfork([] { instance().before_fork(); }, [] { instance().top_->runtime().mutex.unlock(); },
                   [] { instance().after_fork(); });
  }

  void start(const Settings& settings) {
    // If hiptape has been killed, a process that starts afterwards runs on, unrecorded.
    arena_ = settings.arena >= 0 ? Arena::attach(settings.arena) : nullptr;
    if (arena_ != nullptr && !arena_->launcher_is_alive()) arena_ = nullptr;
    RuntimeOptions options = runtime_options(settings, choose_version(settings), arena_);
    if (serves_as_runtime_) {
      top_ = make_backend(settings.twins.empty() ? Backend::mock : Backend::cuda, settings, std::move(options), arena_);
      backend_ = top_.get();
      return;
    }
    if (arena_ != nullptr) arena_->hip_loaded = true;
    if (settings.mode == Mode::replay) {
      start_player(settings, std::move(options));
      start_injector(settings);
    } else {
      top_ = make_backend(settings.backend, settings, std::move(options), arena_);
      backend_ = top_.get();
      forwards_ = settings.backend == Backend::hip;
      start_injector(settings);
      if (settings.mode == Mode::record && arena_ != nullptr) start_recorder(settings);
    }
    if (settings.check) start_checker(settings);
    void (*none)(Call&) = nullptr;
    hiptape_process.entry.compare_exchange_strong(none, hiptape::dispatch);
  }

  void start_player(const Settings& settings, RuntimeOptions options) {
    if (arena_ == nullptr) throw Failure("the hiptape process that was replaying has gone");
    auto player = std::make_unique<Player>(
        std::move(options), *arena_,
        PlayerOptions{settings.trace, IgnoreRules(settings.ignore), kernel_times(settings), !settings.inject.empty()});
    hiptape_process.listener = player_ = player.get();
    backend_ = player_;
    top_ = std::move(player);
    std::atexit([] {
      const RuntimeScope inside;
      instance().player_->finish_callbacks();
      instance().player_->finish_threads();
    });
  }

  void start_injector(const Settings& settings) {
    if (arena_ == nullptr || (settings.inject.empty() && settings.site_table.empty())) return;
    InjectorOptions options;
    for (const std::string& rule : settings.inject) options.rules.push_back(InjectRule::parse(rule));
    if (!settings.site_table.empty()) {
      options.sites = SiteTable::map(settings.site_table);
    } else if (std::ranges::any_of(options.rules, &InjectRule::names_site)) {
      // Doing all that a sweep's run did leaves the same litter on the stack, for a program that reads an unset output.
      options.sites = SiteTable::map_unshared();
    }
    options.player = player_;
    top_ = std::make_unique<Injector>(std::move(top_), arena_->rules, arena_->simulated, std::move(options));
  }

  void start_recorder(const Settings& settings) {
    auto recorder = std::make_unique<Recorder>(
        std::move(top_), *arena_, RecorderOptions{settings.keep_uploads, settings.backend != Backend::mock});
    hiptape_process.listener = recorder.get();
    top_ = std::move(recorder);
    is_recording_ = true;
  }

  void start_checker(const Settings& settings) {
    Arena* reports = Arena::attach(settings.check_arena);
    if (reports == nullptr) return;  // hiptape has been killed.
    auto checker = std::make_unique<Checker>(std::move(top_), *reports);
    checker_ = checker.get();
    top_ = std::move(checker);
  }

  void before_fork() {
    top_->runtime().mutex.lock();
    top_->before_fork();
  }

  void after_fork() {
    const RuntimeScope inside;
    top_->runtime().mutex.unlock();
    top_->after_fork();
  }

  [[gnu::noinline]] void name_unmodelled(const Call& call) {
    if (serves_as_runtime_ || (forwards_ && !is_recording_)) return;
    if (arena_ != nullptr && arena_->unmodelled_named[call.api.index].exchange(true)) return;
    const std::string_view use = call.api.is(trait::Unmodelled) ? "" : "this use of ";
    if (forwards_) return say("{}{} is not modelled: it ran, but the trace cannot replay past it", use, call.symbol());
    say("{}{} is not modelled, and fails with {}", use, call.symbol(),
        call.api.family == Family::smi ? "RSMI_STATUS_NOT_SUPPORTED" : "hipErrorNotSupported");
    if (arena_ != nullptr) arena_->conclude(Verdict::failure);
  }

  // Another stand-in's hip back end has loaded this one in place of the real runtime.
  const bool serves_as_runtime_ = hiptape_thread.in_runtime;
  Arena* arena_ = nullptr;
  std::unique_ptr<Device> top_;
  Device* backend_ = nullptr;
  Player* player_ = nullptr;
  Checker* checker_ = nullptr;
  bool forwards_ = false;
  bool is_recording_ = false;
};

// Starting now, and not at the first call, catches the clock readings before that.
[[gnu::constructor]] void start_session() {
  on_own_stack([] { Session::instance(); });
}
// This follows the destructors of the program, and of every library that is linked with HIP.
[[gnu::destructor]] void end_session() { Session::instance().end(); }

}  // namespace

void dispatch(Call& call) noexcept {
  on_own_stack([&] {
    // What the layers mark on a call has to stay off the program's stack too.
    Call own{.api = call.api, .args = call.args, .per_thread_stream = call.per_thread_stream};
    Session::instance().dispatch(own);
    call.result = own.result;
  });
}

}  // namespace hiptape
