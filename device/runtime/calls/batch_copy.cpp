// HIP 7's batches of copies, and its three-dimensional copies between peers.
#include "device/runtime/calls/arrays.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

// Of hipMemcpyFlags: those that make a copy a swap, or make it follow a pointer.
constexpr std::uint32_t kSpecialOperations = 0xe00;

// The copies before a bad one are made all the same. Replay takes a failed call to have done nothing, so that is
// modelled only where the host cannot see them.
template <class Issuer>
Error issue_each(Caller& caller, std::uint64_t count, std::uint64_t* failed, const Issuer& issue) {
  bool writes_host = false;
  for (std::uint64_t i = 0; i < count; ++i) {
    Address target = 0;
    if (const Error error = issue(i, target); error != Success) {
      answer_if_asked(failed, i);
      return writes_host ? caller.unmodelled() : error;
    }
    writes_host = writes_host || (target != 0 && caller.runtime.memory.locate(target).is_on_host());
  }
  answer_if_asked(failed, UINT64_MAX);
  return Success;
}

Memcpy3DParams plain_form(Caller& caller, const BatchCopy3D& copy) {
  using Operand = BatchCopy3D::Operand;
  const auto array_of = [](const Operand& side) { return Handle{side.type == Operand::kArray ? side.source : 0}; };
  const auto position_of = [](const Operand& side) { return side.type == Operand::kArray ? side.at : Position{}; };
  const auto element =
      std::max<std::uint64_t>({element_size(caller, array_of(copy.src)), element_size(caller, array_of(copy.dst)), 1});
  const auto pointer_of = [&](const Operand& side) {
    if (side.type != Operand::kPointer) return PitchedPointer{};
    const std::uint64_t row = side.at.x != 0 ? side.at.x : copy.extent.width;
    return PitchedPointer{side.source, row * element, row, side.at.y != 0 ? side.at.y : copy.extent.height};
  };
  return {array_of(copy.src),    position_of(copy.src), pointer_of(copy.src), array_of(copy.dst),
          position_of(copy.dst), pointer_of(copy.dst),  copy.extent,          CopyKind::inferred};
}

Error plain_form(const Caller& caller, const PeerCopy3D* copy, Memcpy3DParams& params) {
  if (copy == nullptr) return InvalidValue;
  if (!caller.runtime.has_device(copy->srcDevice) || !caller.runtime.has_device(copy->dstDevice)) return InvalidDevice;
  params = {copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
            copy->dstPos,   copy->dstPtr, copy->extent, CopyKind::device_to_device};
  return Success;
}

}  // namespace

// Attributes are hints. The first releases refuse them, so only another runtime's word lets them pass.
Error hipMemcpyBatchAsync(Caller& caller, const Address* to, const Address* from, const std::uint64_t* sizes,
                          std::uint64_t count, const CopyAttributes* attributes, const std::uint64_t*,
                          std::uint64_t attribute_count, std::uint64_t* failed, Handle stream) {
  if (find_stream(caller, stream) == nullptr) return InvalidHandle;
  if (to == nullptr || from == nullptr || sizes == nullptr || count == 0) return InvalidValue;
  if (!caller.call.following) {
    if (failed == nullptr) return InvalidValue;
    if (attribute_count > 0) return NotSupported;
  }
  for (const CopyAttributes& given : std::span(attributes, attributes != nullptr ? attribute_count : 0)) {
    if ((given.flags & kSpecialOperations) != 0) return caller.unmodelled();
  }
  return issue_each(caller, count, failed, [&](std::uint64_t i, Address& target) {
    target = to[i];
    return sizes[i] == 0 ? InvalidValue : hipMemcpyAsync(caller, to[i], from[i], sizes[i], CopyKind::inferred, stream);
  });
}

Error hipMemcpy3DBatchAsync(Caller& caller, std::uint64_t count, const BatchCopy3D* copies, std::uint64_t* failed,
                            std::uint64_t flags, Handle stream) {
  if (flags != 0 || copies == nullptr || count == 0) return InvalidValue;
  if (find_stream(caller, stream) == nullptr) return InvalidHandle;
  return issue_each(caller, count, failed, [&](std::uint64_t i, Address& target) {
    const Memcpy3DParams params = plain_form(caller, copies[i]);
    target = params.dstPtr.ptr;
    return hipMemcpy3DAsync(caller, &params, stream);
  });
}

Error hipMemcpy3DPeer(Caller& caller, const PeerCopy3D* copy) {
  Memcpy3DParams params{};
  HIPTAPE_TRY(plain_form(caller, copy, params));
  return hipMemcpy3D(caller, &params);
}

Error hipMemcpy3DPeerAsync(Caller& caller, const PeerCopy3D* copy, Handle stream) {
  Memcpy3DParams params{};
  HIPTAPE_TRY(plain_form(caller, copy, params));
  return hipMemcpy3DAsync(caller, &params, stream);
}

}  // namespace hiptape::calls
