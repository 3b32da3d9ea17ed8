#include "device/cuda/describe.hpp"

#include "device/profile/catalogue.hpp"
#include "device/support/format.hpp"

namespace hiptape::cuda {

Profile describe_device(const Driver& driver, int ordinal) {
  Profile device = common_profile();
  // The numbers are those of CUdevice_attribute.
  const auto read = [&]<class T>(int attribute, T& property) {
    int value = 0;
    if (driver.device_attribute(&value, attribute, ordinal) == Result::success) property = static_cast<T>(value);
  };
  driver.device_name(device.name, sizeof device.name, ordinal);
  driver.device_memory(&device.totalGlobalMem, ordinal);
  read(1, device.maxThreadsPerBlock);
  for (int axis = 0; axis < 3; ++axis) {
    read(2 + axis, device.maxThreadsDim[axis]);
    read(5 + axis, device.maxGridSize[axis]);
  }
  read(9, device.totalConstMem);
  read(10, device.warpSize);
  read(12, device.regsPerBlock);
  read(13, device.clockRate);
  read(16, device.multiProcessorCount);
  read(18, device.integrated);
  read(32, device.ECCEnabled);
  read(33, device.pciBusID);
  read(34, device.pciDeviceID);
  read(36, device.memoryClockRate);
  read(37, device.memoryBusWidth);
  read(38, device.l2CacheSize);
  read(39, device.maxThreadsPerMultiProcessor);
  read(40, device.asyncEngineCount);
  read(50, device.pciDomainID);
  read(75, device.major);
  read(76, device.minor);
  read(81, device.maxSharedMemoryPerMultiProcessor);
  read(82, device.regsPerMultiprocessor);
  read(89, device.concurrentManagedAccess);
  // HIP programs do not opt in to large shared memory, so the back end does that for them.
  read(97, device.sharedMemPerBlock);
  read(106, device.maxBlocksPerMultiProcessor);
  device.sharedMemPerBlockOptin = device.sharedMemPerBlock;
  device.sharedMemPerMultiprocessor = device.maxSharedMemoryPerMultiProcessor;
  device.numberOfXccs = 1;
  device.set("gcnArchName", formatted("sm_{}{}", device.major, device.minor));
  device.estimate_bandwidth();
  return device;
}

}  // namespace hiptape::cuda
