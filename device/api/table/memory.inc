// Allocation, and questions about pointers. Ids from 300.
API(300, hipMalloc, v4_2, Unsafe, NoMemory, (ptr, Out<Pointer>), (size, Size))
API(301, hipExtMallocWithFlags, v4_2, Plain, NoMemory, (ptr, Out<Pointer>), (sizeBytes, Size), (flags, Flags))
API(302, hipMallocPitch, v4_2, Unsafe, NoMemory, (ptr, Out<Pointer>), (pitch, Out<Size>), (width, Size),
    (height, Size))
API(303, hipMemAllocPitch, v4_2, Unsafe, NoMemory, (dptr, Out<Pointer>), (pitch, Out<Size>), (widthInBytes, Size),
    (height, Size), (elementSizeBytes, Uint))
API(304, hipMalloc3D, v4_2, Unsafe, NoMemory, (pitchedDevPtr, Out<hipPitchedPtr>), (extent, hipExtent))
API(305, hipMallocManaged, v4_2, Unsafe, NoMemory, (dev_ptr, Out<Pointer>), (size, Size), (flags, AttachFlags))
API(306, hipHostMalloc, v4_2, Unsafe, NoMemory, (ptr, Out<Pointer>), (size, Size), (flags, HostMallocFlags))
API(307, hipHostAlloc, v4_2, Unsafe, NoMemory, (ptr, Out<Pointer>), (size, Size), (flags, HostMallocFlags))
API(308, hipMallocHost, v4_2, Unsafe, NoMemory, (ptr, Out<Pointer>), (size, Size))
ALSO_AS(hipMallocHost, hipMemAllocHost, v4_2)
API(309, hipFree, v4_2, Releases | Unsafe, Faults, (ptr, Pointer))
API(310, hipHostFree, v4_2, Releases | Unsafe, Faults, (ptr, Pointer))
ALSO_AS(hipHostFree, hipFreeHost, v4_2)
API(311, hipHostRegister, v4_2, Unsafe, NoMemory, (hostPtr, Pointer), (sizeBytes, Size), (flags, HostRegisterFlags))
API(312, hipHostUnregister, v4_2, Releases | Unsafe, Faults, (hostPtr, Pointer))
API(313, hipHostGetDevicePointer, v4_2, Query, NeverFails, (devPtr, Out<Pointer>), (hstPtr, Pointer), (flags, Flags))
API(314, hipHostGetFlags, v4_2, Query, NeverFails, (flagsPtr, Out<Flags>), (hostPtr, Pointer))
API(315, hipMemGetInfo, v4_2, Measured, NeverFails, (free, Out<Size>), (total, Out<Size>))
API(316, hipMemGetAddressRange, v4_2, Query, NeverFails, (pbase, Out<Pointer>), (psize, Out<Size>), (dptr, Pointer))
API(317, hipMemPtrGetInfo, v4_2, Query, NeverFails, (ptr, Pointer), (size, Out<Size>))
API(318, hipPointerGetAttributes, v4_2, Query, NeverFails, (attributes, Out<hipPointerAttribute_t>), (ptr, Pointer))
API(319, hipPointerGetAttribute, v5_0, Query, NeverFails, (data, Out<Byte, pointer_attribute_bytes>),
    (attribute, hipPointer_attribute), (ptr, Pointer))
API(320, hipMemPrefetchAsync, v4_2, Plain, NoMemory, (dev_ptr, Pointer), (count, Size), (device, Int),
    (stream, hipStream_t))
API(333, hipDrvPointerGetAttributes, v5_0, InProcess, NeverFails, (numAttributes, Uint),
    (attributes, In<hipPointer_attribute, count_in<0>>), (data, In<Opaque, count_in<0>>), (ptr, Pointer))
API(339, hipMemAdvise, v4_2, Plain, NeverFails, (dev_ptr, Pointer), (count, Size), (advice, Int), (device, Int))
API(352, hipMemRangeGetAttribute, v4_2, Query, NeverFails, (data, Out<Int, ints_in<1>>), (data_size, Size),
    (attribute, Int), (dev_ptr, Pointer), (count, Size))
API(353, hipMemRangeGetAttributes, v4_2, InProcess, NeverFails, (data, In<Opaque, count_in<3>>),
    (data_sizes, In<Size, count_in<3>>), (attributes, In<Int, count_in<3>>), (num_attributes, Size), (dev_ptr, Pointer),
    (count, Size))
API(358, hipPointerSetAttribute, v4_2, Plain, NeverFails, (value, In<Byte>), (attribute, hipPointer_attribute),
    (ptr, Pointer))
API(359, hipStreamAttachMemAsync, v4_2, Plain, NeverFails, (stream, hipStream_t), (dev_ptr, Pointer), (length, Size),
    (flags, Flags))
API(380, hipMemPrefetchAsync_v2, v7_1, Unsafe, NoMemory, (dev_ptr, Pointer), (count, Size), (location, hipMemLocation),
    (flags, Flags), (stream, hipStream_t))
API(381, hipMemAdvise_v2, v7_1, Unsafe, NeverFails, (dev_ptr, Pointer), (count, Size), (advice, Int),
    (location, hipMemLocation))
UNMODELLED(382, hipMemSetMemPool, v7_2)
UNMODELLED(383, hipMemGetMemPool, v7_2)
UNMODELLED(384, hipMemPrefetchBatchAsync, v7_2)
UNMODELLED(385, hipMemDiscardBatchAsync, v7_2)
UNMODELLED(386, hipDrvMemDiscardBatchAsync, v7_2)
UNMODELLED(387, hipMemDiscardAndPrefetchBatchAsync, v7_2)
UNMODELLED(388, hipDrvMemDiscardAndPrefetchBatchAsync, v7_2)
UNMODELLED(389, hipMemGetDefaultMemPool, v7_15)
