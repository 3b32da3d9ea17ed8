// The last error, and the words for errors. Ids from 200.
API(200, hipGetLastError, v4_2, Query | OwnsLastError, NeverFails)
API(201, hipPeekAtLastError, v4_2, Query | OwnsLastError, NeverFails)
API(202, hipExtGetLastError, v6_0, Query | OwnsLastError, NeverFails)
API_RETURNING(TextResult, 203, hipGetErrorName, v4_2, Constant | Deviceless, NeverFails, (hip_error, hipError_t))
API_RETURNING(TextResult, 204, hipGetErrorString, v4_2, Constant | Deviceless, NeverFails, (hipError, hipError_t))
API(205, hipDrvGetErrorName, v5_3, Constant | Deviceless | OwnsLastError, NeverFails, (hipError, hipError_t),
    (errorString, TextOut))
API(206, hipDrvGetErrorString, v5_3, Constant | Deviceless | OwnsLastError, NeverFails, (hipError, hipError_t),
    (errorString, TextOut))
