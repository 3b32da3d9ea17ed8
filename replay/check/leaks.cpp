// A leak is what the program has lost when main returns, and no destructor ends afterwards. Libraries and caches keep
// memory and handles until exit on purpose, but they also keep a pointer.
#include <sys/auxv.h>
#include <unistd.h>

#include <csignal>

#include "device/host.hpp"
#include "device/support/quantity.hpp"
#include "device/support/text.hpp"
#include "replay/capture/stack.hpp"
#include "replay/check/checker.hpp"
#include "replay/check/own_memory.hpp"

namespace hiptape {
namespace {

std::string executable() { return module_at(getauxval(AT_PHDR)); }

// Its variables lead to all of the heap.
bool is_c_library(const std::string& module) { return module.find("/libc.so") != std::string::npos; }

// If the program calls exit, the destructors of its local variables never run.
bool has_main_returned() {
  const auto is_programs = [](const StackFrame& frame) { return !is_c_library(frame.module); };
  return std::ranges::count_if(program_stack(), is_programs) <= 1;  // The entry point.
}

bool is_other_running_thread(pid_t thread) { return thread != gettid() && tgkill(getpid(), thread, 0) == 0; }

}  // namespace

// The main thread's own variables are destroyed first of all, while static ones are whole.
void Checker::watch_for_exit() {
  struct Watch {
    Checker& checker;
    ~Watch() { checker.find_lost_resources(); }
  };
  static thread_local const Watch watch{*this};
}

void Checker::find_lost_resources() {
  const RuntimeScope inside;
  if (!has_main_returned()) return;
  std::vector<AddressRange> ranges;
  std::set<std::string> modules;
  std::unordered_set<Address> handles;  // A real runtime's are pointers, and lead to all that it knows.
  {
    const std::scoped_lock lock(runtime_.mutex);
    std::set<const Site*> sites;
    for (const auto& [start, resource] : resources_.alive()) {
      if (!resource.is_memory()) handles.insert(start);
      if (resource.memory == MemoryKind::registered || is_other_running_thread(resource.maker)) continue;
      ranges.push_back(resource.range);
      if (!sites.insert(resource.made).second) continue;
      for (const StackFrame& frame : resource.made->stack) modules.insert(frame.module);
    }
    for (const auto& module : runtime_.program.modules.all()) handles.insert(to_word(module->handle));
  }
  if (ranges.empty()) return;
  std::erase_if(modules, is_c_library);
  modules.insert(executable());
  // This takes the loader's lock, whose holder may be waiting for the Runtime's.
  const std::vector<bool> held = held_by_statics(ranges, modules, std::move(handles));

  const std::scoped_lock lock(runtime_.mutex);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const auto entry = resources_.alive().find(ranges[i].begin);
    if (entry != resources_.alive().end()) entry->second.is_lost = !held[i];
  }
}

void Checker::report_leaks() {
  struct Leak {
    const Resource* example;
    std::uint64_t count, bytes;
  };
  std::map<std::size_t, Leak> leaks;  // By the site's number.
  for (const auto& [start, resource] : resources_.alive()) {
    if (!resource.is_lost) continue;
    Leak& leak = leaks[resource.made->number];
    leak = {&resource, leak.count + 1, leak.bytes + resource.size()};
  }
  const std::string program = executable();
  for (const auto& [number, leak] : leaks) {
    const Resource& resource = *leak.example;
    const std::vector<StackFrame>& stack = resource.made->stack;
    // A library may make one of something for the life of the process, and keep it where this cannot see.
    if (leak.count == 1 && (stack.empty() || stack.front().module != program)) continue;
    if (resource.is_memory()) {
      report(formatted("leak: {} of {} in {}, never freed", size_text(leak.bytes), resource.noun(),
                       counted(leak.count, "block")),
             {{"allocated at", resource.made}});
    } else {
      report(formatted("leak: {}, never destroyed", counted(leak.count, resource.noun())),
             {{"created at", resource.made}});
    }
  }
}

}  // namespace hiptape
