// hiptape's layouts and enumerators against the installed HIP headers, 5.2's or 6.4's. To compile is to pass.
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

#include <cstddef>

#include "device/api/abi_arrays.hpp"
#include "device/api/graph_abi.hpp"
#include "device/api/sharing_abi.hpp"

namespace hiptape {
namespace {

constexpr HipVersion kVersion = hip_version(HIP_VERSION_MAJOR, HIP_VERSION_MINOR);

// Within STRUCT(Ours, Theirs), AS(our member, theirs) and SAME(member) compare places and sizes.
#define STRUCT(OurType, TheirType, ...)            \
  struct Check##OurType {                          \
    using Ours = OurType;                          \
    using Theirs = ::TheirType;                    \
    static_assert(sizeof(Ours) == sizeof(Theirs)); \
    __VA_ARGS__                                    \
  }
#define AS(ours, theirs)                                           \
  static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs)); \
  static_assert(sizeof(std::declval<Ours>().ours) == sizeof(std::declval<Theirs>().theirs));
#define SAME(member) AS(member, member)
#define VALUE(ours, theirs) static_assert(static_cast<long>(ours) == static_cast<long>(theirs))

// clang-format off
// NOLINTBEGIN(bugprone-sizeof-expression)
STRUCT(Dim3, dim3, SAME(x) SAME(y) SAME(z));
STRUCT(Extent, hipExtent, SAME(width) SAME(height) SAME(depth));
STRUCT(Position, hipPos, SAME(x) SAME(y) SAME(z));
STRUCT(PitchedPointer, hipPitchedPtr, SAME(ptr) SAME(pitch) SAME(xsize) SAME(ysize));
STRUCT(Uuid, hipUUID, SAME(bytes));
STRUCT(ChannelFormat, hipChannelFormatDesc, SAME(x) SAME(y) SAME(z) SAME(w) SAME(f));
STRUCT(Memcpy3DParams, hipMemcpy3DParms,
       SAME(srcArray) SAME(srcPos) SAME(srcPtr) SAME(dstArray) SAME(dstPos) SAME(dstPtr) SAME(extent) SAME(kind));
STRUCT(PointerAttributes, hipPointerAttribute_t,
       SAME(device) SAME(devicePointer) SAME(hostPointer) SAME(isManaged) SAME(allocationFlags));
STRUCT(FunctionAttributes, hipFuncAttributes,
       SAME(binaryVersion) SAME(cacheModeCA) SAME(constSizeBytes) SAME(localSizeBytes) SAME(maxDynamicSharedSizeBytes)
       SAME(maxThreadsPerBlock) SAME(numRegs) SAME(preferredShmemCarveout) SAME(ptxVersion) SAME(sharedSizeBytes));
STRUCT(LaunchParams, hipLaunchParams, SAME(func) SAME(gridDim) SAME(blockDim) SAME(args) SAME(sharedMem) SAME(stream));

#define FORMAT(ours) AS(ours.type, Format) AS(ours.channels, NumChannels)
STRUCT(ArrayDescriptor, HIP_ARRAY_DESCRIPTOR, SAME(Width) SAME(Height) FORMAT(format));
STRUCT(Array3DDescriptor, HIP_ARRAY3D_DESCRIPTOR, SAME(Width) SAME(Height) SAME(Depth) FORMAT(format) SAME(Flags));

#define RESOURCE(in) \
  AS(in resType, resType) AS(in source, res.linear.devPtr) AS(in source, res.pitch2D.devPtr) \
  AS(in width, res.linear.sizeInBytes) AS(in width, res.pitch2D.width) AS(in height, res.pitch2D.height) \
  AS(in pitchInBytes, res.pitch2D.pitchInBytes)
STRUCT(ResourceDesc, hipResourceDesc, RESOURCE() AS(source, res.array.array) AS(format, res.linear.desc));
STRUCT(DriverResourceDesc, HIP_RESOURCE_DESC,
       RESOURCE(resource.) AS(resource.format.type, res.linear.format)
       AS(resource.format.channels, res.pitch2D.numChannels) SAME(flags));

