// Sharing with other processes and with graphics APIs. Ids from 1350.
API(1365, hipIpcGetMemHandle, v4_2, Plain, NoMemory, (handle, Out<hipIpcMemHandle_t>), (devPtr, Pointer))
API(1367, hipIpcOpenMemHandle, v4_2, Plain, NoMemory, (devPtr, Out<Pointer>), (handle, hipIpcMemHandle_t),
    (flags, Flags))
API(1363, hipIpcCloseMemHandle, v4_2, Releases, Faults, (devPtr, Pointer))
API(1364, hipIpcGetEventHandle, v4_2, Plain, NoMemory, (handle, Out<hipIpcEventHandle_t>), (event, hipEvent_t))
API(1366, hipIpcOpenEventHandle, v4_2, Plain, NoMemory, (event, Out<hipEvent_t>), (handle, hipIpcEventHandle_t))
API(1368, hipMemExportToShareableHandle, v5_1, Plain, NoMemory, (shareableHandle, Out<Descriptor>), (handle, Object),
    (handleType, Int), (flags, Bits64))
API(1369, hipMemImportFromShareableHandle, v5_1, Plain, NoMemory, (handle, Out<Object>), (osHandle, Opaque),
    (shHandleType, Int))
API(1371, hipMemPoolExportToShareableHandle, v5_1, Plain, NoMemory, (shared_handle, Out<Descriptor>),
    (mem_pool, Object), (handle_type, Int), (flags, Flags))
API(1372, hipMemPoolImportFromShareableHandle, v5_1, Plain, NoMemory, (mem_pool, Out<Object>), (shared_handle, Opaque),
    (handle_type, Int), (flags, Flags))
API(1370, hipMemPoolExportPointer, v5_1, Plain, NoMemory, (export_data, Out<hipMemPoolPtrExportData>),
    (dev_ptr, Pointer))
API(1373, hipMemPoolImportPointer, v5_1, Plain, NoMemory, (dev_ptr, Out<Pointer>), (mem_pool, Object),
    (export_data, In<hipMemPoolPtrExportData>))

UNMODELLED(1350, hipDestroyExternalMemory, v4_3)
UNMODELLED(1351, hipDestroyExternalSemaphore, v4_3)
UNMODELLED(1352, hipExternalMemoryGetMappedBuffer, v4_3)
UNMODELLED(1353, hipGLGetDevices, v4_3)
UNMODELLED(1354, hipGraphicsGLRegisterBuffer, v4_3)
UNMODELLED(1355, hipGraphicsGLRegisterImage, v4_5)
UNMODELLED(1356, hipGraphicsMapResources, v4_3)
UNMODELLED(1357, hipGraphicsResourceGetMappedPointer, v4_3)
UNMODELLED(1358, hipGraphicsSubResourceGetMappedArray, v4_5)
UNMODELLED(1359, hipGraphicsUnmapResources, v4_3)
UNMODELLED(1360, hipGraphicsUnregisterResource, v4_3)
UNMODELLED(1361, hipImportExternalMemory, v4_3)
UNMODELLED(1362, hipImportExternalSemaphore, v4_3)
UNMODELLED(1374, hipSignalExternalSemaphoresAsync, v4_3)
UNMODELLED(1375, hipWaitExternalSemaphoresAsync, v4_3)
UNMODELLED(1380, hipMemGetHandleForAddressRange, v6_5)
