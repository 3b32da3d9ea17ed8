// Copies. Ids from 400.
API_AND_SPT(v5_2, 400, hipMemcpy, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size),
    (kind, hipMemcpyKind))
API_AND_SPT(v5_2, 401, hipMemcpyAsync, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size),
    (kind, hipMemcpyKind), (stream, hipStream_t))
API(402, hipMemcpyWithStream, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size),
    (kind, hipMemcpyKind), (stream, hipStream_t))
API(403, hipMemcpyHtoD, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size))
API(404, hipMemcpyDtoH, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size))
API(405, hipMemcpyDtoD, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size))
API(406, hipMemcpyHtoDAsync, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size),
    (stream, hipStream_t))
API(407, hipMemcpyDtoHAsync, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size),
    (stream, hipStream_t))
API(408, hipMemcpyDtoDAsync, v4_2, Plain, Faults, (dst, Pointer), (src, Pointer), (sizeBytes, Size),
    (stream, hipStream_t))
API(409, hipMemcpyPeer, v4_2, Plain, Faults, (dst, Pointer), (dstDeviceId, Int), (src, Pointer), (srcDeviceId, Int),
    (sizeBytes, Size))
API(410, hipMemcpyPeerAsync, v4_2, Plain, Faults, (dst, Pointer), (dstDeviceId, Int), (src, Pointer), (srcDevice, Int),
    (sizeBytes, Size), (stream, hipStream_t))
API_AND_SPT(v5_2, 411, hipMemcpyToSymbol, v4_2, Plain, NoSymbol, (symbol, SymbolKey), (src, Pointer), (sizeBytes, Size),
    (offset, Size), (kind, hipMemcpyKind))
API_AND_SPT(v5_3, 412, hipMemcpyToSymbolAsync, v4_2, Plain, NoSymbol, (symbol, SymbolKey), (src, Pointer),
    (sizeBytes, Size), (offset, Size), (kind, hipMemcpyKind), (stream, hipStream_t))
API_AND_SPT(v5_2, 413, hipMemcpyFromSymbol, v4_2, Plain, NoSymbol, (dst, Pointer), (symbol, SymbolKey),
    (sizeBytes, Size), (offset, Size), (kind, hipMemcpyKind))
API_AND_SPT(v5_3, 414, hipMemcpyFromSymbolAsync, v4_2, Plain, NoSymbol, (dst, Pointer), (symbol, SymbolKey),
    (sizeBytes, Size), (offset, Size), (kind, hipMemcpyKind), (stream, hipStream_t))
API_AND_SPT(v5_2, 415, hipMemcpy2D, v4_2, Plain, Faults, (dst, Pointer), (dpitch, Size), (src, Pointer), (spitch, Size),
    (width, Size), (height, Size), (kind, hipMemcpyKind))
API_AND_SPT(v5_3, 416, hipMemcpy2DAsync, v4_2, Plain, Faults, (dst, Pointer), (dpitch, Size), (src, Pointer),
    (spitch, Size), (width, Size), (height, Size), (kind, hipMemcpyKind), (stream, hipStream_t))
API_AND_SPT(v5_2, 417, hipMemcpy3D, v4_2, Plain, Faults, (p, In<hipMemcpy3DParms>))
API_AND_SPT(v5_3, 418, hipMemcpy3DAsync, v4_2, Plain, Faults, (p, In<hipMemcpy3DParms>), (stream, hipStream_t))
UNMODELLED(430, hipDrvMemcpy2DUnaligned, v4_3)
UNMODELLED(431, hipDrvMemcpy3D, v4_2)
UNMODELLED(432, hipDrvMemcpy3DAsync, v4_2)
UNMODELLED(433, hipMemcpyParam2D, v4_2)
UNMODELLED(434, hipMemcpyParam2DAsync, v4_2)
