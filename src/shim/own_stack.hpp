// A second stack for each thread, on which hiptape and the GPU runtime run.
//
// Programs hand uninitialised stack bytes to kernels: the unused end of an array, say. Had hiptape's frames lain there,
// those bytes would differ between recording and replay.
#pragma once

#include <cerrno>
#include <utility>

#include "device/support/bytes.hpp"

namespace hiptape {

struct ThreadStacks {
  static constexpr Address kNotMade = 1;

  Address own_top = kNotMade;  // 0 while it is in use, or if the thread has to do without.
  // The one for signals. Were a handler to leave it, the kernel would put the next signal's frame over that handler's.
  Address alternate = 0;
  std::size_t alternate_size = 0;
};

extern "C" {
[[gnu::visibility("default"),
  gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadStacks hiptape_stacks;
[[gnu::visibility("default")]] void hiptape_make_own_stack();
}

// Debuggers and the unwinder find their way back through rbp. The scratch registers are cleared because the dynamic
// linker's resolver, and any variadic function, spill them to the stack.
[[gnu::naked, gnu::noinline]] inline void call_on_stack(void* /*argument*/, void (* /*function*/)(void*),
                                                        Address /*top*/) {
  asm(R"(
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    mov %rdx, %rsp
    call *%rsi
    .irp scratch, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d
    xor %\scratch, %\scratch
    .endr
    leave
    .cfi_def_cfa %rsp, 8
    ret)");
}

template <class Work>
[[gnu::noinline]] void run_keeping_errno(void* work) {
  const int error = errno;
  (*static_cast<Work*>(work))();
  errno = error;
}

// A nested call, or one from a signal handler that interrupts `work`, stays on the stack that it is on.
template <class Work>
void on_own_stack(Work work) {
  if (hiptape_stacks.own_top == ThreadStacks::kNotMade) [[unlikely]]
    hiptape_make_own_stack();
  if (hiptape_stacks.own_top == 0 || address_of(&work) - hiptape_stacks.alternate < hiptape_stacks.alternate_size) {
    return run_keeping_errno<Work>(&work);
  }
  const Address top = std::exchange(hiptape_stacks.own_top, 0);
  call_on_stack(&work, run_keeping_errno<Work>, top);
  hiptape_stacks.own_top = top;
}

}  // namespace hiptape