#define SAMPLING \
  SAME(addressMode) SAME(filterMode) AS(mipmap.maxAnisotropy, maxAnisotropy) AS(mipmap.filterMode, mipmapFilterMode) \
  AS(mipmap.levelBias, mipmapLevelBias) AS(mipmap.minLevelClamp, minMipmapLevelClamp) \
  AS(mipmap.maxLevelClamp, maxMipmapLevelClamp)
STRUCT(TextureDesc, hipTextureDesc, SAMPLING SAME(readMode) SAME(sRGB) SAME(borderColor) SAME(normalizedCoords));
STRUCT(DriverTextureDesc, HIP_TEXTURE_DESC, SAMPLING SAME(flags) SAME(borderColor));
STRUCT(TextureReference, textureReference,
       SAMPLING SAME(normalized) SAME(readMode) SAME(channelDesc) SAME(sRGB) SAME(textureObject) SAME(numChannels)
       SAME(format));
STRUCT(ResourceViewDesc, hipResourceViewDesc,
       SAME(format) SAME(width) SAME(height) SAME(depth) SAME(firstMipmapLevel) SAME(lastMipmapLevel) SAME(firstLayer)
       SAME(lastLayer));
STRUCT(DriverResourceViewDesc, HIP_RESOURCE_VIEW_DESC, AS(view.lastLayer, lastLayer));

#define SIDES(member) AS(src.member, src##member) AS(dst.member, dst##member)
#define COPY_2D \
  SIDES(XInBytes) SIDES(Y) SIDES(MemoryType) SIDES(Host) SIDES(Device) SIDES(Array) SIDES(Pitch) SAME(WidthInBytes) \
  SAME(Height)
using ThisCopy3D = std::conditional_t<HIP_VERSION_MAJOR >= 6, DriverCopy3D, OldDriverCopy3D>;
STRUCT(DriverCopy2D, hip_Memcpy2D, COPY_2D);
STRUCT(ThisCopy3D, HIP_MEMCPY3D, COPY_2D SIDES(Z) SIDES(LOD) SIDES(Height) SAME(Depth));

STRUCT(AccessDescription, hipMemAccessDesc, SAME(location) SAME(flags));
STRUCT(PoolProperties, hipMemPoolProps, SAME(allocType) SAME(handleTypes) SAME(location) SAME(win32SecurityAttributes));
STRUCT(KernelNodeParams, hipKernelNodeParams,
       SAME(blockDim) SAME(extra) SAME(func) SAME(gridDim) SAME(kernelParams) SAME(sharedMemBytes));
STRUCT(MemsetParams, hipMemsetParams, SAME(dst) SAME(elementSize) SAME(height) SAME(pitch) SAME(value) SAME(width));
STRUCT(HostNodeParams, hipHostNodeParams, SAME(fn) SAME(userData));
using ThisAllocation = std::conditional_t<(kVersion < hip_version(5, 3)), OldAllocationProperties, AllocationProperties>;
STRUCT(ThisAllocation, hipMemAllocationProp,
       SAME(type) SAME(requestedHandleType) SAME(location) SAME(win32HandleMetaData));
STRUCT(IpcMemoryHandle, hipIpcMemHandle_t);
STRUCT(IpcEventHandle, hipIpcEventHandle_t);
STRUCT(PoolPointerExport, hipMemPoolPtrExportData);
VALUE(kFileDescriptorHandle, hipMemHandleTypePosixFileDescriptor);

#if HIP_VERSION_MAJOR >= 6
STRUCT(AllocNodeParams, hipMemAllocNodeParams,
       SAME(poolProps) SAME(accessDescs) SAME(accessDescCount) SAME(bytesize) SAME(dptr));
STRUCT(InstantiateParams, hipGraphInstantiateParams, SAME(errNode_out) SAME(flags) SAME(result_out) SAME(uploadStream));
STRUCT(NodeParams, hipGraphNodeParams, SAME(type) SAME(kernel) SAME(memcpy) SAME(memset) SAME(alloc) SAME(reserved2));
STRUCT(FunctionLaunchParams, hipFunctionLaunchParams,
       SAME(function) AS(gridDim.x, gridDimX) AS(blockDim.z, blockDimZ) SAME(sharedMemBytes) SAME(hStream)
       SAME(kernelParams));
