// The part of a trace that is not records or data, and its Cap'n Proto form.
#pragma once

#include <map>

#include "replay/format/catalog.hpp"
#include "replay/trace/allowance.hpp"
#include "replay/trace/kj_comparisons.hpp"
#include "replay/trace/trace.capnp.h"

namespace hiptape {

struct Entries {
  std::optional<SessionInfo> session;
  std::vector<ProcessInfo> processes;  // Their devices come separately.
  std::map<ProcessId, Profiles> devices;
  std::vector<LaneInfo> lanes;
  std::vector<LaneId> ended_lanes;
  std::vector<Kernel> kernels;
  std::optional<Ending> ending;

  bool empty() const {
    return !session && processes.empty() && devices.empty() && lanes.empty() && ended_lanes.empty() &&
           kernels.empty() && !ending;
  }
};

void encode(const Entries& entries, schema::Entries::Builder stored);
Entries decode(schema::Entries::Reader stored, Allowance& memory);

}  // namespace hiptape
