// Events. Ids from 700.
API(700, hipEventCreate, v4_2, Plain, NoMemory, (event, Out<hipEvent_t>))
API(701, hipEventCreateWithFlags, v4_2, Plain, NoMemory, (event, Out<hipEvent_t>), (flags, EventFlags))
API(702, hipEventDestroy, v4_2, Releases, Faults, (event, hipEvent_t))
API_AND_SPT(v5_2, 703, hipEventRecord, v4_2, Plain, Faults, (event, hipEvent_t), (stream, hipStream_t))
API(704, hipEventSynchronize, v4_2, Waits, Faults, (event, hipEvent_t))
API(705, hipEventQuery, v4_2, Poll, Faults, (event, hipEvent_t))
API(706, hipEventElapsedTime, v4_2, Poll | Measured, Faults, (ms, Out<Float>), (start, hipEvent_t), (stop, hipEvent_t))
API(720, hipEventRecordWithFlags, v6_4, Plain, Faults, (event, hipEvent_t), (stream, hipStream_t), (flags, Flags))
