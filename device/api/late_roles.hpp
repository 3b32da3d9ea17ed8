// The roles of sharing between processes, and of HIP 7's additions. A part of roles.hpp.
#pragma once

#include "device/api/abi_7.hpp"
#include "device/api/roles.hpp"
#include "device/api/sharing_abi.hpp"

namespace hiptape::role {

// A file descriptor that the call opens. As with any handle, the program gets the model's: in replay, one that works.
using Descriptor = Scalar<std::int32_t, Kind::object>;
using hipLaunchAttributeID = Scalar<LaunchAttributeId, Kind::integer>;

template <class T, Word (*Derive)(const T&)>
constexpr Field derived(std::string_view name, Kind kind) {
  const auto from_bytes = [](const std::byte* element) { return Derive(load<T>(element)); };
  return {.name = name, .kind = kind, .offset = 0, .size = sizeof(Word), .derive = from_bytes};
}

// Its other bytes may be whatever the program had there.
template <class T>
struct Shared : Struct<T> {
  static constexpr std::uint16_t kName = offsetof(T, name);
  static constexpr Field fields[] = {{"name[0]", Kind::bits, kName, 8},
                                     {"name[1]", Kind::bits, kName + 8, 8},
                                     {"name[2]", Kind::bits, kName + 16, 8},
                                     {"name[3]", Kind::bits, kName + 24, 8}};
};

using hipIpcMemHandle_t = Shared<IpcMemoryHandle>;
using hipIpcEventHandle_t = Shared<IpcEventHandle>;
using hipMemPoolPtrExportData = Shared<PoolPointerExport>;

// clang-format off

template <class Layout>
struct LaunchConfig_of : Struct<Layout> {
  using Type = Layout;
  static Word is_cooperative(const Layout& config) { return config.is_cooperative() ? 1 : 0; }
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(gridDim.x, Uint), HIPTAPE_FIELD(gridDim.y, Uint), HIPTAPE_FIELD(gridDim.z, Uint),
      HIPTAPE_FIELD(blockDim.x, Uint), HIPTAPE_FIELD(blockDim.y, Uint), HIPTAPE_FIELD(blockDim.z, Uint),
      HIPTAPE_FIELD(sharedMemBytes, Size), HIPTAPE_FIELD(stream, hipStream_t), HIPTAPE_FIELD(numAttrs, Int),
      derived<Layout, is_cooperative>("cooperative", Kind::integer)};
};
using hipLaunchConfig_t = LaunchConfig_of<LaunchConfig>;
using HIP_LAUNCH_CONFIG = LaunchConfig_of<DriverLaunchConfig>;

struct hipMemcpyAttributes : Struct<CopyAttributes> {
  static constexpr Field fields[] = {HIPTAPE_FIELD(srcAccessOrder, Int), HIPTAPE_FIELD(flags, Flags)};
};

// A member of an operand, or 0 if that is of the other type.
template <BatchCopy3D::Operand BatchCopy3D::*Side, std::int32_t Type>
Word operand_source(const BatchCopy3D& copy) { return (copy.*Side).type == Type ? (copy.*Side).source : 0; }
template <BatchCopy3D::Operand BatchCopy3D::*Side>
Word operand_z(const BatchCopy3D& copy) {
  return (copy.*Side).type == BatchCopy3D::Operand::kArray ? (copy.*Side).at.z : 0;
}

#define HIPTAPE_OPERAND_FIELDS(side) \
  derived<Type, operand_source<&Type::side, Type::Operand::kPointer>>(#side ".ptr", Kind::address), \
  derived<Type, operand_source<&Type::side, Type::Operand::kArray>>(#side ".array", Kind::object), \
  HIPTAPE_FIELD(side.at.x, Size), HIPTAPE_FIELD(side.at.y, Size), \
  derived<Type, operand_z<&Type::side>>(#side ".at.z", Kind::natural)
struct hipMemcpy3DBatchOp : Struct<BatchCopy3D> {
  static constexpr Field fields[] = {
      HIPTAPE_OPERAND_FIELDS(src), HIPTAPE_OPERAND_FIELDS(dst), HIPTAPE_FIELD(extent.width, Size),
      HIPTAPE_FIELD(extent.height, Size), HIPTAPE_FIELD(extent.depth, Size)};
};
#undef HIPTAPE_OPERAND_FIELDS

struct hipMemcpy3DPeerParms : Struct<PeerCopy3D> {
  static constexpr Field fields[] = {
      HIPTAPE_PITCHED_SIDE_FIELDS(src), HIPTAPE_FIELD(srcDevice, Int), HIPTAPE_PITCHED_SIDE_FIELDS(dst),
      HIPTAPE_FIELD(dstDevice, Int), HIPTAPE_FIELD(extent.width, Size), HIPTAPE_FIELD(extent.height, Size),
      HIPTAPE_FIELD(extent.depth, Size)};
};

// clang-format on

}  // namespace hiptape::role
