// A result comes back in eax. This walks the instructions that compilers put between two calls, until eax is
// overwritten. Any other instruction, a conditional jump among them, counts as reading it.
#include "replay/check/dropped_result.hpp"

#include <algorithm>
#include <array>

#include "replay/check/own_memory.hpp"

namespace hiptape {
namespace {

constexpr int kMaxInstructions = 64;

using Code = std::array<std::uint8_t, 16>;  // No instruction is longer.

enum class Effect { none, may_read, overwrites, returns };

struct Step {
  Effect effect;
  std::int64_t advance = 0;  // To the next instruction that runs.
};

// A ModRM byte, and what follows it: one register, and one register or place in memory.
struct Operands {
  Operands(const std::uint8_t* code, unsigned rex)
      : extension(code[0] >> 3 & 7U), first_is_eax(extension == 0 && (rex & 4) == 0) {
    const unsigned mode = code[0] >> 6U;
    const bool has_index = mode != 3 && (code[0] & 7) == 4;
    const unsigned base = code[has_index ? 1 : 0] & 7U;
    const bool base_is_rax = base == 0 && (rex & 1) == 0;
    second_is_eax = mode == 3 && base_is_rax;
    address_uses_rax = mode != 3 && (base_is_rax || (has_index && (code[1] >> 3 & 7) == 0 && (rex & 2) == 0));
    size = (has_index ? 2 : 1) + (mode == 1 ? 1 : 0) + (mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
  }

  unsigned extension;  // Of the opcode, where there is no first operand.
  bool first_is_eax;
  bool second_is_eax = false;
  bool address_uses_rax = false;
  int size = 0;
};

Step decode(const Code& code) {
  int at = 0;
  bool is_16_bit = false;
  const std::uint8_t* bytes = code.data();
  const auto is_prefix = [](unsigned byte) { return byte == 0x66 || byte == 0x2e || byte == 0xf2 || byte == 0xf3; };
  for (; at < 4 && is_prefix(bytes[at]); ++at) is_16_bit = is_16_bit || bytes[at] == 0x66;
  const unsigned rex = (bytes[at] & 0xf0) == 0x40 ? bytes[at++] : 0U;
  unsigned opcode = bytes[at++];
  if (opcode == 0x0f) opcode = 0x0f00U | bytes[at++];
  if (is_16_bit && opcode < 0x0f00 && opcode != 0x90) return {Effect::may_read};

  const Operands operands(bytes + at, rex);
  const auto with_operands = [&](bool reads, bool overwrites, int immediate = 0) -> Step {
    if (reads || operands.address_uses_rax) return {Effect::may_read};
    return {overwrites ? Effect::overwrites : Effect::none, at + operands.size + immediate};
  };
  const bool names_eax = (opcode & 7) == 0 && (rex & 1) == 0;  // For the opcodes that hold a register.
  const Effect loading = names_eax ? Effect::overwrites : Effect::none;
  if (opcode >= 0x50 && opcode <= 0x57) return {names_eax ? Effect::may_read : Effect::none, at};  // push
  if (opcode >= 0x58 && opcode <= 0x5f) return {loading, at};                                      // pop
  if (opcode >= 0xb8 && opcode <= 0xbf) return {loading, at + ((rex & 8) != 0 ? 8 : 4)};           // mov r, imm
  const bool first = operands.first_is_eax;
  const bool second = operands.second_is_eax;
  switch (opcode) {
    case 0x90: return {(rex & 1) == 0 ? Effect::none : Effect::may_read, at};   // nop
    case 0xc9: return {Effect::none, at};                                       // leave
    case 0xc3: return {Effect::returns};                                        // ret
    case 0xe8: return {Effect::overwrites};                                     // call
    case 0xe9: return {Effect::none, at + 4 + load<std::int32_t>(bytes + at)};  // jmp
    case 0xeb: return {Effect::none, at + 1 + load<std::int8_t>(bytes + at)};   // jmp
    case 0x89: return with_operands(first, second);                             // mov r/m, r
    case 0x8b:                                                                  // mov r, r/m
    case 0x8d: return with_operands(second, first);                             // lea
    case 0x31: return with_operands(first != second, first && second);          // xor
    case 0xc7: return with_operands(false, second, 4);                          // mov r/m, imm
    case 0x81: return with_operands(second, false, 4);                          // add, sub and so on
    case 0x83: return with_operands(second, false, 1);                          // the same, with one byte
    case 0xff: return with_operands(second || operands.extension != 2, true);   // call r/m
    case 0x0f1e:                                                                // endbr64
    case 0x0f1f: return {Effect::none, at + operands.size};                     // nop
    case 0x0f10:                                                                // moves of vector registers
    case 0x0f11:
    case 0x0f28:
    case 0x0f29:
    case 0x0f57: return with_operands(false, false);  // xorps
    default: return {Effect::may_read};
  }
}

}  // namespace

bool drops_result(std::span<const Address> returns) {
  for (Address address : returns) {
    Step step{Effect::none};
    for (int count = 0; count < kMaxInstructions && step.effect == Effect::none; ++count) {
      Code code{};
      if (!read_own_memory(address, std::as_writable_bytes(std::span(code)))) return false;
      step = decode(code);
      address += static_cast<Address>(step.advance);
    }
    if (step.effect != Effect::returns) return step.effect == Effect::overwrites;
  }
  return false;
}

}  // namespace hiptape