struct CheckProperties {
  using Ours = DeviceProperties;
  using Theirs = ::hipDeviceProp_t;
  static_assert(sizeof(Ours) == sizeof(Theirs));
#define HIPTAPE_PROPERTY(type, name, bound) SAME(name)
#include "device/api/properties.inc"
};

#define HIPTAPE_ERROR(code, name, message) VALUE(code, hipError##name);
#include "device/api/errors.inc"
// HIP 7 added this one.
[[maybe_unused]] constexpr int hipDeviceAttributeNumberOfXccs = static_cast<int>(DeviceAttribute::NumberOfXccs);
#define HIPTAPE_ATTRIBUTE(value, name, answer) VALUE(value, hipDeviceAttribute##name);
#include "device/api/attributes.inc"

VALUE(memory_type_numbers(kVersion).unregistered, hipMemoryTypeUnregistered);
VALUE(memory_type_numbers(kVersion).managed, hipMemoryTypeManaged);
VALUE(CopyKind::device_to_device_no_cu, hipMemcpyDeviceToDeviceNoCU);
#else
STRUCT(OldDeviceProperties, hipDeviceProp_t,
       HIPTAPE_OLD_PROPERTIES_HEAD(SAME) SAME(gcnArch) HIPTAPE_OLD_PROPERTIES_TAIL(SAME));
#define IMAGE SAME(data) SAME(desc) SAME(type) SAME(width) SAME(height) SAME(depth)
STRUCT(PublicArray, hipArray, IMAGE FORMAT(format) SAME(isDrv) SAME(textureType));
STRUCT(PublicMipmappedArray, hipMipmappedArray,
       IMAGE SAME(min_mipmap_level) SAME(max_mipmap_level) SAME(flags) AS(format.type, format));

// HIP 5.2 lacks some of the names, so these are a sample from across each range.
VALUE(Error::InvalidPitchValue, hipErrorInvalidPitchValue);
VALUE(Error::NotReady, hipErrorNotReady);
VALUE(Error::StreamCaptureWrongThread, hipErrorStreamCaptureWrongThread);
VALUE(DeviceAttribute::MultiprocessorCount, hipDeviceAttributeMultiprocessorCount);
VALUE(DeviceAttribute::WarpSize, hipDeviceAttributeWarpSize);
VALUE(DeviceAttribute::ImageSupport, hipDeviceAttributeImageSupport);
#endif
// NOLINTEND(bugprone-sizeof-expression)
// clang-format on

VALUE(memory_type_numbers(kVersion).host, hipMemoryTypeHost);
VALUE(memory_type_numbers(kVersion).device, hipMemoryTypeDevice);
VALUE(memory_type_numbers(kVersion).array, hipMemoryTypeArray);
VALUE(memory_type_numbers(kVersion).unified, hipMemoryTypeUnified);
VALUE(CopyKind::host_to_device, hipMemcpyHostToDevice);
VALUE(CopyKind::device_to_host, hipMemcpyDeviceToHost);
VALUE(CopyKind::inferred, hipMemcpyDefault);
VALUE(PointerAttribute::context, HIP_POINTER_ATTRIBUTE_CONTEXT);
VALUE(PointerAttribute::range_start, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR);
VALUE(PointerAttribute::mempool_handle, HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE);
VALUE(ResourceType::mipmap, hipResourceTypeMipmappedArray);
VALUE(ResourceType::linear, hipResourceTypeLinear);
VALUE(ResourceType::pitched, hipResourceTypePitch2D);
VALUE(ElementType::u8, HIP_AD_FORMAT_UNSIGNED_INT8);
VALUE(ElementType::u32, HIP_AD_FORMAT_UNSIGNED_INT32);
VALUE(ElementType::i8, HIP_AD_FORMAT_SIGNED_INT8);
VALUE(ElementType::i32, HIP_AD_FORMAT_SIGNED_INT32);
VALUE(ElementType::f16, HIP_AD_FORMAT_HALF);
VALUE(ElementType::f32, HIP_AD_FORMAT_FLOAT);

}  // namespace
}  // namespace hiptape
