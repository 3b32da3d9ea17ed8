// Not exports: what else a trace records on a thread. Ids from 1600.
EVENT(WordResult, 1600, clock_gettime, Query, (clock, Clock))
EVENT(NoResult, 1601, callback, Plain, (number, Size), (stream, hipStream_t), (status, hipError_t))
EVENT(NoResult, 1602, callback_return, Plain)
EVENT(WordResult, 1603, random_device, Query)
