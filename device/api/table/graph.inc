// Stream capture and graphs. Ids from 1000. A call that may show the program a handle for the first time is no Query.
#define NEW_NODE \
  (pGraphNode, Out<Object>), (graph, Object), (pDependencies, In<Object, count_in<3>>), (numDependencies, Size)

// Capture.
API_AND_SPT(v5_3, 1088, hipStreamBeginCapture, v4_3, Plain, NoMemory, (stream, hipStream_t),
    (mode, hipStreamCaptureMode))
API(1089, hipStreamBeginCaptureToGraph, v6_1, Plain, NoMemory, (stream, hipStream_t), (graph, Object),
    (dependencies, In<Object, count_in<4>>), (dependencyData, Opaque), (numDependencies, Size),
    (mode, hipStreamCaptureMode))
API_AND_SPT(v5_3, 1091, hipStreamEndCapture, v4_3, Plain, NeverFails, (stream, hipStream_t), (pGraph, Out<Object>))
API_AND_SPT(v5_3, 1097, hipStreamIsCapturing, v4_3, Query, NeverFails, (stream, hipStream_t),
    (pCaptureStatus, Out<hipStreamCaptureStatus>))
API_AND_SPT(v5_3, 1093, hipStreamGetCaptureInfo, v4_5, Query, NeverFails, (stream, hipStream_t),
    (pCaptureStatus, Out<hipStreamCaptureStatus>), (pId, Out<Size>))
API_AND_SPT(v5_3, 1095, hipStreamGetCaptureInfo_v2, v4_5, Plain, NeverFails, (stream, hipStream_t),
    (captureStatus_out, Out<hipStreamCaptureStatus>), (id_out, Out<Size>), (graph_out, Out<Object>),
    (dependencies_out, CaptureDependencies), (numDependencies_out, Out<Size>))
API(1099, hipStreamUpdateCaptureDependencies, v4_5, Plain, NeverFails, (stream, hipStream_t),
    (dependencies, In<Object, count_in<2>>), (numDependencies, Size), (flags, Flags))
API(1100, hipThreadExchangeStreamCaptureMode, v5_0, Local, NeverFails, (mode, InOut<hipStreamCaptureMode>))

// Structure.
API(1030, hipGraphCreate, v4_3, Plain, NoMemory, (pGraph, Out<Object>), (flags, Flags))
API(1032, hipGraphDestroy, v4_3, Releases, NeverFails, (graph, Object))
API(1029, hipGraphClone, v4_5, Plain, NoMemory, (pGraphClone, Out<Object>), (originalGraph, Object))
API(1077, hipGraphNodeFindInClone, v4_5, Plain, NeverFails, (pNode, Out<Object>), (originalNode, Object),
    (clonedGraph, Object))
API(1033, hipGraphDestroyNode, v4_5, Plain, NeverFails, (node, Object))
API(1012, hipGraphAddDependencies, v4_4, Plain, NeverFails, (graph, Object), (from, In<Object, count_in<3>>),
    (to, In<Object, count_in<3>>), (numDependencies, Size))
API(1085, hipGraphRemoveDependencies, v4_5, Plain, NeverFails, (graph, Object), (from, In<Object, count_in<3>>),
    (to, In<Object, count_in<3>>), (numDependencies, Size))
API(1054, hipGraphGetNodes, v4_4, Plain, NeverFails, (graph, Object), (nodes, Out<Object, capacity_at<2>>),
    (numNodes, Length))
API(1055, hipGraphGetRootNodes, v4_4, Plain, NeverFails, (graph, Object), (pRootNodes, Out<Object, capacity_at<2>>),
    (pNumRootNodes, Length))
API(1053, hipGraphGetEdges, v4_5, Plain, NeverFails, (graph, Object), (from, Out<Object, capacity_at<3>>),
    (to, Out<Object, capacity_at<3>>), (numEdges, Length))
API(1078, hipGraphNodeGetDependencies, v4_5, Plain, NeverFails, (node, Object),
    (pDependencies, Out<Object, capacity_at<2>>), (pNumDependencies, Length))
API(1079, hipGraphNodeGetDependentNodes, v4_5, Plain, NeverFails, (node, Object),
    (pDependentNodes, Out<Object, capacity_at<2>>), (pNumDependentNodes, Length))
API(1081, hipGraphNodeGetType, v4_5, Query, NeverFails, (node, Object), (pType, Out<Int>))
API(1031, hipGraphDebugDotPrint, v5_3, Plain, NeverFails, (graph, Object), (path, Path), (flags, Flags))

