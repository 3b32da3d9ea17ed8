// One call in flight, in the form that every layer passes to the next.
#pragma once

#include <bit>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "device/api/api.hpp"

namespace hiptape {

struct ThreadState;

struct Call {
  // An unmodelled call's signature is unknown, so this many integer arguments are passed along for it.
  static constexpr std::size_t kBlindArguments = 16;

  const Api& api;
  Word* args;                      // One word for each parameter.
  bool per_thread_stream = false;  // The program called the _spt form.
  // Another runtime has already answered, and the outputs hold the handles and addresses that it chose.
  bool following = false;
  // hiptape does not model this call, or this use of it.
  bool unmodelled = false;
  // The model has answered in place of the runtime that it follows, which must not see the call.
  bool withheld = false;
  ThreadState* thread = nullptr;
  Word result = 0;
  mutable std::optional<std::size_t> capacity = {};  // Kept by role::capacity_at.

  std::string symbol() const { return std::string(api.name) + (per_thread_stream ? "_spt" : ""); }
  Error error() const { return api.returns == Returns::status ? static_cast<Error>(result) : Error::Success; }
  void fail(Error error) { result = static_cast<Word>(error); }

  // The memory that pointer parameter `index` refers to. Empty if it is null.
  MutableBytes pointee(std::size_t index) const {
    const Param& param = api.params[index];
    if (args[index] == 0) return {};
    if (param.pass == Pass::list_out) return {pointer_to(args[index]), sizeof(Word)};
    return {pointer_to(args[index]), param.element_size * (param.count != nullptr ? param.count(*this) : 1)};
  }

  // The index of the first plain parameter of this kind, or -1.
  int find(Kind kind) const;

  // The same for the members of the structs that it was given. `field` is null if there is none.
  struct Slot {
    std::size_t param = 0;
    const Field* field = nullptr;
  };
  Slot find_field(Kind kind) const;
};

// A struct's word is its address, so the struct has to outlive the call.
template <class T>
Word to_word(const T& value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<Word>(value);
  } else if constexpr (std::is_class_v<T>) {
    return address_of(&value);
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else {
    return static_cast<Word>(value);
  }
}

template <class T>
T from_word(Word word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(word);
  } else if constexpr (std::is_class_v<T>) {
    return *pointer_to<const T>(word);
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  } else {
    return static_cast<T>(word);
  }
}

// Calls function(leading..., args...), with the words of `args` turned back into the types of Signature.
template <class Signature>
struct Unpack;

template <class Result, class... Args>
struct Unpack<Result(Args...)> {
  template <class Function, class... Leading>
  static Word call(Function function, [[maybe_unused]] const Word* args, Leading&... leading) {
    return [&]<std::size_t... I>(std::index_sequence<I...>)->Word {
      if constexpr (std::is_void_v<Result>) {
        function(leading..., from_word<Args>(args[I])...);
        return 0;
      } else {
        return to_word(function(leading..., from_word<Args>(args[I])...));
      }
    }
    (std::index_sequence_for<Args...>());
  }
};

}  // namespace hiptape
