// Arrays, textures and surfaces. Ids from 1200.
API_RETURNING(NoResult, 1202, __hipRegisterSurface, v4_2, Local | Deviceless, NeverFails, (modules, hipModule_t),
    (var, SymbolKey), (hostVar, Text), (deviceVar, Text), (type, Int), (ext, Int))
API_RETURNING(NoResult, 1203, __hipRegisterTexture, v4_2, Local | Deviceless, NeverFails, (modules, hipModule_t),
    (var, SymbolKey), (hostVar, Text), (deviceVar, Text), (type, Int), (norm, Int), (ext, Int))
API(1204, hipArray3DCreate, v4_2, Unsafe, NoMemory, (array, Out<Object>), (pAllocateArray, In<HIP_ARRAY3D_DESCRIPTOR>))
API(1205, hipArray3DGetDescriptor, v5_6, Query | Unsafe, NeverFails, (pArrayDescriptor, Out<HIP_ARRAY3D_DESCRIPTOR>),
    (array, Object))
API(1206, hipArrayCreate, v4_2, Unsafe, NoMemory, (pHandle, Out<Object>), (pAllocateArray, In<HIP_ARRAY_DESCRIPTOR>))
API(1207, hipArrayDestroy, v4_3, Releases | Unsafe, Faults, (array, Object))
API(1208, hipArrayGetDescriptor, v5_6, Query | Unsafe, NeverFails, (pArrayDescriptor, Out<HIP_ARRAY_DESCRIPTOR>),
    (array, Object))
API(1209, hipArrayGetInfo, v5_6, Query | Unsafe, NeverFails, (desc, Out<hipChannelFormatDesc>),
    (extent, Out<hipExtent>), (flags, Out<Flags>), (array, Object))
API(1210, hipBindTexture, v4_2, Plain, NoMemory, (offset, Out<Size>), (tex, InOut<textureReference>), (devPtr, Pointer),
    (desc, In<hipChannelFormatDesc>), (size, Size))
API(1211, hipBindTexture2D, v4_2, Plain, NoMemory, (offset, Out<Size>), (tex, InOut<textureReference>),
    (devPtr, Pointer), (desc, In<hipChannelFormatDesc>), (width, Size), (height, Size), (pitch, Size))
API(1212, hipBindTextureToArray, v4_2, Plain, NoMemory, (tex, InOut<textureReference>), (array, Object),
    (desc, In<hipChannelFormatDesc>))
API(1213, hipBindTextureToMipmappedArray, v4_2, Plain, NoMemory, (tex, InOut<textureReference>),
    (mipmappedArray, Object), (desc, In<hipChannelFormatDesc>))
// It returns a struct, which on x86-64 is to take its address first and return that.
API_RETURNING(WordResult, 1214, hipCreateChannelDesc, v4_2, InProcess, NeverFails, (result, Out<hipChannelFormatDesc>),
    (x, Int), (y, Int), (z, Int), (w, Int), (f, Int))
API(1215, hipCreateSurfaceObject, v4_2, Plain, NoMemory, (pSurfObject, Out<Object>), (pResDesc, In<hipResourceDesc>))
ALSO_AS(hipCreateSurfaceObject, _Z22hipCreateSurfaceObjectPP13__hip_surfacePK15hipResourceDesc, until_5(v4_2))
API(1216, hipCreateTextureObject, v4_2, Plain, NoMemory, (pTexObject, Out<Object>), (pResDesc, In<hipResourceDesc>),
    (pTexDesc, In<hipTextureDesc>), (pResViewDesc, In<hipResourceViewDesc>))
API(1217, hipDestroySurfaceObject, v4_2, Releases, Faults, (surfaceObject, Object))
ALSO_AS(hipDestroySurfaceObject, _Z23hipDestroySurfaceObjectP13__hip_surface, until_5(v4_2))
API(1218, hipDestroyTextureObject, v4_2, Releases, Faults, (textureObject, Object))
API(1219, hipFreeArray, v4_2, Releases | Unsafe, Faults, (array, Object))
API(1220, hipFreeMipmappedArray, v4_2, Releases | Unsafe, Faults, (mipmappedArray, Object))
API(1221, hipGetChannelDesc, v4_2, Query, NeverFails, (desc, Out<hipChannelFormatDesc>), (array, Object))
API(1222, hipGetMipmappedArrayLevel, v4_2, Unsafe, NeverFails, (levelArray, Out<Object>), (mipmappedArray, Object),
    (level, Uint))
