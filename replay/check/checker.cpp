#include "replay/check/checker.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include "device/host.hpp"
#include "device/support/quantity.hpp"
#include "replay/capture/stack.hpp"
#include "replay/check/dropped_result.hpp"
#include "replay/check/own_memory.hpp"
#include "replay/link/connection.hpp"

namespace hiptape {
namespace {

// Calls visit(param, field, value) for each address, stream and event among the call's inputs, or its outputs.
template <class Visitor>
void for_each_resource(const Call& call, bool outputs, Visitor visit) {
  for (std::size_t i = 0; i < call.api.params.size(); ++i) {
    const Param& param = call.api.params[i];
    if (param.is_output() != outputs) continue;
    for (const Field& field : param.fields) {
      if (field.kind != Kind::address && field.kind != Kind::stream && field.kind != Kind::event) continue;
      const Bytes elements = param.pass == Pass::value ? bytes_of(call.args[i]) : call.pointee(i);
      for (std::size_t at = 0; at < elements.size(); at += param.element_size) {
        visit(param, field, field.read(&elements[at]));
      }
    }
  }
}

// Whether it means that the call has not done what was asked.
bool is_failure(Error error) {
  return error != Error::Success && error != Error::NotReady && error != Error::PeerAccessAlreadyEnabled &&
         error != Error::HostMemoryAlreadyRegistered;
}

}  // namespace

Checker::Checker(std::unique_ptr<Device> device, Arena& reports)
    : device_(std::move(device)),
      runtime_(device_->runtime()),
      reports_(reports),
      heap_watch_(static_cast<HeapWatch*>(dlsym(RTLD_DEFAULT, HeapWatch::kSymbol))) {
  runtime_.add_observer(*this);
}

void Checker::after_fork() {
  device_->after_fork();
  // These are the parent's to answer for.
  resources_.alive().clear();
  unread_errors_.clear();
  copies_ = {};
}

void Checker::call(Call& call) {
  // The stub behind <<<...>>> pops its configuration, launches, and drops the result.
  const bool is_from_stub = std::exchange(call.thread->has_popped, false);
  if (call.api.is(trait::Local) || call.api.is(trait::Unmodelled)) return device_->call(call);
  if (hiptape_thread.key == 0) watch_for_exit();
  {
    const std::scoped_lock lock(runtime_.mutex);
    check_arguments(call, false);
  }

  PendingCopies::Point point;
  PendingCopies::Point* outer = std::exchange(awaited(), &point);  // A callback may call HIP inside a wait.
  device_->call(call);
  awaited() = outer;

  const std::scoped_lock lock(runtime_.mutex);
  // After a fault the work is over too.
  if (call.error() != Error::NotReady) PendingCopies::finish(std::move(point));
  if (call.error() == Error::Success) return note_handles(call);
  check_arguments(call, true);
  if (is_failure(call.error())) note_error(call, is_from_stub);
}

void Checker::report(std::string heading, std::initializer_list<Step> steps) {
  Finding finding{std::move(heading), {}};
  std::vector<const Site*> key;
  for (const Step& step : steps) key.push_back(step.site);
  // A resource may be lost at the site of some other finding.
  if (steps.size() > 1 && !reported_.insert(key).second) return;
  for (const auto& [label, site] : steps) {
    if (site != nullptr) finding.steps.push_back({std::string(label), site->stack});
  }
  ask(reports_, Topic::finding, message_of(finding));
}

// A real runtime may crash on what is gone, so this looks before the call. But other calls than copies and sets can
// have a right to a freed address, to map it again for example, and are judged by their failing.
void Checker::check_arguments(const Call& call, bool has_failed) {
  if (!resources_.any_gone()) return;
  const Api& api = call.api;
  const bool uses_memory = api.family == Family::copy || api.family == Family::set;
  for_each_resource(call, false, [&](const Param& param, const Field& field, Word value) {
    const bool is_address = field.kind == Kind::address;
    if (is_address && api.is(trait::Query)) return;  // It is fair to ask whether a pointer is valid.
    if (has_failed == (is_address && !uses_memory)) check_argument(call, param, field, value);
  });
}

void Checker::check_argument(const Call& call, const Param& param, const Field& field, Word value) {
  const std::string_view api = call.api.name;
  const bool ends_it = api.find("Free") != std::string_view::npos || api.ends_with("Destroy");
  const bool may_be_hosts = field.kind == Kind::address && !ends_it;
  const Resource* gone = may_be_hosts ? freed_block_at(value) : resources_.gone_at(value, field.kind);
  if (gone == nullptr) return;
  const Site* here = &sites_.here(call);
  const std::string name = formatted("{}{}{}", param.name, field.name.empty() ? "" : ".", field.name);
  if (gone->is_memory()) {
    report(formatted("{}: {} is given {}, which points into {} of freed {}", ends_it ? "double free" : "use after free",
                     api, name, size_text(gone->size()), gone->noun()),
           {{"at", here}, {"freed at", gone->ended}, {"allocated at", gone->made}});
  } else {
    report(formatted("destroyed {}: {} is given {}, which has {}been destroyed", gone->noun(), api, name,
                     ends_it ? "already " : ""),
           {{"at", here}, {"destroyed at", gone->ended}, {"created at", gone->made}});
  }
}

const Resource* Checker::freed_block_at(Address address) const {
  const Resource* block = resources_.gone_at(address, Kind::address);
  if (block == nullptr || runtime_.memory.locate(address).allocation != nullptr) return nullptr;
  // A real runtime gives addresses back to the system, and they may be ordinary host memory by now.
  return kQuietRange.contains(address) || !is_readable(address) ? block : nullptr;
}

void Checker::note_handles(const Call& call) {
  if (!call.api.has_outputs || call.api.is(trait::Query)) return;
  for_each_resource(call, true, [&](const Param&, const Field& field, Word handle) {
    if (field.kind == Kind::address || handle == 0 || resources_.alive().contains(handle)) return;
    resources_.add({.range = {handle, handle + 1}, .kind = field.kind, .made = &sites_.here(call), .maker = gettid()});
  });
}

// An error is read once any call has returned it to code that looks, hipGetLastError for one.
void Checker::note_error(const Call& call, bool is_from_stub) {
  const Api& api = call.api;
  // The outputs of a query tell a careful program all that its status would.
  const bool may_be_dropped = !api.is(trait::Query) || api.is(trait::Poll | trait::Measured);
  const Site& site = sites_.here(call);
  const auto [known, is_new] = drops_result_.try_emplace(&site);
  if (is_new) known->second = drops_result(return_addresses());
  const bool is_dropped = is_from_stub || known->second;
  if (!is_dropped || api.is(trait::OwnsLastError)) {
    unread_errors_.erase(call.error());
  } else if (may_be_dropped) {
    const auto is_at_site = [&](const std::vector<const Site*>& finding) { return finding.front() == &site; };
    if (std::ranges::none_of(reported_, is_at_site)) unread_errors_[call.error()].emplace(site.number, &site);
  }
}

void Checker::finish() {
  const std::scoped_lock lock(runtime_.mutex);
  for (const auto& [error, sites] : std::exchange(unread_errors_, {})) {
    // A fault makes every later call fail, and the first says it all.
    const bool is_sticky = error == runtime_.sticky_error();
    for (const auto& [number, site] : sites) {
      report(formatted("unread error: {} failed with {}, and the program never read it", site->api->name,
                       error_name(error)),
             {{"at", site}});
      if (is_sticky) break;
    }
  }
  report_leaks();
}

}  // namespace hiptape
