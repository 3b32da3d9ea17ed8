// The device code that a program has registered or loaded.
#pragma once

#include <atomic>
#include <map>
#include <unordered_map>

#include "device/api/abi_arrays.hpp"
#include "device/code/code_object.hpp"
#include "device/runtime/objects.hpp"
#include "device/runtime/registry.hpp"

namespace hiptape {

class KernelPattern;
struct Module;

struct Function {
  Module* module;
  std::string_view name;  // In the program's own memory, or in the module's code.
  Address host_key = 0;
  Handle handle = Handle::null;    // Once the program has asked for one.
  const Kernel* kernel = nullptr;  // Once it has been used.
  bool skipped = false;
  int max_dynamic_shared = -1;  // From hipFuncSetAttribute, as is the next.
  int carveout = 0;
  std::vector<const KernelPattern*> patterns = {};  // Those of Runtime::watched_kernels that match it.
  std::shared_ptr<Attachment> native = {};
};

struct Symbol {
  Module* module;
  std::string name;
  std::uint64_t size;
  Address host_key = 0;
  std::map<int, Allocation*> storage = {};  // By device, once it has been used there.
  Allocation* managed = nullptr;            // Instead, for a __managed__ variable.
};

struct Module {
  Handle handle = Handle::null;
  const std::byte* fat_binary = nullptr;  // Unread until a kernel or variable of it is used.
  bool read = false;
  bool lack_reported = false;
  bool is_library = false;
  std::unique_ptr<CodeObject> code;  // Null if there is none for the device.
  std::multimap<std::string_view, Function> functions;
  std::map<std::string, Symbol, std::less<>> symbols;
  std::vector<Address> symbol_keys;
  std::map<std::string, TextureReference> texture_references;  // Those that hipModuleGetTexRef has handed out.
};

class Program {
 public:
  Registry<Module> modules;

  // A key that is registered twice keeps its first meaning.
  void register_function(Module& module, Address host_key, std::string_view name);
  void register_symbol(Module& module, Address host_key, std::string_view name, std::uint64_t size);
  void name_function(Function& function, Handle handle);
  void remove(Module& module);

  Function* function_at(Address host_key) const { return find(functions_by_key_, host_key); }
  Function* function(Handle handle) const { return find(functions_by_handle_, handle); }
  Function* function_for(Word key_or_handle) const {
    Function* registered = function_at(key_or_handle);
    return registered != nullptr ? registered : function(Handle{key_or_handle});
  }
  Symbol* symbol_at(Address host_key) const { return find(symbols_by_key_, host_key); }

  // The targets of a few of the fat binaries: the first and last that were registered.
  std::vector<std::vector<Target>> sample_targets() const;

  // Changes whenever a key or handle may have changed its meaning. It can be read without the Runtime's lock.
  std::uint64_t generation() const { return generation_.load(std::memory_order_acquire); }

 private:
  template <class Key, class T>
  static T* find(const std::unordered_map<Key, T*>& map, Key key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : found->second;
  }

  std::unordered_map<Address, Function*> functions_by_key_;
  std::unordered_map<Handle, Function*> functions_by_handle_;
  std::unordered_map<Address, Symbol*> symbols_by_key_;
  std::atomic<std::uint64_t> generation_ = 1;
};

}  // namespace hiptape
