#include "src/testing/injection.hpp"

namespace hiptape::mock {
namespace {

// An injector owns the device behind it.
class Borrowed final : public Device {
 public:
  explicit Borrowed(Runtime& runtime) : runtime_(runtime) {}
  void call(Call& call) override { runtime_.call(call); }
  Runtime& runtime() override { return runtime_; }
  void after_fork() override { runtime_.after_fork(); }

 private:
  Runtime& runtime_;
};

InjectorOptions options_for(const std::vector<std::string>& rules) {
  InjectorOptions options;
  for (const std::string& rule : rules) {
    try {
      options.rules.push_back(InjectRule::parse(rule));
    } catch (const Failure& failure) {
      throw Failure("Fault(\"{}\"): {}", rule, failure.what());
    }
  }
  return options;
}

Word next_serial() {
  static Word count = 0;
  return ++count;
}

}  // namespace

Injection::Injection(Runtime& runtime, const std::vector<std::string>& rules)
    : rules_(rules),
      serial_(next_serial()),
      progress_(rules.size()),
      injector_(std::make_unique<Borrowed>(runtime), progress_, simulated_, options_for(rules)) {}

void Injection::call(Call& call) {
  // The thread may still hold its counts for an earlier injection.
  thread_local Word counted_for = 0;
  if (std::exchange(counted_for, serial_) != serial_) call.thread->injection.reset();
  injector_.call(call);
}

std::vector<std::string> Injection::unfired_rules() const {
  std::vector<std::string> unfired;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    if (progress_[i].fired == 0) unfired.push_back(rules_[i]);
  }
  return unfired;
}

}  // namespace hiptape::mock
