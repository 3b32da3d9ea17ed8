#pragma once

#include "device/runtime/runtime.hpp"
#include "replay/inject/site_finder.hpp"
#include "replay/inject/subject.hpp"
#include "replay/link/arena.hpp"

namespace hiptape {

class Player;

struct InjectorOptions {
  std::vector<InjectRule> rules;
  SiteTable::Mapping sites;  // In a sweep, and wherever a rule names a site.
  Player* player = nullptr;  // The device behind, if it is one.
};

// Applies the rules of --inject. It stands behind the recorder, so a trace holds what the program saw.
//
// Errors and delays are for calls. Faults and flips are for the work that calls come down to, and so reach into graphs.
// Each thread counts for itself: then no race decides which call is hit.
class Injector final : public Device, private Observer {
 public:
  // `progress` has a place for each rule. While `simulated` holds, a delay moves the clocks and takes no time.
  Injector(std::unique_ptr<Device> device, std::span<Arena::RuleProgress> progress, const std::atomic<bool>& simulated,
           InjectorOptions options);
  ~Injector() override;

  void call(Call& call) override;
  Runtime& runtime() override { return runtime_; }
  void before_fork() override { device_->before_fork(); }
  void after_fork() override { device_->after_fork(); }

 private:
  using Effect = InjectRule::Effect;
  using Flip = std::function<void()>;

  struct Watch;
  using Route = void (*)(Injector&, Call&, const Watch&);
  using Screen = bool (Injector::*)(const Call&, const Watch&) const;

  // What is to be done about one API's calls.
  struct Watch {
    Route route = nullptr;  // Null if there is nothing to do.
    // For a screen: what it looks for, and of which rule.
    NumberSet wanted = {};
    std::size_t rule = 0;
    Arena::RuleProgress* progress = nullptr;

    std::vector<std::size_t> call_rules = {}, work_rules = {};
    Subject subject = {};
    bool makes_stream = false;  // And a rule selects by device.
    bool needs_answer = false;  // To count it at its site, or to flip what it has brought.
  };

  // It holds while no stream is made, since only that gives a handle another meaning.
  struct KnownStream {
    Handle handle = Handle::null;
    Word streams_made = 0;
    int device = 0;
  };

  struct Tally : Attachment {
    std::array<Word, Arena::kMaxRules> seen{};  // How many calls each rule has counted.
    SiteFinder sites;
    std::array<KnownStream, 16> streams;
    // Of the call under way.
    std::vector<Flip> flips;
    bool has_waited = false;
  };

  // The piece of work that a rule is asked about. Whatever is left out is the call's.
  struct Work {
    const Stream* stream = nullptr;
    const Function* function = nullptr;
    std::optional<std::uint64_t> size = {};
  };

  static Tally& tally_of(const Call& call);
  SiteTable::Site& site_of(const Call& call) const;
  int device_of(const Call& call, const Subject& subject) const;
  int look_up_device(const Call& call, Handle stream) const;
  bool fits_call(const InjectRule& rule, const Call& call, const Work& work) const;
  bool fits_site(std::size_t rule, const Call& call) const;
  bool count(std::size_t rule, const Call& call) const;
  bool fires(std::size_t rule, const Call& call, const Work& work) const;

  // Most calls meet a single rule, and miss it. A screen is true if it can tell that at once, from one selector.
  bool misses_kernel(const Call& call, const Watch& watch) const;
  bool misses_size(const Call& call, const Watch& watch) const;
  bool misses_device(const Call& call, const Watch& watch) const;
  bool misses_own_device(const Call& call, const Watch& watch) const;
  bool misses_turn(const Call& call, const Watch& watch) const;
  template <Screen Misses>
  static void call_screened(Injector& injector, Call& call, const Watch& watch);
  void choose_route(Watch& watch) const;

  static void call_watched(Injector& injector, Call& call, const Watch& watch);
  void call_and_observe(Call& call, const Watch& watch);
  bool disturb(Call& call, const Watch& watch);
  void fail(Call& call, Error error) const;
  void delay(Nanoseconds duration) const;
  void leave_trace() const;
  void apply_flips(const Call& call);

  // The Runtime's lock is held.
  Doom fate_of(Caller& caller, const Stream& stream, const Launch& launch);
  void enqueuing(Caller& caller, const Stream& stream, const Copy& copy) override;
  void awaiting(Caller& caller, const Stream& stream) override;

  std::unique_ptr<Device> device_;
  Runtime& runtime_;
  std::span<Arena::RuleProgress> progress_;
  const std::atomic<bool>& simulated_;
  const InjectorOptions options_;
  std::atomic<Word> streams_made_ = 0;
  std::array<Watch, kApiCount> watches_;  // By Api::index.
};

}  // namespace hiptape
