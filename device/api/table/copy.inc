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
API(430, hipDrvMemcpy2DUnaligned, v4_3, Plain, Faults, (pCopy, In<hip_Memcpy2D>))
API(431, hipDrvMemcpy3D, from_6(v4_2), Plain, Faults, (pCopy, In<HIP_MEMCPY3D>))
API_IN_HIP_5(435, hipDrvMemcpy3D, v4_2, Plain, Faults, (pCopy, In<HIP_MEMCPY3D_v5>))
API(432, hipDrvMemcpy3DAsync, from_6(v4_2), Plain, Faults, (pCopy, In<HIP_MEMCPY3D>), (stream, hipStream_t))
API_IN_HIP_5(436, hipDrvMemcpy3DAsync, v4_2, Plain, Faults, (pCopy, In<HIP_MEMCPY3D_v5>), (stream, hipStream_t))
API(433, hipMemcpyParam2D, v4_2, Plain, Faults, (pCopy, In<hip_Memcpy2D>))
API(434, hipMemcpyParam2DAsync, v4_2, Plain, Faults, (pCopy, In<hip_Memcpy2D>), (stream, hipStream_t))
API(440, hipMemcpyBatchAsync, v7_1, Plain, Faults, (dsts, In<Pointer, count_in<3>>), (srcs, In<Pointer, count_in<3>>),
    (sizes, In<Size, count_in<3>>), (count, Size), (attrs, In<hipMemcpyAttributes, count_in<6>>),
    (attrsIdxs, In<Size, count_in<6>>), (numAttrs, Size), (failIdx, Out<Size>), (stream, hipStream_t))
API(441, hipMemcpy3DBatchAsync, v7_1, Plain, Faults, (numOps, Size), (opList, In<hipMemcpy3DBatchOp, count_in<0>>),
    (failIdx, Out<Size>), (flags, Bits64), (stream, hipStream_t))
API(442, hipMemcpy3DPeer, v7_1, Plain, Faults, (p, In<hipMemcpy3DPeerParms>))
API(443, hipMemcpy3DPeerAsync, v7_1, Plain, Faults, (p, In<hipMemcpy3DPeerParms>), (stream, hipStream_t))
// To and from arrays. Their ids are among those of texture.inc.
API(1232, hipMemcpy2DArrayToArray, v6_2, Plain, Faults, (dst, Object), (wOffsetDst, Size), (hOffsetDst, Size),
    (src, Object), (wOffsetSrc, Size), (hOffsetSrc, Size), (width, Size), (height, Size), (kind, hipMemcpyKind))
API_AND_SPT(v5_2, 1233, hipMemcpy2DFromArray, v4_2, Plain, Faults, (dst, Pointer), (dpitch, Size), (src, Object),
    (wOffset, Size), (hOffset, Size), (width, Size), (height, Size), (kind, hipMemcpyKind))
API_AND_SPT(v5_3, 1234, hipMemcpy2DFromArrayAsync, v4_2, Plain, Faults, (dst, Pointer), (dpitch, Size), (src, Object),
    (wOffset, Size), (hOffset, Size), (width, Size), (height, Size), (kind, hipMemcpyKind), (stream, hipStream_t))
API_AND_SPT(v5_2, 1237, hipMemcpy2DToArray, v4_2, Plain, Faults, (dst, Object), (wOffset, Size), (hOffset, Size),
    (src, Pointer), (spitch, Size), (width, Size), (height, Size), (kind, hipMemcpyKind))
API_AND_SPT(v5_3, 1238, hipMemcpy2DToArrayAsync, v4_3, Plain, Faults, (dst, Object), (wOffset, Size), (hOffset, Size),
    (src, Pointer), (spitch, Size), (width, Size), (height, Size), (kind, hipMemcpyKind), (stream, hipStream_t))
API(1241, hipMemcpyAtoA, v6_2, Plain, Faults, (dstArray, Object), (dstOffset, Size), (srcArray, Object),
    (srcOffset, Size), (ByteCount, Size))
API(1242, hipMemcpyAtoD, v6_2, Plain, Faults, (dstDevice, Pointer), (srcArray, Object), (srcOffset, Size),
    (ByteCount, Size))
API(1243, hipMemcpyAtoH, v4_2, Plain, Faults, (dst, Pointer), (srcArray, Object), (srcOffset, Size), (count, Size))
API(1244, hipMemcpyAtoHAsync, v6_2, Plain, Faults, (dstHost, Pointer), (srcArray, Object), (srcOffset, Size),
    (ByteCount, Size), (stream, hipStream_t))
API(1245, hipMemcpyDtoA, v6_2, Plain, Faults, (dstArray, Object), (dstOffset, Size), (srcDevice, Pointer),
    (ByteCount, Size))
API_AND_SPT(v5_3, 1246, hipMemcpyFromArray, v4_2, Plain, Faults, (dst, Pointer), (srcArray, Object), (wOffset, Size),
    (hOffset, Size), (count, Size), (kind, hipMemcpyKind))
API(1248, hipMemcpyHtoA, v4_2, Plain, Faults, (dstArray, Object), (dstOffset, Size), (srcHost, Pointer), (count, Size))
API(1249, hipMemcpyHtoAAsync, v6_2, Plain, Faults, (dstArray, Object), (dstOffset, Size), (srcHost, Pointer),
    (ByteCount, Size), (stream, hipStream_t))
API(1250, hipMemcpyToArray, v4_2, Plain, Faults, (dst, Object), (wOffset, Size), (hOffset, Size), (src, Pointer),
    (count, Size), (kind, hipMemcpyKind))
UNMODELLED(444, hipExtMemcpyBatchAsync, v7_18)