// Nodes.
API(1013, hipGraphAddEmptyNode, v4_4, Plain, NoMemory, NEW_NODE)
API(1025, hipGraphAddNode, v5_5, Plain, NoMemory, NEW_NODE, (nodeParams, InOut<hipGraphNodeParams>))
API(1083, hipGraphNodeSetParams, v6_2, Plain, NeverFails, (node, Object), (nodeParams, In<hipGraphNodeParams>))
API(1051, hipGraphExecNodeSetParams, v6_2, Plain, NeverFails, (graphExec, Object), (node, Object),
    (nodeParams, In<hipGraphNodeParams>))
API(1017, hipGraphAddKernelNode, v4_3, Plain, Refused, NEW_NODE, (pNodeParams, In<hipKernelNodeParams>))
API(1063, hipGraphKernelNodeGetParams, v4_4, Recalled, NeverFails, (node, Object),
    (pNodeParams, Out<hipKernelNodeParams>))
API(1065, hipGraphKernelNodeSetParams, v4_4, Plain, NeverFails, (node, Object), (pNodeParams, In<hipKernelNodeParams>))
API(1045, hipGraphExecKernelNodeSetParams, v4_4, Plain, NeverFails, (graphExec, Object), (node, Object),
    (pNodeParams, In<hipKernelNodeParams>))
API(1064, hipGraphKernelNodeSetAttribute, v5_0, Plain, NeverFails, (node, Object), (attr, hipKernelNodeAttrID),
    (value, In<hipKernelNodeAttrValue>))
API(1062, hipGraphKernelNodeGetAttribute, v5_0, Recalled, NeverFails, (node, Object), (attr, hipKernelNodeAttrID),
    (value, Out<Int, kernel_attribute_ints>))
API(1061, hipGraphKernelNodeCopyAttributes, v5_3, Plain, NeverFails, (hSrc, Object), (hDst, Object))
API(1020, hipGraphAddMemcpyNode, v4_3, Plain, NoMemory, NEW_NODE, (pNodeParams, In<hipMemcpy3DParms>))
API(1070, hipGraphMemcpyNodeGetParams, v4_4, Recalled, NeverFails, (node, Object), (pNodeParams, Out<hipMemcpy3DParms>))
API(1071, hipGraphMemcpyNodeSetParams, v4_4, Plain, NeverFails, (node, Object), (pNodeParams, In<hipMemcpy3DParms>))
API(1046, hipGraphExecMemcpyNodeSetParams, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (pNodeParams, In<hipMemcpy3DParms>))
API(1004, hipDrvGraphAddMemcpyNode, from_6(v5_6), Plain, NoMemory, NEW_NODE, (copyParams, In<HIP_MEMCPY3D>),
    (ctx, Object))
API_IN_HIP_5(1110, hipDrvGraphAddMemcpyNode, v5_6, Plain, NoMemory, NEW_NODE, (copyParams, In<HIP_MEMCPY3D_v5>),
    (ctx, Object))
API(1008, hipDrvGraphMemcpyNodeGetParams, v6_0, Recalled, NeverFails, (node, Object), (nodeParams, Out<HIP_MEMCPY3D>))
API(1009, hipDrvGraphMemcpyNodeSetParams, v6_0, Plain, NeverFails, (node, Object), (nodeParams, In<HIP_MEMCPY3D>))
API(1006, hipDrvGraphExecMemcpyNodeSetParams, v6_2, Plain, NeverFails, (graphExec, Object), (node, Object),
    (copyParams, In<HIP_MEMCPY3D>), (ctx, Object))
API(1021, hipGraphAddMemcpyNode1D, v4_3, Plain, NoMemory, NEW_NODE, (dst, Pointer), (src, Pointer), (count, Size),
    (kind, hipMemcpyKind))
API(1072, hipGraphMemcpyNodeSetParams1D, v4_5, Plain, NeverFails, (node, Object), (dst, Pointer), (src, Pointer),
    (count, Size), (kind, hipMemcpyKind))
API(1047, hipGraphExecMemcpyNodeSetParams1D, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (dst, Pointer), (src, Pointer), (count, Size), (kind, hipMemcpyKind))
API(1022, hipGraphAddMemcpyNodeFromSymbol, v4_5, Plain, NoMemory, NEW_NODE, (dst, Pointer), (symbol, SymbolKey),
    (count, Size), (offset, Size), (kind, hipMemcpyKind))
