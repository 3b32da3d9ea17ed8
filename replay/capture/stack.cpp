#include "replay/capture/stack.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <filesystem>

#include "device/host.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxFrames = 64;

const link_map* object_at(Address address) {
  dl_find_object found{};
  return _dl_find_object(pointer_to(address), &found) == 0 ? found.dlfo_link_map : nullptr;
}

std::string path_of(const link_map& object) {
  std::error_code ignored;
  return std::filesystem::canonical(*object.l_name != '\0' ? object.l_name : "/proc/self/exe", ignored);
}

}  // namespace

std::vector<StackFrame> program_stack() { return frames_of(return_addresses()); }

std::vector<Address> return_addresses() {
  std::vector<Address> returns;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* list) {
        auto& addresses = *static_cast<std::vector<Address>*>(list);
        addresses.push_back(_Unwind_GetIP(context));
        return addresses.size() < kMaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &returns);
  const link_map* stand_in = object_at(address_of(&kMaxFrames));
  const link_map* host_library = object_at(address_of(&hiptape_process));
  std::erase_if(returns, [&](Address address) {
    const link_map* object = object_at(address);
    return object == nullptr || object == stand_in || object == host_library;
  });
  return returns;
}

std::vector<StackFrame> frames_of(std::span<const Address> returns) {
  std::vector<StackFrame> stack;
  for (const Address address : returns) {
    const link_map* object = object_at(address);
    stack.push_back({path_of(*object), address - object->l_addr});
  }
  return stack;
}

std::string module_at(Address address) {
  const link_map* object = object_at(address);
  return object != nullptr ? path_of(*object) : std::string();
}

}  // namespace hiptape
