#pragma once

#include "device/runtime/runtime.hpp"
#include "replay/check/finding.hpp"
#include "replay/check/heap_watch.hpp"
#include "replay/check/pending_copies.hpp"
#include "replay/check/resources.hpp"
#include "replay/link/arena.hpp"

namespace hiptape {

// --check: passes each call on unchanged, and reports misuse of HIP. It is the outermost layer, so it sees the results
// that the program sees. The Runtime's mutex guards its state.
class Checker final : public Device, private Observer {
 public:
  // Findings go to whoever serves `reports`.
  Checker(std::unique_ptr<Device> device, Arena& reports);

  void call(Call& call) override;
  Runtime& runtime() override { return runtime_; }
  void before_fork() override { device_->before_fork(); }
  void after_fork() override;

  // For when the program's destructors have run: reports leaks, and errors that are still unread.
  void finish();

 private:
  struct Step {
    std::string_view label;
    const Site* site;
  };

  // checker.cpp: calls and their results.
  void report(std::string heading, std::initializer_list<Step> steps);
  void check_arguments(const Call& call, bool has_failed);
  void check_argument(const Call& call, const Param& param, const Field& field, Word value);
  const Resource* freed_block_at(Address address) const;
  void note_handles(const Call& call);
  void note_error(const Call& call, bool is_from_stub);

  // observing.cpp: what calls do.
  void allocated(Caller& caller, const Allocation& allocation) override;
  void releasing(Caller& caller, const Allocation& allocation) override;
  void closing(Caller& caller, const Stream& stream) override;
  void closing(Caller& caller, const Event& event) override;
  void enqueuing(Caller& caller, const Stream& stream, const Copy& copy) override;
  void enqueuing(Caller& caller, const Stream& stream, const Launch& launch) override;
  void enqueuing(Caller& caller, const Stream& stream, const HostCall& call) override;
  void recording(Caller&, const Event& event, const Stream& stream) override { copies_.record(event, stream); }
  void ordering(Caller&, const Stream& stream, const Event& after) override { copies_.order(stream, after); }
  void ordering(const Stream& stream, const Stream& after) override { copies_.order(stream, after); }
  void gating(Caller&, const Stream& stream, const Event& gate) override { copies_.add_gate(stream, gate); }
  void opening(const Event& gate, const Stream& stream) override { copies_.open_gate(gate, stream); }
  void awaiting(Caller& caller, const Stream& stream) override;
  void awaiting(Caller& caller, const Event& event) override;
  void awaiting(Caller& caller, int device) override;
  bool holds_pointer(const Launch& launch, std::size_t argument, std::size_t offset, const Site& site);
  void check_host_free(AddressRange memory, const Api* api);
  void watch_heap(AddressRange memory);
  static PendingCopies::Point*& awaited();

  // leaks.cpp.
  void watch_for_exit();
  void find_lost_resources();
  void report_leaks();

  std::unique_ptr<Device> device_;
  Runtime& runtime_;
  Arena& reports_;
  HeapWatch* heap_watch_;  // Null if the program has dropped the library.

  Sites sites_;
  Resources resources_;
  PendingCopies copies_;
  std::size_t registered_blocks_ = 0;
  std::map<Error, std::map<std::size_t, const Site*>> unread_errors_;  // By the site's number.
  std::map<Word, std::vector<ArgumentLayout>> layouts_;                // By kernel.
  std::map<const Site*, bool> drops_result_;
  std::set<std::vector<const Site*>> reported_;
};

}  // namespace hiptape