API(1073, hipGraphMemcpyNodeSetParamsFromSymbol, v4_5, Plain, NeverFails, (node, Object), (dst, Pointer),
    (symbol, SymbolKey), (count, Size), (offset, Size), (kind, hipMemcpyKind))
API(1048, hipGraphExecMemcpyNodeSetParamsFromSymbol, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (dst, Pointer), (symbol, SymbolKey), (count, Size), (offset, Size), (kind, hipMemcpyKind))
API(1023, hipGraphAddMemcpyNodeToSymbol, v4_5, Plain, NoMemory, NEW_NODE, (symbol, SymbolKey), (src, Pointer),
    (count, Size), (offset, Size), (kind, hipMemcpyKind))
API(1074, hipGraphMemcpyNodeSetParamsToSymbol, v4_5, Plain, NeverFails, (node, Object), (symbol, SymbolKey),
    (src, Pointer), (count, Size), (offset, Size), (kind, hipMemcpyKind))
API(1049, hipGraphExecMemcpyNodeSetParamsToSymbol, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (symbol, SymbolKey), (src, Pointer), (count, Size), (offset, Size), (kind, hipMemcpyKind))
API(1024, hipGraphAddMemsetNode, v4_3, Plain, NoMemory, NEW_NODE, (pNodeParams, In<hipMemsetParams>))
API(1075, hipGraphMemsetNodeGetParams, v4_4, Recalled, NeverFails, (node, Object), (pNodeParams, Out<hipMemsetParams>))
API(1076, hipGraphMemsetNodeSetParams, v4_4, Plain, NeverFails, (node, Object), (pNodeParams, In<hipMemsetParams>))
API(1050, hipGraphExecMemsetNodeSetParams, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (pNodeParams, In<hipMemsetParams>))
API(1005, hipDrvGraphAddMemsetNode, v5_6, Plain, NoMemory, NEW_NODE, (memsetParams, In<HIP_MEMSET_NODE_PARAMS>),
    (ctx, Object))
API(1007, hipDrvGraphExecMemsetNodeSetParams, v6_2, Plain, NeverFails, (graphExec, Object), (node, Object),
    (memsetParams, In<HIP_MEMSET_NODE_PARAMS>), (ctx, Object))
API(1016, hipGraphAddHostNode, v4_5, Plain, NoMemory, NEW_NODE, (pNodeParams, In<hipHostNodeParams>))
API(1056, hipGraphHostNodeGetParams, v4_5, Recalled, NeverFails, (node, Object), (pNodeParams, Out<hipHostNodeParams>))
API(1057, hipGraphHostNodeSetParams, v4_5, Plain, NeverFails, (node, Object), (pNodeParams, In<hipHostNodeParams>))
API(1044, hipGraphExecHostNodeSetParams, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (pNodeParams, In<hipHostNodeParams>))
API(1010, hipGraphAddBatchMemOpNode, v6_4, Plain, NoMemory, NEW_NODE, (pNodeParams, In<hipBatchMemOpNodeParams>))
API(1026, hipGraphBatchMemOpNodeGetParams, v6_4, Recalled, NeverFails, (node, Object),
    (pNodeParams, Out<hipBatchMemOpNodeParams>))
API(1027, hipGraphBatchMemOpNodeSetParams, v6_4, Plain, NeverFails, (node, Object),
    (pNodeParams, In<hipBatchMemOpNodeParams>))
API(1038, hipGraphExecBatchMemOpNodeSetParams, v6_4, Plain, NeverFails, (graphExec, Object), (node, Object),
    (pNodeParams, In<hipBatchMemOpNodeParams>))
API(1014, hipGraphAddEventRecordNode, v4_5, Plain, NoMemory, NEW_NODE, (event, hipEvent_t))
API(1034, hipGraphEventRecordNodeGetEvent, v4_5, Recalled, NeverFails, (node, Object), (event_out, Out<hipEvent_t>))
API(1035, hipGraphEventRecordNodeSetEvent, v4_5, Plain, NeverFails, (node, Object), (event, hipEvent_t))
API(1041, hipGraphExecEventRecordNodeSetEvent, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (event, hipEvent_t))
API(1015, hipGraphAddEventWaitNode, v4_5, Plain, NoMemory, NEW_NODE, (event, hipEvent_t))
API(1036, hipGraphEventWaitNodeGetEvent, v4_5, Recalled, NeverFails, (node, Object), (event_out, Out<hipEvent_t>))
API(1037, hipGraphEventWaitNodeSetEvent, v4_5, Plain, NeverFails, (node, Object), (event, hipEvent_t))
API(1042, hipGraphExecEventWaitNodeSetEvent, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (event, hipEvent_t))
API(1011, hipGraphAddChildGraphNode, v4_5, Plain, NoMemory, NEW_NODE, (childGraph, Object))
API(1028, hipGraphChildGraphNodeGetGraph, v4_5, Plain, NeverFails, (node, Object), (pGraph, Out<Object>))
API(1039, hipGraphExecChildGraphNodeSetParams, v4_5, Plain, NeverFails, (graphExec, Object), (node, Object),
    (childGraph, Object))
