// Sets. Ids from 500.
API_AND_SPT(v5_2, 500, hipMemset, v4_2, Plain, Faults, (dst, Pointer), (value, Int), (sizeBytes, Size))
API_AND_SPT(v5_3, 501, hipMemsetAsync, v4_2, Plain, Faults, (dst, Pointer), (value, Int), (sizeBytes, Size),
    (stream, hipStream_t))
API(502, hipMemsetD8, v4_2, Plain, Faults, (dest, Pointer), (value, Byte), (count, Size))
API(503, hipMemsetD8Async, v4_2, Plain, Faults, (dest, Pointer), (value, Byte), (count, Size), (stream, hipStream_t))
API(504, hipMemsetD16, v4_2, Plain, Faults, (dest, Pointer), (value, Short), (count, Size))
API(505, hipMemsetD16Async, v4_2, Plain, Faults, (dest, Pointer), (value, Short), (count, Size), (stream, hipStream_t))
API(506, hipMemsetD32, v4_2, Plain, Faults, (dest, Pointer), (value, Int), (count, Size))
API(507, hipMemsetD32Async, v4_2, Plain, Faults, (dst, Pointer), (value, Int), (count, Size), (stream, hipStream_t))
API_AND_SPT(v5_2, 508, hipMemset2D, v4_2, Plain, Faults, (dst, Pointer), (pitch, Size), (value, Int), (width, Size),
    (height, Size))
API_AND_SPT(v5_3, 509, hipMemset2DAsync, v4_2, Plain, Faults, (dst, Pointer), (pitch, Size), (value, Int),
    (width, Size), (height, Size), (stream, hipStream_t))
API_AND_SPT(v5_2, 510, hipMemset3D, v4_2, Plain, Faults, (pitchedDevPtr, hipPitchedPtr), (value, Int),
    (extent, hipExtent))
API_AND_SPT(v5_3, 511, hipMemset3DAsync, v4_2, Plain, Faults, (pitchedDevPtr, hipPitchedPtr), (value, Int),
    (extent, hipExtent), (stream, hipStream_t))
API(520, hipMemsetD2D8, v7_1, Plain, Faults, (dst, Pointer), (dstPitch, Size), (value, Byte), (width, Size),
    (height, Size))
API(521, hipMemsetD2D8Async, v7_1, Plain, Faults, (dst, Pointer), (dstPitch, Size), (value, Byte), (width, Size),
    (height, Size), (stream, hipStream_t))
API(522, hipMemsetD2D16, v7_1, Plain, Faults, (dst, Pointer), (dstPitch, Size), (value, Short), (width, Size),
    (height, Size))
API(523, hipMemsetD2D16Async, v7_1, Plain, Faults, (dst, Pointer), (dstPitch, Size), (value, Short), (width, Size),
    (height, Size), (stream, hipStream_t))
API(524, hipMemsetD2D32, v7_1, Plain, Faults, (dst, Pointer), (dstPitch, Size), (value, Uint), (width, Size),
    (height, Size))
API(525, hipMemsetD2D32Async, v7_1, Plain, Faults, (dst, Pointer), (dstPitch, Size), (value, Uint), (width, Size),
    (height, Size), (stream, hipStream_t))
