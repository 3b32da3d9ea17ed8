#pragma once

#include "replay/inject/injector.hpp"

namespace hiptape::mock {

// The injector of --inject, in front of a Runtime that outlives it.
class Injection {
 public:
  Injection(Runtime& runtime, const std::vector<std::string>& rules);  // Throws Failure.

  void call(Call& call);
  std::vector<std::string> unfired_rules() const;

 private:
  const std::vector<std::string> rules_;
  const Word serial_;
  const std::atomic<bool> simulated_ = true;
  std::vector<Arena::RuleProgress> progress_;
  Injector injector_;
};

}  // namespace hiptape::mock
