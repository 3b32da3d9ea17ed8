// Kernel launches. Ids from 900.
API(900, __hipPushCallConfiguration, v4_2, Local | Unlocked | Deviceless, NeverFails, (gridDim, dim3), (blockDim, dim3),
    (sharedMem, Size), (stream, hipStream_t))
API(901, __hipPopCallConfiguration, v4_2, Local | Unlocked | Deviceless, NeverFails, (gridDim, Out<dim3>),
    (blockDim, Out<dim3>), (sharedMem, Out<Size>), (stream, Out<hipStream_t>))
API_AND_SPT(v5_2, 902, hipLaunchKernel, v4_2, Plain, Refused, (function_address, KernelKey), (numBlocks, dim3),
    (dimBlocks, dim3), (args, KernelParams), (sharedMemBytes, Size), (stream, hipStream_t))
API(903, hipExtLaunchKernel, v4_2, Plain, Refused, (function_address, KernelKey), (numBlocks, dim3), (dimBlocks, dim3),
    (args, KernelParams), (sharedMemBytes, Size), (stream, hipStream_t), (startEvent, hipEvent_t),
    (stopEvent, hipEvent_t), (flags, Flags))
API_AND_SPT(v5_2, 904, hipLaunchCooperativeKernel, v4_2, Plain, Refused, (f, KernelKey), (gridDim, dim3),
    (blockDim, dim3), (kernelParams, KernelParams), (sharedMemBytes, Uint), (stream, hipStream_t))
API(905, hipModuleLaunchKernel, v4_2, Plain, Refused, (f, hipFunction_t), (gridDimX, Uint), (gridDimY, Uint),
    (gridDimZ, Uint), (blockDimX, Uint), (blockDimY, Uint), (blockDimZ, Uint), (sharedMemBytes, Uint),
    (stream, hipStream_t), (kernelParams, KernelParams), (extra, KernelExtra))
API(906, hipModuleLaunchCooperativeKernel, v5_5, Plain, Refused, (f, hipFunction_t), (gridDimX, Uint), (gridDimY, Uint),
    (gridDimZ, Uint), (blockDimX, Uint), (blockDimY, Uint), (blockDimZ, Uint), (sharedMemBytes, Uint),
    (stream, hipStream_t), (kernelParams, KernelParams))
API(907, hipExtModuleLaunchKernel, v4_2, Plain, Refused, (f, hipFunction_t), (globalWorkSizeX, Uint),
    (globalWorkSizeY, Uint), (globalWorkSizeZ, Uint), (localWorkSizeX, Uint), (localWorkSizeY, Uint),
    (localWorkSizeZ, Uint), (sharedMemBytes, Size), (stream, hipStream_t), (kernelParams, KernelParams),
    (extra, KernelExtra), (startEvent, hipEvent_t), (stopEvent, hipEvent_t), (flags, Flags))
ALSO_AS(hipExtModuleLaunchKernel,
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j, v4_2)
API(908, hipHccModuleLaunchKernel, v4_2, Plain, Refused, (f, hipFunction_t), (globalWorkSizeX, Uint),
    (globalWorkSizeY, Uint), (globalWorkSizeZ, Uint), (localWorkSizeX, Uint), (localWorkSizeY, Uint),
    (localWorkSizeZ, Uint), (sharedMemBytes, Size), (stream, hipStream_t), (kernelParams, KernelParams),
    (extra, KernelExtra), (startEvent, hipEvent_t), (stopEvent, hipEvent_t))
ALSO_AS(hipHccModuleLaunchKernel,
    _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_, v4_2)
UNMODELLED(920, _ZN8hip_impl22hipLaunchKernelGGLImplEmRK4dim3S2_jP12ihipStream_tPPv, until_5(v4_2))
API(921, hipConfigureCall, v4_2, InProcess, NeverFails, (gridDim, dim3), (blockDim, dim3), (sharedMem, Size),
    (stream, hipStream_t))
API(922, hipExtLaunchMultiKernelMultiDevice, v4_2, Plain, Refused,
    (launchParamsList, In<hipLaunchParams, launches_in<1>>), (numDevices, Int), (flags, Flags))
API(923, hipLaunchByPtr, v4_2, InProcess, NeverFails, (func, KernelKey))
API(924, hipLaunchCooperativeKernelMultiDevice, v4_2, Plain, Refused,
    (launchParamsList, In<hipLaunchParams, launches_in<1>>), (numDevices, Int), (flags, Flags))
API(925, hipModuleLaunchCooperativeKernelMultiDevice, v5_5, Plain, Refused,
    (launchParamsList, In<hipFunctionLaunchParams, launches_in<1>>), (numDevices, Uint), (flags, Flags))
API(926, hipSetupArgument, v4_2, InProcess, NeverFails, (arg, Image), (size, Size), (offset, Size))
API(940, hipLaunchKernelExC, v6_5, Plain, Refused, (config, In<hipLaunchConfig_t>), (fPtr, KernelKey),
    (args, KernelParams))
API(941, hipDrvLaunchKernelEx, v6_5, Plain, Refused, (config, In<HIP_LAUNCH_CONFIG>), (f, hipFunction_t),
    (params, KernelParams), (extra, KernelExtra))