API(1018, hipGraphAddMemAllocNode, v5_5, Plain, NoMemory, NEW_NODE, (pNodeParams, InOut<hipMemAllocNodeParams>))
API(1068, hipGraphMemAllocNodeGetParams, v5_5, Recalled, NeverFails, (node, Object),
    (pNodeParams, Out<hipMemAllocNodeParams>))
API(1019, hipGraphAddMemFreeNode, v5_5, Plain, NoMemory, NEW_NODE, (dev_ptr, Pointer))
API(1003, hipDrvGraphAddMemFreeNode, v6_2, Plain, NoMemory, NEW_NODE, (dptr, Pointer))
API(1069, hipGraphMemFreeNodeGetParams, v5_5, Recalled, NeverFails, (node, Object), (dev_ptr, Out<Pointer>))

// Executable graphs.
API(1058, hipGraphInstantiate, v4_3, Plain, NoMemory, (pGraphExec, Out<Object>), (graph, Object), (pErrorNode, Opaque),
    (pLogBuffer, Opaque), (bufferSize, Size))
API(1059, hipGraphInstantiateWithFlags, v4_5, Plain, NoMemory, (pGraphExec, Out<Object>), (graph, Object),
    (flags, Bits64))
API(1060, hipGraphInstantiateWithParams, v6_1, Plain, NoMemory, (pGraphExec, Out<Object>), (graph, Object),
    (instantiateParams, InOut<hipGraphInstantiateParams>))
API(1043, hipGraphExecGetFlags, v6_2, Query, NeverFails, (graphExec, Object), (flags, Out<Bits64>))
API(1040, hipGraphExecDestroy, v4_3, Releases, NeverFails, (graphExec, Object))
API(1052, hipGraphExecUpdate, v4_5, Plain, NeverFails, (graphExec, Object), (graph, Object),
    (hErrorNode_out, Out<Object>), (updateResult_out, Out<hipGraphExecUpdateResult>))
API(1082, hipGraphNodeSetEnabled, v5_3, Plain, NeverFails, (graphExec, Object), (node, Object), (isEnabled, Uint))
API(1080, hipGraphNodeGetEnabled, v5_3, Query, NeverFails, (graphExec, Object), (node, Object), (isEnabled, Out<Uint>))
API(1087, hipGraphUpload, v5_3, Plain, NoMemory, (graphExec, Object), (stream, hipStream_t))
API_AND_SPT(v5_3, 1066, hipGraphLaunch, v4_3, Plain, Faults, (graphExec, Object), (stream, hipStream_t))

// The memory of allocation nodes.
API(1000, hipDeviceGetGraphMemAttribute, v4_5, Measured, NeverFails, (device, Int), (attr, hipGraphMemAttributeType),
    (value, Out<Size>))
API(1002, hipDeviceSetGraphMemAttribute, v4_5, Plain, NeverFails, (device, Int), (attr, hipGraphMemAttributeType),
    (value, In<Size>))
API(1001, hipDeviceGraphMemTrim, v4_5, Plain, NeverFails, (device, Int))

// User objects.
API(1101, hipUserObjectCreate, v5_3, Plain, NoMemory, (object_out, Out<Object>), (ptr, Opaque), (destroy, Destructor),
    (initialRefcount, Uint), (flags, Flags))
API(1103, hipUserObjectRetain, v5_3, Plain, NeverFails, (object, Object), (count, Uint))
API(1102, hipUserObjectRelease, v5_3, Plain, NeverFails, (object, Object), (count, Uint))
API(1086, hipGraphRetainUserObject, v5_3, Plain, NeverFails, (graph, Object), (object, Object), (count, Uint),
    (flags, Flags))
API(1084, hipGraphReleaseUserObject, v5_3, Plain, NeverFails, (graph, Object), (object, Object), (count, Uint))
#undef NEW_NODE
