// Devices and their settings. Ids from 100.
API(100, hipInit, v4_2, Plain, NoGpu, (flags, Flags))
API(101, hipDriverGetVersion, v4_2, Constant | Deviceless, NeverFails, (driverVersion, Out<Int>))
API(102, hipRuntimeGetVersion, v4_2, Constant | Deviceless, NeverFails, (runtimeVersion, Out<Int>))
API(103, hipGetDeviceCount, v4_2, Constant | Deviceless, NoGpu, (count, Out<Int>))
API(104, hipGetDevice, v4_2, Query, NoGpu, (deviceId, Out<Int>))
API(105, hipSetDevice, v4_2, Plain, BadDevice, (deviceId, Int))
API(106, hipDeviceGet, v4_2, Constant, BadDevice, (device, Out<Int>), (ordinal, Int))
API(107, hipGetDeviceProperties, v4_2, Constant, BadDevice, (prop, Out<hipDeviceProp_t<OldDeviceProperties>>),
    (deviceId, Int))
ALSO_AS(hipGetDeviceProperties, hipGetDevicePropertiesR0000, v4_2)
API(108, hipGetDevicePropertiesR0600, v6_0, Constant, BadDevice, (prop, Out<hipDeviceProp_t<DeviceProperties>>),
    (deviceId, Int))
API(109, hipDeviceGetAttribute, v4_2, Constant, BadDevice, (pi, Out<Int, device_attribute_ints>),
    (attr, hipDeviceAttribute_t), (deviceId, Int))
API(110, hipDeviceGetName, v4_2, Constant, BadDevice, (name, Out<Char, count_in<1>>), (len, Int), (device, Int))
API(111, hipDeviceTotalMem, v4_2, Constant, BadDevice, (bytes, Out<Size>), (device, Int))
API(112, hipDeviceGetUuid, v5_1, Constant, BadDevice, (uuid, Out<hipUUID>), (device, Int))
API(113, hipDeviceComputeCapability, v4_2, Constant, BadDevice, (major, Out<Int>), (minor, Out<Int>), (device, Int))
API(114, hipDeviceGetPCIBusId, v4_2, Constant, BadDevice, (pciBusId, Out<Char, count_in<1>>), (len, Int), (device, Int))
API(115, hipDeviceGetByPCIBusId, v4_2, Query, BadDevice, (device, Out<Int>), (pciBusId, Text))
API(116, hipSetDeviceFlags, v4_2, Plain, NeverFails, (flags, DeviceFlags))
API(117, hipGetDeviceFlags, v4_2, Query, NeverFails, (flags, Out<DeviceFlags>))
API(118, hipDeviceGetLimit, v4_2, Query, NeverFails, (pValue, Out<Size>), (limit, hipLimit_t))
API(119, hipDeviceSetLimit, v5_3, Plain, NeverFails, (limit, hipLimit_t), (value, Size))
API(120, hipDeviceSynchronize, v4_2, Waits, Faults)
API(121, hipDeviceReset, v4_2, Plain, NeverFails)
API(122, hipDeviceSetCacheConfig, v4_2, Plain, NeverFails, (cacheConfig, Int))
API(123, hipDeviceGetCacheConfig, v4_2, Query, NeverFails, (cacheConfig, Out<Int>))
API(124, hipDeviceSetSharedMemConfig, v4_2, Plain, NeverFails, (config, Int))
API(125, hipDeviceGetSharedMemConfig, v4_2, Query, NeverFails, (pConfig, Out<Int>))
API(126, hipDeviceCanAccessPeer, v4_2, Constant, BadDevice, (canAccessPeer, Out<Int>), (deviceId, Int),
    (peerDeviceId, Int))
API(127, hipDeviceEnablePeerAccess, v4_2, Plain, BadDevice, (peerDeviceId, Int), (flags, Flags))
API(128, hipDeviceDisablePeerAccess, v4_2, Plain, BadDevice, (peerDeviceId, Int))
API(150, hipChooseDevice, v4_2, Constant, NoGpu, (device, Out<Int>), (prop, In<WantedProperties<OldDeviceProperties>>))
ALSO_AS(hipChooseDevice, hipChooseDeviceR0000, v4_2)
API(152, hipChooseDeviceR0600, v6_0, Constant, NoGpu, (device, Out<Int>),
    (prop, In<WantedProperties<DeviceProperties>>))
API(153, hipDeviceGetP2PAttribute, v4_2, Constant, BadDevice, (value, Out<Int>), (attr, Int), (srcDevice, Int),
    (dstDevice, Int))
API(154, hipExtGetLinkTypeAndHopCount, v4_2, Constant, BadDevice, (device1, Int), (device2, Int), (linktype, Out<Uint>),
    (hopcount, Out<Uint>))
API(155, hipSetValidDevices, v6_2, Plain, BadDevice, (device_arr, In<Int, count_in<1>>), (len, Int))
