// What the API table (table.inc) says about each call, as data. Recording, matching, printing and injection
// interpret these descriptions; none of them knows a particular call.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "device/api/error.hpp"
#include "device/support/bytes.hpp"

namespace hiptape {

struct Call;

// What one scalar means.
enum class Kind : std::uint8_t {
  integer,  // Signed. Enumerations too.
  natural,  // Unsigned.
  bits,
  real,
  chars,    // A NUL-terminated array inside an output.
  address,  // Of device or host memory.
  stream,
  event,
  module,
  object,         // Any other handle.
  kernel,         // The host key of a registered kernel.
  function,       // A hipFunction_t.
  symbol,         // The host shadow of a device variable.
  kernel_params,  // The two ways to pass a kernel its arguments.
  kernel_extra,
  stream_callback,
  host_function,
  user_data,  // For the callback beside it.
  opaque,     // Only whether it is null matters.
};

constexpr bool is_handle(Kind kind) { return kind >= Kind::stream && kind <= Kind::object; }

// A scalar at a place in a parameter. A plain parameter has one field, with no name.
struct Field {
  std::string_view name;
  Kind kind;
  std::uint16_t offset;
  std::uint16_t size;
  std::span<const Enumerator> enumerators = {};
  std::int16_t tag = -1;   // For a member of a union: the element's first word when the union holds it.
  bool is_result = false;  // The call writes it into a struct that it otherwise only reads.
  // For a value that no one member holds, in a struct that the call only reads.
  Word (*derive)(const std::byte* element) = nullptr;

  // Its value in `element`, widened to a word. 0 if the element's union holds another member.
  Word read(const std::byte* element) const;
};

// How a parameter's word leads to its fields.
enum class Pass : std::uint8_t {
  value,     // It is the field.
  copy,      // It points to a struct that the program passed by value.
  in,        // It points to elements that the call reads,
  out,       // writes,
  in_out,    // or both.
  text,      // It points to a string that the call reads.
  path,      // The same, but replay does not compare it.
  text_out,  // It points to where the call puts a pointer to a string that lasts,
  list_out,  // or to elements that it owns.
};

struct Param {
  std::string_view name;
  Pass pass;
  std::span<const Field> fields;
  std::uint32_t element_size;
  std::size_t (*count)(const Call&);  // The number of elements; null means one.

  constexpr bool is_output() const { return pass == Pass::out || pass == Pass::in_out || pass >= Pass::text_out; }
};

enum class Returns : std::uint8_t { status, smi_status, number, text, nothing };

enum class Family : std::uint8_t {
  device,
  error,
  memory,
  copy,
  set,
  stream,
  event,
  module,
  launch,
  graph,
  texture,
  context,
  interop,
  tools,
  smi,
  host,
};

using Traits = std::uint32_t;
namespace trait {
inline constexpr Traits Plain = 0;
// Changes nothing, so replay lets a program make more or fewer of them.
inline constexpr Traits Query = 1U << 0;
// A query whose answer depends on its arguments alone.
inline constexpr Traits Constant = Query | 1U << 1;
// A query whose success tells the host that work has finished.
inline constexpr Traits Poll = Query | 1U << 2;
// Does nothing but wait for work.
inline constexpr Traits Waits = 1U << 3;
// Emitted by the compiler, or answered inside the process whatever the device: no part of a trace.
inline constexpr Traits Local = 1U << 4;
// Touches only the calling thread's state, and takes no lock.
inline constexpr Traits Unlocked = 1U << 5;
// Works on a machine with no device, and does not start the runtime.
inline constexpr Traits Deviceless = 1U << 6;
// Answered by the stand-in whatever the back end, at most by making other calls.
inline constexpr Traits InProcess = Local | Unlocked | Deviceless | 1U << 24;
// Answered by ROCm's own library whatever the back end.
inline constexpr Traits PassedOn = InProcess | 1U << 25;
// Leaves the last error to its handler.
inline constexpr Traits OwnsLastError = 1U << 7;
// Exported, and forwarded to a real runtime, but neither mocked nor replayed.
inline constexpr Traits Unmodelled = 1U << 8;
// A query that a model can only estimate.
inline constexpr Traits Measured = Query | 1U << 9;
// Gives up one object. Programs often keep theirs by address, so the order of a run of these is left to chance.
inline constexpr Traits Releases = 1U << 10;
// A stream capture may forbid it.
inline constexpr Traits Unsafe = 1U << 16;
// Gives back what the program passed earlier, its own pointers included. Those differ from run to run.
inline constexpr Traits Recalled = Query | Local;

// The errors that a call with valid arguments can really return.
inline constexpr Error NeverFails[] = {Error::Success};
inline constexpr Error NoGpu[] = {Error::NoDevice};
inline constexpr Error BadDevice[] = {Error::InvalidDevice};
inline constexpr Error NoMemory[] = {Error::OutOfMemory};
inline constexpr Error Faults[] = {Error::IllegalAddress, Error::LaunchFailure};  // Of an earlier kernel.
inline constexpr Error Refused[] = {Error::InvalidConfiguration, Error::InvalidDeviceFunction, Error::OutOfMemory};
inline constexpr Error NoCode[] = {Error::NoBinaryForGpu, Error::OutOfMemory};
inline constexpr Error NoKernel[] = {Error::InvalidDeviceFunction};
inline constexpr Error NoName[] = {Error::NotFound};
inline constexpr Error NoSymbol[] = {Error::InvalidSymbol};
}  // namespace trait

// A call's number in traces. It never changes.
enum class ApiId : std::uint16_t {
#define HIPTAPE_ROW(family, result, id, name, ...) name = id,
#define HIPTAPE_UNMODELLED_ROW(family, id, name, node) name = id,
#include "device/api/table.inc"
};

struct Api {
  ApiId id;
  std::uint16_t index;    // Its place in all_apis(), for tables of this build alone.
  std::string_view name;  // A literal, so it ends in NUL.
  std::string_view node;  // Its symbol version; empty outside HIP.
  Family family;
  Returns returns;
  Traits traits;
  std::span<const Error> errors;
  std::span<const Param> params;
  // Derived from `params`.
  bool has_outputs;
  bool has_callback;
  std::uint16_t words;  // How many words the parameters take in a record.

  bool is(Traits wanted) const { return (traits & wanted) == wanted; }
};

// Each row's place in the table.
enum class ApiIndex : std::uint16_t {
#define HIPTAPE_ROW(family, result, id, name, ...) name,
#define HIPTAPE_UNMODELLED_ROW(family, id, name, node) name,
#include "device/api/table.inc"
  count
};

inline constexpr std::size_t kApiCount = static_cast<std::size_t>(ApiIndex::count);
extern const Api kApis[kApiCount];

inline std::span<const Api> all_apis() { return kApis; }
inline const Api& api_at(ApiIndex index) { return kApis[static_cast<std::size_t>(index)]; }

namespace detail {
extern const std::span<const std::uint16_t> kIndexById;  // kApiCount where there is no such id.
}

// Null if this build does not know it.
inline const Api* find_api(ApiId id) {
  const auto number = static_cast<std::size_t>(id);
  const std::size_t index = number < detail::kIndexById.size() ? detail::kIndexById[number] : kApiCount;
  return index < kApiCount ? &kApis[index] : nullptr;
}
const Api* find_api(std::string_view name);
std::string_view name_of(Family family);

}  // namespace hiptape
