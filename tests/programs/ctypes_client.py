"""Calls HIP through ctypes: ctypes_client.py LIBRARY SCENARIO. It reaches the HIP versions that have no headers here."""
import ctypes
import struct
import subprocess
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p

hip = ctypes.CDLL(sys.argv[1])


def check(status: int) -> None:
    if status != 0:
        sys.exit(f"status {status}")


def made(function: Callable[..., int], *arguments: object) -> c_void_p:
    """The first output of a call that has to succeed."""
    output = c_void_p()
    check(function(byref(output), *arguments))
    return output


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

    def in_graph(params: bytes) -> int:
        graph = made(hip.hipGraphCreate, 0)
        made(hip.hipDrvGraphAddMemcpyNode, graph, None, c_size_t(0), params, None)
        check(hip.hipGraphLaunch(made(hip.hipGraphInstantiateWithFlags, graph, c_size_t(0)), None))
        return hip.hipDeviceSynchronize()

    for copy in (hip.hipDrvMemcpy3D, lambda params: hip.hipDrvMemcpy3DAsync(params, None), in_graph):
        check(copy(struct.pack(f"{side}{side}4I", 1, 0, 0, 0, 0, ctypes.addressof(source), 0, 0, 2, 2,
                               0, 0, 0, 0, 0, ctypes.addressof(target), 0, 0, 1, 2, 1, 2, 2, 0)))
        print(target.value.decode())
        source.value = source.value.swapcase()


def public_arrays() -> None:
    """Prints what follows `data` in an array, a mipmapped array and one of its levels, and then where they lie."""
    shape = struct.pack("3Q4I", 8, 4, 0, 0x10, 2, 0, 0)
    array, mipmap = made(hip.hipArray3DCreate, shape), made(hip.hipMipmappedArrayCreate, shape, 3)
    level = made(hip.hipMipmappedArrayGetLevel, mipmap, 1)
    for handle, members in ((array, 11), (mipmap, 13), (level, 11)):
        print(struct.unpack_from(f"8x{members}I", ctypes.string_at(handle, 64)))
    print(*(hex(handle.value or 0) for handle in (array, mipmap, level)))
    resource = struct.pack("IP48x", 0, array.value)
    surface = made(hip._Z22hipCreateSurfaceObjectPP13__hip_surfacePK15hipResourceDesc, resource)
    print([hip._Z23hipDestroySurfaceObjectP13__hip_surface(surface) for _ in range(2)], hip.hipFreeArray(array))


def kernel(name: str) -> c_void_p:
    """Of the module that the next argument names."""
    return made(hip.hipModuleGetFunction, made(hip.hipModuleLoad, sys.argv[3].encode()), name.encode())


def launch_with() -> None:
    """launch_with MODULE ATTRIBUTE VALUE"""
    attribute = ctypes.create_string_buffer(struct.pack("I4xI60x", int(sys.argv[4]), int(sys.argv[5])))
    config = struct.pack("7I2P2I", 1, 1, 1, 1, 1, 1, 0, 0, ctypes.addressof(attribute), 1, 0)
    check(hip.hipDrvLaunchKernelEx(config, kernel("slow"), None, None))


def kernel_nodes() -> None:
    """kernel_nodes MODULE KERNEL: builds a graph of two kernels, and puts KERNEL in the place of the slow one."""
    def params(name: str) -> bytes:
        return struct.pack("3I2P3IP2I", 1, 1, 1, 0, kernel(name).value, 1, 1, 1, 0, 0, 0)

    graph, kind = made(hip.hipGraphCreate, 0), c_int(-1)
    slow = made(hip.hipGraphAddKernelNode, graph, None, c_size_t(0), params("slow"))
    made(hip.hipGraphAddKernelNode, graph, byref(slow), c_size_t(1), params("bounded"))
    executable = made(hip.hipGraphInstantiateWithFlags, graph, c_size_t(0))
    check(hip.hipGraphExecKernelNodeSetParams(executable, slow, params(sys.argv[4])))
    check(hip.hipGraphLaunch(executable, None))
    check(hip.hipGraphDebugDotPrint(graph, b"/dev/stdout", 0))
    check(hip.hipGraphNodeGetType(slow, byref(kind)))
    print("type", kind.value, file=sys.stderr)


class IpcHandle(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_ubyte * 64)]


def exchange(block: c_void_p, word: bytes) -> str:
    """Gives the four letters in the block for these."""
    held = ctypes.create_string_buffer(5)
    check(hip.hipMemcpyDtoH(held, block, c_size_t(4)))
    check(hip.hipMemcpyHtoD(block, word, c_size_t(4)))
    return held.value.decode()


def share() -> None:
    block, neighbour, handle = made(hip.hipMalloc, c_size_t(4)), made(hip.hipMalloc, c_size_t(4)), IpcHandle()
    exchange(block, b"ping")
    exchange(neighbour, b"kept")
    check(hip.hipIpcGetMemHandle(byref(handle), block))
    subprocess.run([sys.executable, *sys.argv[:2], "open_shared"], input=bytes(handle), check=True)
    answer = exchange(block, b"done")
    check(hip.hipFree(block))
    print(f"parent: {answer}, and its neighbour {exchange(neighbour, b'done')}")


def open_shared() -> None:
    block = made(hip.hipIpcOpenMemHandle, IpcHandle.from_buffer_copy(sys.stdin.buffer.read()), 1)
    print("child:", exchange(block, b"pong"))
    check(hip.hipIpcCloseMemHandle(block))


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
