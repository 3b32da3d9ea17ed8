"""Calls HIP through ctypes: ctypes_client.py LIBRARY SCENARIO. It reaches the HIP versions that have no headers here."""
import ctypes
import struct
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p

hip = ctypes.CDLL(sys.argv[1])


def check(status: int) -> None:
    if status != 0:
        sys.exit(f"status {status}")


def version() -> None:
    number = c_int()
    check(hip.hipRuntimeGetVersion(byref(number)))
    hip.hipGetErrorString.restype = c_char_p
    print(number.value, hip.hipGetErrorString(2).decode())


def devices() -> None:
    """Prints the PCI bus id of each."""
    count, text = c_int(), ctypes.create_string_buffer(16)
    hip.hipGetDeviceCount(byref(count))
    for device in range(count.value):
        check(hip.hipDeviceGetPCIBusId(text, len(text), device))
        print(text.value.decode())


def old_copy() -> None:
    """Gathers the second byte of each row, with HIP 5's HIP_MEMCPY3D and its number for host memory."""
    source, target = ctypes.create_string_buffer(b"abcdefgh"), ctypes.create_string_buffer(5)
    side = "5I3P2I"
    for copy in (hip.hipDrvMemcpy3D, lambda params: hip.hipDrvMemcpy3DAsync(params, None)):
        check(copy(struct.pack(f"{side}{side}4I", 1, 0, 0, 0, 0, ctypes.addressof(source), 0, 0, 2, 2,
                               0, 0, 0, 0, 0, ctypes.addressof(target), 0, 0, 1, 2, 1, 2, 2, 0)))
        print(target.value.decode())
        source.value = source.value.upper()


def entry_point() -> None:
    found = c_void_p()
    for lookup, name in ((hip.hipGetDriverEntryPoint, "hipMemcpy"), (hip.hipGetDriverEntryPoint_spt, "hipMemcpy_spt")):
        check(lookup(b"hipMemcpy", byref(found), c_size_t(0), None))
        print(found.value == ctypes.cast(hip[name], c_void_p).value)


def compile_and_launch() -> None:
    program, module, function, size = c_void_p(), c_void_p(), c_void_p(), c_size_t()
    check(hip.hiprtcCreateProgram(byref(program), b'extern "C" __global__ void fresh() {}', b"fresh.hip", 0, None, None))
    check(hip.hiprtcCompileProgram(program, 1, (c_char_p * 1)(b"--gpu-architecture=gfx90a")))
    check(hip.hiprtcGetCodeSize(program, byref(size)))
    code = ctypes.create_string_buffer(size.value)
    check(hip.hiprtcGetCode(program, code))
    check(hip.hiprtcDestroyProgram(byref(program)))
    check(hip.hipModuleLoadData(byref(module), code))
    check(hip.hipModuleGetFunction(byref(function), module, b"fresh"))
    check(hip.hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, None, None, None))
    hip.hiprtcGetErrorString.restype = c_char_p
    print(hip.hiprtcGetErrorString(6).decode())


def call() -> None:
    """Prints the status of the function that is named next, given zeros."""
    print(hip[sys.argv[3]](None, None, None, None))


globals()[sys.argv[2]]()
