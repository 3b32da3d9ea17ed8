#include "device/runtime/calls/handlers.hpp"

namespace hiptape::calls {
namespace {

Error describe_known(Error error, const char* text, const char** output) {
  HIPTAPE_TRY(answer(output, text));
  return name_of(static_cast<int>(error), kErrorNames).empty() ? InvalidValue : Success;
}

}  // namespace

Error hipGetLastError(Caller& caller) { return std::exchange(caller.thread.last_error, Success); }
Error hipPeekAtLastError(Caller& caller) { return caller.thread.last_error; }

Error hipExtGetLastError(Caller& caller) {
  if (caller.runtime.options.rules < 7) return hipGetLastError(caller);
  return std::exchange(caller.thread.last_result, Success);
}

const char* hipGetErrorName(Caller&, Error error) { return error_name(error); }

const char* hipGetErrorString(Caller& caller, Error error) {
  return caller.runtime.is_before(5, 3) ? error_name(error) : error_message(error);
}

Error hipDrvGetErrorName(Caller&, Error error, const char** text) {
  return describe_known(error, error_name(error), text);
}

Error hipDrvGetErrorString(Caller&, Error error, const char** text) {
  return describe_known(error, error_message(error), text);
}

}  // namespace hiptape::calls
