#include "replay/capture/stack.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <filesystem>
#include <map>

#include "device/host.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxFrames = 64;

const link_map* object_at(Address address) {
  dl_find_object found{};
  return _dl_find_object(pointer_to(address), &found) == 0 ? found.dlfo_link_map : nullptr;
}

bool is_hiptapes(const link_map* object) {
  return object == object_at(address_of(&kMaxFrames)) || object == object_at(address_of(&hiptape_process));
}

std::string path_of(const link_map& object) {
  std::error_code ignored;
  return std::filesystem::canonical(*object.l_name != '\0' ? object.l_name : "/proc/self/exe", ignored);
}

// On x86-64 a return address lies just below the frame address of the function that returns to it.
_Unwind_Reason_Code add_return(_Unwind_Context* context, void* list) {
  auto& returns = *static_cast<std::vector<Return>*>(list);
  const Return step{_Unwind_GetCFA(context) - sizeof(Address), _Unwind_GetIP(context)};
  if (step.address != 0 && (!returns.empty() || !is_hiptapes(object_at(step.address)))) returns.push_back(step);
  return returns.size() < kMaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

std::vector<StackFrame> program_stack() { return frames_of(return_addresses()); }

std::vector<Return> program_returns() {
  std::vector<Return> returns;
  _Unwind_Backtrace(add_return, &returns);
  return returns;
}

std::vector<Address> return_addresses() {
  std::vector<Address> addresses;
  for (const Return& step : program_returns()) {
    const link_map* object = object_at(step.address);
    if (object != nullptr && !is_hiptapes(object)) addresses.push_back(step.address);
  }
  return addresses;
}

std::vector<StackFrame> frames_of(std::span<const Address> returns) {
  std::vector<StackFrame> stack;
  std::map<const link_map*, std::string> paths;  // Each takes several system calls.
  for (const Address address : returns) {
    const link_map* object = object_at(address);
    std::string& path = paths[object];
    if (path.empty()) path = path_of(*object);
    stack.push_back({path, address - object->l_addr});
  }
  return stack;
}

std::string module_at(Address address) {
  const link_map* object = object_at(address);
  return object != nullptr ? path_of(*object) : std::string();
}

}  // namespace hiptape
