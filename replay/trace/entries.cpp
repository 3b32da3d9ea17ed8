#include "replay/trace/entries.hpp"

namespace hiptape {
namespace {

unsigned count_of(const auto& items) { return static_cast<unsigned>(items.size()); }

// Calls encode_one(item, builder) for each item, and the list's element for it.
void encode_each(const auto& items, auto list, auto encode_one) {
  unsigned index = 0;
  for (const auto& item : items) encode_one(item, list[index++]);
}

void encode_process(const ProcessInfo& process, schema::Process::Builder stored) {
  const ProcessIdentity& identity = process.identity;
  stored.setId(process.id);
  stored.setParent(identity.parent);
  stored.setForkNumber(identity.fork_number);
  stored.setProgram(identity.program);
  stored.setArgumentsDigest(identity.arguments_digest);
  stored.setRank(identity.rank);
  stored.setHipVersion(identity.hip_version);
  stored.setRules(identity.rules);
  stored.setReadsClockEarly(identity.reads_clock_early);
}

void encode_devices(const decltype(Entries::devices)::value_type& devices, schema::Devices::Builder stored) {
  const auto& [process, profiles] = devices;
  stored.setProcess(process);
  auto stored_profiles = stored.initProfiles(count_of(profiles));
  for (unsigned i = 0; i < profiles.size(); ++i) {
    auto assignments = stored_profiles.init(i, count_of(profiles[i]));
    for (unsigned j = 0; j < profiles[i].size(); ++j) assignments.set(j, profiles[i][j]);
  }
}

void encode_lane(const LaneInfo& lane, schema::Lane::Builder stored) {
  stored.setId(lane.id);
  stored.setProcess(lane.process);
  stored.setThreadKey(lane.thread_key);
  stored.setIsCallbacks(lane.is_callbacks);
}

void encode_kernel(const Kernel& kernel, schema::Kernel::Builder stored) {
  stored.setIdentity(kernel.identity);
  stored.setName(kernel.name);
  stored.setCodeDigest(kernel.code_digest);
  encode_each(kernel.arguments, stored.initArguments(count_of(kernel.arguments)),
              [](const KernelArgument& argument, schema::Kernel::Argument::Builder stored_argument) {
                stored_argument.setOffset(argument.offset);
                stored_argument.setSize(argument.size);
                stored_argument.setIsPointer(argument.is_pointer);
              });
}

// A list of empty elements takes no room in the file, and the index keeps a few copies of each.
template <class Decoded>
auto paid_for(auto list, Allowance& memory) {
  memory.spend(4 * sizeof(Decoded) * list.size());
  return list;
}

Kernel decode_kernel(schema::Kernel::Reader stored, Allowance& memory) {
  Kernel kernel;
  kernel.identity = stored.getIdentity();
  kernel.name = stored.getName();
  kernel.code_digest = stored.getCodeDigest();
  for (const auto argument : paid_for<KernelArgument>(stored.getArguments(), memory)) {
    kernel.arguments.push_back({argument.getOffset(), argument.getSize(), argument.getIsPointer()});
  }
  return kernel;
}

}  // namespace

void encode(const Entries& entries, schema::Entries::Builder stored) {
  if (const auto& session = entries.session) {
    auto stored_session = stored.initSession();
    stored_session.setToolVersion(session->tool_version);
    stored_session.setBackend(session->backend);
    stored_session.setProgram(session->program);
    stored_session.setMonotonicStart(session->monotonic_start);
    stored_session.setRealtimeStart(session->realtime_start);
    stored_session.setInjected(session->injected);
  }
  encode_each(entries.processes, stored.initProcesses(count_of(entries.processes)), encode_process);
  encode_each(entries.devices, stored.initDevices(count_of(entries.devices)), encode_devices);
  encode_each(entries.lanes, stored.initLanes(count_of(entries.lanes)), encode_lane);
  stored.setEndedLanes(kj::arrayPtr(entries.ended_lanes.data(), entries.ended_lanes.size()));
  encode_each(entries.kernels, stored.initKernels(count_of(entries.kernels)), encode_kernel);
  if (const auto& ending = entries.ending) {
    auto stored_ending = stored.initEnding();
    stored_ending.setStatus(ending->status);
    stored_ending.setSignal(ending->signal);
    stored_ending.setSimulated(ending->simulated);
  }
}

Entries decode(schema::Entries::Reader stored, Allowance& memory) {
  Entries entries;
  if (stored.hasSession()) {
    const auto session = stored.getSession();
    entries.session = {session.getToolVersion(),    session.getBackend(),       session.getProgram(),
                       session.getMonotonicStart(), session.getRealtimeStart(), session.getInjected()};
  }
  for (const auto process : paid_for<ProcessInfo>(stored.getProcesses(), memory)) {
    entries.processes.push_back(
        {process.getId(),
         {process.getParent(), process.getForkNumber(), process.getProgram(), process.getArgumentsDigest(),
          process.getRank(), process.getHipVersion(), process.getRules(), process.getReadsClockEarly()}});
  }
  for (const auto devices : paid_for<Profiles>(stored.getDevices(), memory)) {
    auto& profiles = entries.devices[devices.getProcess()];
    for (const auto assignments : paid_for<Profiles>(devices.getProfiles(), memory)) {
      auto& profile = profiles.emplace_back();
      for (const auto assignment : paid_for<std::string>(assignments, memory)) profile.emplace_back(assignment);
    }
  }
  for (const auto lane : paid_for<LaneInfo>(stored.getLanes(), memory)) {
    entries.lanes.push_back({lane.getId(), lane.getProcess(), lane.getThreadKey(), lane.getIsCallbacks()});
  }
  for (const LaneId lane : paid_for<LaneId>(stored.getEndedLanes(), memory)) entries.ended_lanes.push_back(lane);
  for (const auto kernel : paid_for<Kernel>(stored.getKernels(), memory))
    entries.kernels.push_back(decode_kernel(kernel, memory));
  if (stored.hasEnding()) {
    const auto ending = stored.getEnding();
    entries.ending = {ending.getStatus(), ending.getSignal(), ending.getSimulated()};
  }
  return entries;
}

}  // namespace hiptape
