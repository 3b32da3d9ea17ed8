// Code: fat binaries, modules, their kernels and variables. Ids from 800.
API_RETURNING(WordResult, 800, __hipRegisterFatBinary, v4_2, Local | Deviceless, NeverFails, (data, Image))
API_RETURNING(NoResult, 801, __hipUnregisterFatBinary, v4_2, Local | Deviceless, NeverFails, (modules, hipModule_t))
API_RETURNING(NoResult, 802, __hipRegisterFunction, v4_2, Local | Deviceless, NeverFails, (modules, hipModule_t),
    (hostFunction, KernelKey), (deviceFunction, Text), (deviceName, Text), (threadLimit, Uint), (tid, Opaque),
    (bid, Opaque), (blockDim, Opaque), (gridDim, Opaque), (wSize, Opaque))
API_RETURNING(NoResult, 803, __hipRegisterVar, v4_2, Local | Deviceless, NeverFails, (modules, hipModule_t),
    (var, SymbolKey), (hostVar, Text), (deviceVar, Text), (ext, Int), (size, Size), (constant, Int), (global, Int))
API_RETURNING(NoResult, 804, __hipRegisterManagedVar, v4_2, Plain, NeverFails, (modules, Opaque),
    (pointer, Out<Pointer>), (init_value, Image), (name, Text), (size, Size), (align, Uint))
API(810, hipModuleLoad, v4_2, Plain, NoCode, (module, Out<hipModule_t>), (fname, Path))
API(811, hipModuleLoadData, v4_2, Plain, NoCode, (module, Out<hipModule_t>), (image, Image))
API(812, hipModuleLoadDataEx, v4_2, Plain, NoCode, (module, Out<hipModule_t>), (image, Image), (numOptions, Uint),
    (options, Opaque), (optionValues, Opaque))
API(813, hipModuleUnload, v4_2, Releases, Faults, (module, hipModule_t))
API(814, hipModuleGetFunction, v4_2, Plain, NoName, (function, Out<hipFunction_t>), (module, hipModule_t),
    (kname, Text))
API(815, hipModuleGetGlobal, v4_2, Plain, NoName, (dptr, Out<Pointer>), (bytes, Out<Size>), (hmod, hipModule_t),
    (name, Text))
API(816, hipGetFuncBySymbol, v6_2, Plain, NoKernel, (functionPtr, Out<hipFunction_t>), (symbolPtr, KernelKey))
API(817, hipGetSymbolAddress, v4_2, Plain, NoSymbol, (devPtr, Out<Pointer>), (symbol, SymbolKey))
API(818, hipGetSymbolSize, v4_2, Constant, NoSymbol, (size, Out<Size>), (symbol, SymbolKey))
API(819, hipFuncGetAttributes, v4_2, Query, NoKernel, (attr, Out<hipFuncAttributes>), (func, KernelKey))
API(820, hipFuncGetAttribute, v4_2, Query, NeverFails, (value, Out<Int>), (attrib, Int), (hfunc, hipFunction_t))
API(821, hipFuncSetAttribute, v4_2, Plain, NoKernel, (func, KernelKey), (attr, Int), (value, Int))
API(822, hipFuncSetCacheConfig, v4_2, Plain, NeverFails, (func, KernelKey), (config, Int))
API(823, hipFuncSetSharedMemConfig, v4_2, Plain, NeverFails, (func, KernelKey), (config, Int))
API_RETURNING(TextResult, 824, hipKernelNameRef, v4_2, Constant, NeverFails, (f, hipFunction_t))
API_RETURNING(TextResult, 825, hipKernelNameRefByPtr, v4_2, Constant, NeverFails, (hostFunction, KernelKey),
    (stream, hipStream_t))
API(830, hipOccupancyMaxActiveBlocksPerMultiprocessor, v4_2, Constant, NoKernel, (numBlocks, Out<Int>), (f, KernelKey),
    (blockSize, Int), (dynSharedMemPerBlk, Size))
API(831, hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, v4_2, Constant, NoKernel, (numBlocks, Out<Int>),
    (f, KernelKey), (blockSize, Int), (dynSharedMemPerBlk, Size), (flags, Flags))
