// Streams and callbacks. Ids from 600.
API(600, hipStreamCreate, v4_2, Plain, NoMemory, (stream, Out<hipStream_t>))
API(601, hipStreamCreateWithFlags, v4_2, Plain, NoMemory, (stream, Out<hipStream_t>), (flags, StreamFlags))
API(602, hipStreamCreateWithPriority, v4_2, Plain, NoMemory, (stream, Out<hipStream_t>), (flags, StreamFlags),
    (priority, Int))
API(603, hipExtStreamCreateWithCUMask, v4_2, Plain, NoMemory, (stream, Out<hipStream_t>), (cuMaskSize, Uint),
    (cuMask, In<Flags, count_in<1>>))
API(604, hipExtStreamGetCUMask, v4_2, Query, NeverFails, (stream, hipStream_t), (cuMaskSize, Uint),
    (cuMask, Out<Flags, count_in<1>>))
API(605, hipStreamDestroy, v4_2, Releases, Faults, (stream, hipStream_t))
API_AND_SPT(v5_2, 606, hipStreamSynchronize, v4_2, Waits, Faults, (stream, hipStream_t))
API_AND_SPT(v5_2, 607, hipStreamQuery, v4_2, Poll, Faults, (stream, hipStream_t))
API_AND_SPT(v5_2, 608, hipStreamWaitEvent, v4_2, Plain, Faults, (stream, hipStream_t), (event, hipEvent_t),
    (flags, Flags))
API_AND_SPT(v5_2, 609, hipStreamGetFlags, v4_2, Query, NeverFails, (stream, hipStream_t), (flags, Out<StreamFlags>))
API_AND_SPT(v5_2, 610, hipStreamGetPriority, v4_2, Query, NeverFails, (stream, hipStream_t), (priority, Out<Int>))
API(611, hipStreamGetDevice, v4_2, Query, NeverFails, (stream, hipStream_t), (device, Out<Int>))
API_RETURNING(IntResult, 612, hipGetStreamDeviceId, v4_2, Query, NeverFails, (stream, hipStream_t))
API(613, hipDeviceGetStreamPriorityRange, v4_2, Constant, NeverFails, (leastPriority, Out<Int>),
    (greatestPriority, Out<Int>))
API_AND_SPT(v5_3, 614, hipStreamAddCallback, v4_2, Plain, NoMemory, (stream, hipStream_t),
    (callback, hipStreamCallback_t), (userData, UserData), (flags, Flags))
API_AND_SPT(v5_3, 615, hipLaunchHostFunc, v5_3, Plain, NoMemory, (stream, hipStream_t), (fn, hipHostFn_t),
    (userData, UserData))
API(631, hipStreamWaitValue32, v4_4, Plain, Faults, (stream, hipStream_t), (ptr, Pointer), (value, Uint),
    (flags, Flags), (mask, Flags))
API(632, hipStreamWaitValue64, v4_4, Plain, Faults, (stream, hipStream_t), (ptr, Pointer), (value, Size),
    (flags, Flags), (mask, Bits64))
API(633, hipStreamWriteValue32, v4_4, Plain, Faults, (stream, hipStream_t), (ptr, Pointer), (value, Uint),
    (flags, Flags))
API(634, hipStreamWriteValue64, v4_4, Plain, Faults, (stream, hipStream_t), (ptr, Pointer), (value, Size),
    (flags, Flags))
API(630, hipStreamBatchMemOp, v6_4, Plain, Faults, (stream, hipStream_t), (count, Uint),
    (paramArray, In<hipStreamBatchMemOpParams, count_in<1>>), (flags, Flags))
// Each attribute that a stream has is the first int of a hipStreamAttrValue.
API(650, hipStreamGetAttribute, v7_1, Query, NeverFails, (stream, hipStream_t), (attr, hipLaunchAttributeID),
    (value_out, Out<Int>))
API(651, hipStreamSetAttribute, v7_1, Unsafe, NeverFails, (stream, hipStream_t), (attr, hipLaunchAttributeID),
    (value, In<Int>))
API(652, hipStreamGetId, v7_1, Query, NeverFails, (stream, hipStream_t), (streamId, Out<Size>))
API(653, hipStreamCopyAttributes, v7_2, Plain, NeverFails, (dst, hipStream_t), (src, hipStream_t))