API(1223, hipGetTextureAlignmentOffset, v4_2, Query, NeverFails, (offset, Out<Size>), (texref, In<textureReference>))
API(1224, hipGetTextureObjectResourceDesc, v4_2, Query, NeverFails, (pResDesc, Out<hipResourceDesc>),
    (textureObject, Object))
API(1225, hipGetTextureObjectResourceViewDesc, v4_2, Query, NeverFails, (pResViewDesc, Out<hipResourceViewDesc>),
    (textureObject, Object))
API(1226, hipGetTextureObjectTextureDesc, v4_2, Query, NeverFails, (pTexDesc, Out<hipTextureDesc>),
    (textureObject, Object))
API(1227, hipGetTextureReference, v4_2, InProcess, NeverFails, (texref, Out<Pointer>), (symbol, SymbolKey))
API(1228, hipMalloc3DArray, v4_2, Unsafe, NoMemory, (array, Out<Object>), (desc, In<hipChannelFormatDesc>),
    (extent, hipExtent), (flags, Flags))
API(1229, hipMallocArray, v4_2, Unsafe, NoMemory, (array, Out<Object>), (desc, In<hipChannelFormatDesc>), (width, Size),
    (height, Size), (flags, Flags))
API(1230, hipMallocMipmappedArray, v4_2, Unsafe, NoMemory, (mipmappedArray, Out<Object>),
    (desc, In<hipChannelFormatDesc>), (extent, hipExtent), (numLevels, Uint), (flags, Flags))
API(1231, hipMemMapArrayAsync, v5_1, Plain, NeverFails, (mapInfoList, Opaque), (count, Uint), (stream, hipStream_t))
API(1251, hipMipmappedArrayCreate, v4_2, Unsafe, NoMemory, (pHandle, Out<Object>),
    (pMipmappedArrayDesc, In<HIP_ARRAY3D_DESCRIPTOR>), (numMipmapLevels, Uint))
API(1252, hipMipmappedArrayDestroy, v4_2, Releases | Unsafe, Faults, (hMipmappedArray, Object))
API(1253, hipMipmappedArrayGetLevel, v4_2, Plain, NeverFails, (pLevelArray, Out<Object>), (hMipMappedArray, Object),
    (level, Uint))
API(1254, hipModuleGetTexRef, v4_2, Plain, NoName, (texRef, Out<Object>), (hmod, hipModule_t), (name, Text))
API(1255, hipTexObjectCreate, v4_2, Plain, NoMemory, (pTexObject, Out<Object>), (pResDesc, In<HIP_RESOURCE_DESC>),
    (pTexDesc, In<HIP_TEXTURE_DESC>), (pResViewDesc, In<HIP_RESOURCE_VIEW_DESC>))
API(1256, hipTexObjectDestroy, v4_2, Releases, Faults, (texObject, Object))
API(1257, hipTexObjectGetResourceDesc, v4_2, Query, NeverFails, (pResDesc, Out<HIP_RESOURCE_DESC>), (texObject, Object))
API(1258, hipTexObjectGetResourceViewDesc, v4_2, Query, NeverFails, (pResViewDesc, Out<HIP_RESOURCE_VIEW_DESC>),
    (texObject, Object))
