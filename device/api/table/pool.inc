// Memory pools and virtual memory. Their ids are among those of memory.inc.
API(335, hipMallocAsync, v5_1, Plain, NoMemory, (dev_ptr, Out<Pointer>), (size, Size), (stream, hipStream_t))
API(336, hipMallocFromPoolAsync, v5_1, Plain, NoMemory, (dev_ptr, Out<Pointer>), (size, Size), (mem_pool, Object),
    (stream, hipStream_t))
API(334, hipFreeAsync, v5_1, Releases, Faults, (dev_ptr, Pointer), (stream, hipStream_t))
API(330, hipDeviceGetDefaultMemPool, v5_1, Plain, NeverFails, (mem_pool, Out<Object>), (device, Int))
API(331, hipDeviceGetMemPool, v5_1, Plain, NeverFails, (mem_pool, Out<Object>), (device, Int))
API(332, hipDeviceSetMemPool, v5_1, Plain, NeverFails, (device, Int), (mem_pool, Object))
API(345, hipMemPoolCreate, v5_1, Plain, NoMemory, (mem_pool, Out<Object>), (pool_props, In<hipMemPoolProps>))
API(346, hipMemPoolDestroy, v5_1, Releases, NeverFails, (mem_pool, Object))
API(351, hipMemPoolTrimTo, v5_1, Plain, NeverFails, (mem_pool, Object), (min_bytes_to_hold, Size))
API(348, hipMemPoolGetAttribute, v5_1, Measured, NeverFails, (mem_pool, Object), (attr, hipMemPoolAttr),
    (value, Out<Byte, pool_attribute_bytes<1>>))
API(350, hipMemPoolSetAttribute, v5_1, Plain, NeverFails, (mem_pool, Object), (attr, hipMemPoolAttr),
    (value, In<Byte, pool_attribute_bytes<1>>))
API(347, hipMemPoolGetAccess, v5_1, Query, NeverFails, (flags, Out<hipMemAccessFlags>), (mem_pool, Object),
    (location, In<hipMemLocation>))
API(349, hipMemPoolSetAccess, v5_1, Plain, NeverFails, (mem_pool, Object),
    (desc_list, In<hipMemAccessDesc, count_in<2>>), (count, Size))

API(342, hipMemGetAllocationGranularity, v5_1, Constant, NeverFails, (granularity, Out<Size>),
    (prop, In<hipMemAllocationProp>), (option, Int))
API(338, hipMemAddressReserve, v5_1, Plain, NoMemory, (ptr, Out<Pointer>), (size, Size), (alignment, Size),
    (addr, Pointer), (flags, Bits64))
API(337, hipMemAddressFree, v5_1, Releases, NeverFails, (devPtr, Pointer), (size, Size))
API(340, hipMemCreate, v5_1, Plain, NoMemory, (handle, Out<Object>), (size, Size), (prop, In<hipMemAllocationProp>),
    (flags, Bits64))
API(354, hipMemRelease, v5_1, Releases, NeverFails, (handle, Object))
API(355, hipMemRetainAllocationHandle, v5_1, Plain, NeverFails, (handle, Out<Object>), (addr, Pointer))
API(343, hipMemGetAllocationPropertiesFromHandle, v5_1, Query, NeverFails, (prop, Out<hipMemAllocationProp>),
    (handle, Object))
API(344, hipMemMap, v5_1, Plain, NoMemory, (ptr, Pointer), (size, Size), (offset, Size), (handle, Object),
    (flags, Bits64))
API(357, hipMemUnmap, v5_1, Plain, Faults, (ptr, Pointer), (size, Size))
API(341, hipMemGetAccess, v5_1, Query, NeverFails, (flags, Out<Bits64>), (location, In<hipMemLocation>), (ptr, Pointer))
API(356, hipMemSetAccess, v5_1, Plain, NeverFails, (ptr, Pointer), (size, Size),
    (desc, In<hipMemAccessDesc, count_in<3>>), (count, Size))
