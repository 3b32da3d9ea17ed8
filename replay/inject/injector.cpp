#include "replay/inject/injector.hpp"

#include <chrono>
#include <set>
#include <thread>

#include "replay/play/player.hpp"

namespace hiptape {
namespace {

// The same for one seed, thread and count.
Word draw(Word seed, Word count) {
  const Word words[] = {hiptape_thread.key, count};
  return hash64(bytes_of(words), seed);
}

void flip_bits(const Place& place, const Extent& extent, std::uint64_t count, Word seed) {
  const std::uint64_t bits = extent.volume() * 8;
  std::set<std::uint64_t> chosen;
  for (Word attempt = 0; chosen.size() < std::min(count, bits); ++attempt) {
    chosen.insert(hash64(bytes_of(attempt), seed) % bits);
  }
  for (const std::uint64_t bit : chosen) {
    const std::uint64_t row = bit / 8 / extent.width;
    const Address start = place.address + row / extent.height * place.slice + row % extent.height * place.pitch;
    *pointer_to(start + bit / 8 % extent.width) ^= std::byte{1} << bit % 8;
  }
}

bool makes_stream(const Api& api) {
  const auto gives_stream = [](const Param& param) {
    return param.is_output() && param.fields[0].kind == Kind::stream;
  };
  return !api.is(trait::Local) && std::ranges::any_of(api.params, gives_stream);
}

std::size_t slot_of(Handle stream) { return to_word(stream) * 0x9e37'79b9'7f4a'7c15 >> 60; }

// Only a message depends on it, so a lost update does no harm.
void note_count(Arena::RuleProgress& progress, Word count) {
  if (count > progress.most_seen.load(std::memory_order_relaxed))
    progress.most_seen.store(count, std::memory_order_relaxed);
}

}  // namespace

Injector::Injector(std::unique_ptr<Device> device, std::span<Arena::RuleProgress> progress,
                   const std::atomic<bool>& simulated, InjectorOptions options)
    : device_(std::move(device)),
      runtime_(device_->runtime()),
      progress_(progress),
      simulated_(simulated),
      options_(std::move(options)) {
  const std::vector<InjectRule>& rules = options_.rules;
  const bool selects_by_device =
      std::ranges::any_of(rules, [](const InjectRule& rule) { return rule.device.has_value(); });
  for (const Api& api : all_apis()) {
    Watch& watch = watches_[api.index];
    watch.subject = Subject(api);
    watch.makes_stream = selects_by_device && makes_stream(api);
    watch.needs_answer = watch.makes_stream || (options_.sites && !api.is(trait::Local));
    for (std::size_t rule = 0; rule < rules.size(); ++rule) {
      if (!rules[rule].apis[api.index]) continue;
      if (rules[rule].effect > Effect::error) {
        watch.work_rules.push_back(rule);
      } else if ((!rules[rule].size || watch.subject.has_size()) &&
                 (!rules[rule].kernel || watch.subject.has_kernel())) {
        watch.call_rules.push_back(rule);
      }
      watch.needs_answer |= rules[rule].effect == Effect::flip;
    }
    choose_route(watch);
  }
  if (std::ranges::count(rules, Effect::flip, &InjectRule::effect) > 0) runtime_.add_observer(*this);
  runtime_.fate_of_launch = std::bind_front(&Injector::fate_of, this);
  runtime_.asks_every_fate = options_.sites != nullptr;
  for (const InjectRule& rule : rules) {
    if (rule.kernel) runtime_.watched_kernels.push_back(&*rule.kernel);
    runtime_.asks_every_fate |= !rule.kernel && rule.effect == Effect::fault;
  }
}

Injector::~Injector() {
  runtime_.remove_observer(*this);
  runtime_.fate_of_launch = {};
}

Injector::Tally& Injector::tally_of(const Call& call) {
  std::shared_ptr<Attachment>& slot = call.thread->injection;
  if (!slot) slot = std::make_shared<Tally>();
  return attached<Tally>(slot);
}

SiteTable::Site& Injector::site_of(const Call& call) const { return tally_of(call).sites.find(call, *options_.sites); }

int Injector::device_of(const Call& call, const Subject& subject) const {
  const Handle stream = subject.stream(call);
  if (stream == Handle::null) return subject.device(call);
  if (const auto* tally = static_cast<const Tally*>(call.thread->injection.get())) {
    const KnownStream& known = tally->streams[slot_of(stream)];
    if (known.handle == stream && known.streams_made == streams_made_) return known.device;
  }
  return look_up_device(call, stream);
}

[[gnu::noinline]] int Injector::look_up_device(const Call& call, Handle stream) const {
  const Word streams_made = streams_made_;
  const std::scoped_lock lock(runtime_.mutex);
  const Stream* found = runtime_.streams.find(stream);
  if (found == nullptr) return call.thread->device;
  tally_of(call).streams[slot_of(stream)] = {stream, streams_made, found->device};
  return found->device;
}

bool Injector::fits_call(const InjectRule& rule, const Call& call, const Work& work) const {
  const Subject& subject = watches_[call.api.index].subject;
  const bool is_call = work.stream == nullptr;
  if (rule.kernel) {
    const Function* function = is_call ? subject.function(call, runtime_) : work.function;
    if (function == nullptr || std::ranges::count(function->patterns, &*rule.kernel) == 0) return false;
  }
  if (rule.size) {
    const std::optional<std::uint64_t> size = is_call ? subject.size(call) : work.size;
    if (!size || !rule.size->contains(*size)) return false;
  }
  return !rule.device || rule.device->contains(to_word(is_call ? device_of(call, subject) : work.stream->device));
}

bool Injector::fits_site(std::size_t rule, const Call& call) const {
  const InjectRule& wanted = options_.rules[rule];
  if (std::atomic<bool>& reached = progress_[rule].reached; wanted.from_site && !reached) {
    if (site_of(call).id != *wanted.from_site) return false;
    reached = true;
  }
  return !wanted.site || site_of(call).id == *wanted.site;
}

bool Injector::fires(std::size_t rule, const Call& call, const Work& work) const {
  const InjectRule& wanted = options_.rules[rule];
  return fits_call(wanted, call, work) && (!wanted.names_site() || fits_site(rule, call)) && count(rule, call);
}

// True if this call is one of those that the rule hits.
bool Injector::count(std::size_t rule, const Call& call) const {
  const InjectRule& wanted = options_.rules[rule];
  const Word count = ++tally_of(call).seen[rule];
  note_count(progress_[rule], count);
  if (!wanted.when.contains(count)) return false;
  if (wanted.percent && static_cast<double>(draw(wanted.seed, count) >> 11) * 0x1p-53 * 100 >= *wanted.percent) {
    return false;
  }
  ++progress_[rule].fired;
  if (wanted.names_site()) {
    options_.sites->failed_api = call.api.id;
    options_.sites->fired = true;
  }
  return true;
}

bool Injector::misses_kernel(const Call& call, const Watch& watch) const {
  const Function* function = watch.subject.function(call, runtime_);
  return function == nullptr || function->patterns.empty();
}

bool Injector::misses_size(const Call& call, const Watch& watch) const {
  return !watch.wanted.spans(*watch.subject.size(call));
}

bool Injector::misses_device(const Call& call, const Watch& watch) const {
  return !watch.wanted.spans(to_word(device_of(call, watch.subject)));
}

bool Injector::misses_own_device(const Call& call, const Watch& watch) const {
  return !watch.wanted.spans(to_word(call.thread->device));
}

// It counts the call if so.
bool Injector::misses_turn(const Call& call, const Watch& watch) const {
  auto* tally = static_cast<Tally*>(call.thread->injection.get());
  if (tally == nullptr) return false;
  const Word count = tally->seen[watch.rule] + 1;
  if (watch.wanted.spans(count)) return false;
  note_count(*watch.progress, tally->seen[watch.rule] = count);
  return true;
}

template <Injector::Screen Misses>
[[gnu::flatten]] void Injector::call_screened(Injector& injector, Call& call, const Watch& watch) {
  if ((injector.*Misses)(call, watch)) [[likely]]
    return injector.device_->call(call);
  call_watched(injector, call, watch);
}

void Injector::choose_route(Watch& watch) const {
  if (watch.needs_answer || !watch.call_rules.empty()) watch.route = call_watched;
  if (watch.needs_answer || watch.call_rules.size() != 1) return;
  watch.rule = watch.call_rules[0];
  watch.progress = &progress_[watch.rule];
  const InjectRule& rule = options_.rules[watch.rule];
  if (rule.kernel) {
    watch.route = call_screened<&Injector::misses_kernel>;
  } else if (rule.size) {
    watch.wanted = *rule.size;
    watch.route = call_screened<&Injector::misses_size>;
  } else if (rule.device) {
    watch.wanted = *rule.device;
    watch.route = watch.subject.may_name_device() ? call_screened<&Injector::misses_device>
                                                  : call_screened<&Injector::misses_own_device>;
  } else if (!rule.names_site()) {
    watch.wanted = rule.when;
    watch.route = call_screened<&Injector::misses_turn>;
  }
}

void Injector::call(Call& call) {
  const Watch& watch = watches_[call.api.index];
  watch.route == nullptr ? device_->call(call) : watch.route(*this, call, watch);
}

[[gnu::noinline]] void Injector::call_watched(Injector& injector, Call& call, const Watch& watch) {
  if (watch.needs_answer) return injector.call_and_observe(call, watch);
  if (!injector.disturb(call, watch)) injector.device_->call(call);
}

[[gnu::noinline]] void Injector::call_and_observe(Call& call, const Watch& watch) {
  SiteTable::Site* site = options_.sites ? &site_of(call) : nullptr;
  if (site != nullptr && options_.sites->failed_api == call.api.id) options_.sites->called_again = true;
  if (disturb(call, watch)) {
    if (site != nullptr) ++site->injected;
    return;
  }
  device_->call(call);
  if (watch.makes_stream) ++streams_made_;
  if (call.thread->injection && !tally_of(call).flips.empty()) apply_flips(call);
  if (site == nullptr) return;
  ++(call.error() == Error::Success || call.error() == Error::NotReady ? site->successes : site->errors);
}

// True if the call has failed. Every rule counts it, so that one rule does not shift another's numbers.
bool Injector::disturb(Call& call, const Watch& watch) {
  Error error = Error::Success;
  for (const std::size_t rule : watch.call_rules) {
    const InjectRule& wanted = options_.rules[rule];
    if (!fires(rule, call, {})) continue;
    leave_trace();
    delay(wanted.delay);
    if (error == Error::Success) error = wanted.error;
  }
  if (error != Error::Success) fail(call, error);
  return error != Error::Success;
}

void Injector::fail(Call& call, Error error) const {
  // The one call that fails with an answer, on which programs rely.
  if (call.api.id == ApiId::hipGetDeviceCount && error == Error::NoDevice && call.args[0] != 0) {
    *pointer_to<int>(call.args[0]) = 0;
  }
  call.fail(error);
  runtime_.note_result(call);
}

void Injector::delay(Nanoseconds duration) const {
  if (!simulated_) return std::this_thread::sleep_for(std::chrono::nanoseconds(duration));
  hiptape_process.skipped_time += duration;
  hiptape_thread.slept += duration;
}

void Injector::leave_trace() const {
  if (options_.player == nullptr) return;
  const std::scoped_lock lock(runtime_.mutex);
  options_.player->leave_trace();
}

Doom Injector::fate_of(Caller& caller, const Stream& stream, const Launch& launch) {
  const Call& call = caller.call;
  if (options_.sites) site_of(call).launches = true;
  Doom doom;
  for (const std::size_t rule : watches_[call.api.index].work_rules) {
    const InjectRule& wanted = options_.rules[rule];
    if (wanted.effect != Effect::fault || !fires(rule, call, {&stream, launch.function}) || doom) continue;
    doom = {wanted.error, hiptape_real_time() + wanted.delay};
    if (options_.player != nullptr) options_.player->leave_trace();
  }
  return doom;
}

void Injector::enqueuing(Caller& caller, const Stream& stream, const Copy& copy) {
  const bool from_device =
      !copy.from.is_on_host() || (!copy.from.is_pageable() && copy.from.allocation->kind == MemoryKind::managed);
  if (!from_device || !copy.to.is_on_host() || stream.doom) return;
  const Call& call = caller.call;
  for (const std::size_t rule : watches_[call.api.index].work_rules) {
    const InjectRule& wanted = options_.rules[rule];
    if (wanted.effect != Effect::flip || !fires(rule, call, {&stream, nullptr, copy.extent.volume()})) continue;
    Tally& tally = tally_of(call);
    const Flip flip = [copy, count = wanted.flips, seed = draw(wanted.seed, tally.seen[rule])] {
      flip_bits(copy.to, copy.extent, count, seed);
    };
    const auto flip_and_leave = [this, flip] {
      flip();
      leave_trace();
    };
    if (options_.player != nullptr && Player::after_download(caller, flip_and_leave)) continue;
    tally.flips.push_back(flip);
    tally.has_waited = false;
  }
}

void Injector::awaiting(Caller& caller, const Stream&) { tally_of(caller.call).has_waited = true; }

// A download that is still under way is spoilt in stream order, by a callback of hiptape's own.
void Injector::apply_flips(const Call& call) {
  Tally& tally = tally_of(call);
  const int stream = call.find(Kind::stream);
  for (Flip& flip : std::exchange(tally.flips, {})) {
    if (call.error() != Error::Success) return;
    if (tally.has_waited || stream < 0) {
      flip();
      continue;
    }
    const StreamCallback run = [](Handle, Error, void* owned) {
      (*std::unique_ptr<Flip>(static_cast<Flip*>(owned)))();
    };
    Word args[] = {call.args[stream], to_word(run), to_word(new Flip(std::move(flip))), 0};
    Call own{.api = api_at(ApiIndex::hipStreamAddCallback),
             .args = args,
             .per_thread_stream = call.per_thread_stream,
             .thread = call.thread};
    device_->call(own);
    if (own.error() != Error::Success) throw Failure("cannot flip a download's bits: {}", error_name(own.error()));
  }
}

}  // namespace hiptape