API(1259, hipTexObjectGetTextureDesc, v4_2, Query, NeverFails, (pTexDesc, Out<HIP_TEXTURE_DESC>), (texObject, Object))
API(1260, hipTexRefGetAddress, v4_2, Query, NeverFails, (dev_ptr, Out<Pointer>), (texRef, In<textureReference>))
API(1261, hipTexRefGetAddressMode, v4_2, Query, NeverFails, (pam, Out<Int>), (texRef, In<textureReference>), (dim, Int))
API(1262, hipTexRefGetArray, v4_2, Query, NeverFails, (pArray, Out<Object>), (texRef, In<textureReference>))
API(1263, hipTexRefGetBorderColor, v4_2, Query, NeverFails, (pBorderColor, Opaque), (texRef, In<textureReference>))
API(1264, hipTexRefGetFilterMode, v4_2, Query, NeverFails, (pfm, Out<Int>), (texRef, In<textureReference>))
API(1265, hipTexRefGetFlags, v4_2, Query, NeverFails, (pFlags, Out<Flags>), (texRef, In<textureReference>))
API(1266, hipTexRefGetFormat, v4_2, Query, NeverFails, (pFormat, Out<hipArray_Format>), (pNumChannels, Out<Uint>),
    (texRef, In<textureReference>))
API(1267, hipTexRefGetMaxAnisotropy, v4_2, Query, NeverFails, (pmaxAnsio, Out<Uint>), (texRef, In<textureReference>))
API(1268, hipTexRefGetMipMappedArray, v4_2, Query, NeverFails, (pArray, Out<Object>), (texRef, In<textureReference>))
API(1269, hipTexRefGetMipmapFilterMode, v4_2, Query, NeverFails, (pfm, Out<Int>), (texRef, In<textureReference>))
API(1270, hipTexRefGetMipmapLevelBias, v4_2, Query, NeverFails, (pbias, Out<Float>), (texRef, In<textureReference>))
API(1271, hipTexRefGetMipmapLevelClamp, v4_2, Query, NeverFails, (pminMipmapLevelClamp, Out<Float>),
    (pmaxMipmapLevelClamp, Out<Float>), (texRef, In<textureReference>))
API(1272, hipTexRefSetAddress, v4_2, Plain, NoMemory, (ByteOffset, Out<Size>), (texRef, InOut<textureReference>),
    (dptr, Pointer), (bytes, Size))
API(1273, hipTexRefSetAddress2D, v4_2, Plain, NoMemory, (texRef, InOut<textureReference>),
    (desc, In<HIP_ARRAY_DESCRIPTOR>), (dptr, Pointer), (Pitch, Size))
API(1274, hipTexRefSetAddressMode, v4_2, Plain, NeverFails, (texRef, InOut<textureReference>), (dim, Int), (am, Int))
API(1275, hipTexRefSetArray, v4_2, Plain, NoMemory, (tex, InOut<textureReference>), (array, Object), (flags, Flags))
API(1276, hipTexRefSetBorderColor, v4_2, Plain, NeverFails, (texRef, In<textureReference>), (pBorderColor, Opaque))
API(1277, hipTexRefSetFilterMode, v4_2, Plain, NeverFails, (texRef, InOut<textureReference>), (fm, Int))
API(1278, hipTexRefSetFlags, v4_2, Plain, NeverFails, (texRef, InOut<textureReference>), (flags, Flags))
API(1279, hipTexRefSetFormat, v4_2, Plain, NeverFails, (texRef, InOut<textureReference>), (fmt, hipArray_Format),
    (NumPackedComponents, Uint))
API(1280, hipTexRefSetMaxAnisotropy, v4_2, Plain, NeverFails, (texRef, InOut<textureReference>), (maxAniso, Uint))
API(1281, hipTexRefSetMipmapFilterMode, v4_2, Plain, NeverFails, (texRef, InOut<textureReference>), (fm, Int))
API(1282, hipTexRefSetMipmapLevelBias, v4_2, Plain, NeverFails, (texRef, InOut<textureReference>), (bias, Float))
API(1283, hipTexRefSetMipmapLevelClamp, v4_2, Plain, NeverFails, (texRef, InOut<textureReference>),
    (minMipMapLevelClamp, Float), (maxMipMapLevelClamp, Float))
API(1284, hipTexRefSetMipmappedArray, v4_2, Plain, NoMemory, (texRef, InOut<textureReference>),
    (mipmappedArray, Object), (flags, Flags))
API(1285, hipUnbindTexture, v4_2, Plain, NeverFails, (tex, InOut<textureReference>))
UNMODELLED(1286, hipMipmappedArrayGetMemoryRequirements, v7_2)
UNMODELLED(1287, hipArrayGetSparseProperties, v7_18)
