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

  // What is to be done about one API's calls.
  struct Watch {
    std::vector<std::size_t> call_rules, work_rules;
    Subject subject;
    bool needs_answer = false;  // To count it at its site, or to flip what it has brought.
  };

  struct Tally : Attachment {
    std::vector<Word> seen;  // How many calls each rule has counted.
    SiteFinder sites;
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

  Tally& tally_of(const Call& call) const;
  SiteTable::Site& site_of(const Call& call) const;
  bool fits_call(const InjectRule& rule, const Call& call, const Work& work) const;
  bool fits_site(std::size_t rule, const Call& call) const;
  bool count(std::size_t rule, const Call& call) const;
  bool fires(std::size_t rule, const Call& call, const Work& work) const;

  void call_watched(Call& call, const Watch& watch);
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
  // By Api::index.
  std::vector<Watch> watches_;
  std::array<bool, kApiCount> is_watched_{};
};

}  // namespace hiptape