API(832, hipOccupancyMaxPotentialBlockSize, v4_2, Constant, NoKernel, (gridSize, Out<Int>), (blockSize, Out<Int>),
    (f, KernelKey), (dynSharedMemPerBlk, Size), (blockSizeLimit, Int))
API(833, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, v4_2, Constant, NeverFails, (numBlocks, Out<Int>),
    (f, hipFunction_t), (blockSize, Int), (dynSharedMemPerBlk, Size))
API(834, hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, v4_2, Constant, NeverFails, (numBlocks, Out<Int>),
    (f, hipFunction_t), (blockSize, Int), (dynSharedMemPerBlk, Size), (flags, Flags))
API(835, hipModuleOccupancyMaxPotentialBlockSize, v4_2, Constant, NeverFails, (gridSize, Out<Int>),
    (blockSize, Out<Int>), (f, hipFunction_t), (dynSharedMemPerBlk, Size), (blockSizeLimit, Int))
API(836, hipModuleOccupancyMaxPotentialBlockSizeWithFlags, v4_2, Constant, NeverFails, (gridSize, Out<Int>),
    (blockSize, Out<Int>), (f, hipFunction_t), (dynSharedMemPerBlk, Size), (blockSizeLimit, Int), (flags, Flags))
API(850, hipModuleGetFunctionCount, v7_1, Query, NeverFails, (count, Out<Uint>), (mod, hipModule_t))
API(851, hipModuleLoadFatBinary, v7_1, Plain, NoCode, (module, Out<hipModule_t>), (fatbin, Image))

// Libraries. A hipKernel_t is a hipFunction_t.
#define OPTIONS \
  (jitOptions, Opaque), (jitOptionsValues, Opaque), (numJitOptions, Uint), (libraryOptions, Opaque), \
  (libraryOptionValues, Opaque), (numLibraryOptions, Uint)
API(852, hipLibraryLoadData, v7_2, Plain, NoMemory, (library, Out<hipModule_t>), (code, Image), OPTIONS)
API(853, hipLibraryLoadFromFile, v7_2, Plain, NoMemory, (library, Out<hipModule_t>), (fileName, Path), OPTIONS)
#undef OPTIONS
API(854, hipLibraryUnload, v7_2, Releases, Faults, (library, hipModule_t))
API(855, hipLibraryGetKernel, v7_2, Plain, NoName, (pKernel, Out<hipFunction_t>), (library, hipModule_t), (name, Text))
API(856, hipLibraryGetKernelCount, v7_2, Query, NeverFails, (count, Out<Uint>), (library, hipModule_t))
API(857, hipLibraryGetGlobal, v7_2, Plain, NoName, (dptr, Out<Pointer>), (bytes, Out<Size>), (library, hipModule_t),
    (name, Text))
API(858, hipKernelGetLibrary, v7_2, Query, NeverFails, (library, Out<hipModule_t>), (kernel, hipFunction_t))
API(859, hipKernelGetName, v7_2, Constant, NeverFails, (name, TextOut), (kernel, hipFunction_t))
API(860, hipKernelGetParamInfo, v7_2, Constant, NeverFails, (kernel, hipFunction_t), (paramIndex, Size),
    (paramOffset, Out<Size>), (paramSize, Out<Size>))
API(861, hipKernelGetAttribute, v7_2, Query, NeverFails, (pi, Out<Int>), (attrib, Int), (kernel, hipFunction_t),
    (dev, Int))
API(862, hipKernelGetFunction, v7_2, Plain, NeverFails, (pFunc, Out<hipFunction_t>), (kernel, hipFunction_t))
UNMODELLED(863, hipOccupancyMaxPotentialClusterSize, v6_5)
UNMODELLED(864, hipOccupancyMaxActiveClusters, v6_5)
UNMODELLED(865, hipOccupancyAvailableDynamicSMemPerBlock, v7_2)
UNMODELLED(866, hipLibraryGetManaged, v7_2)
UNMODELLED(867, hipLibraryEnumerateKernels, v7_2)
UNMODELLED(868, hipKernelSetAttribute, v7_2)
UNMODELLED(869, hipKernelSetAttributeForDevice, v7_16)
UNMODELLED(870, hipModuleEnumerateFunctions, v7_17)
UNMODELLED(871, hipKernelSetCacheConfig, v7_18)
