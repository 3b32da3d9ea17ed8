#include "src/cli/investigator.hpp"

namespace hiptape::cli {
namespace {

ArgumentLayout::Use use_of(debug::ByteUse use) {
  switch (use) {
    case debug::ByteUse::data: return ArgumentLayout::kData;
    case debug::ByteUse::padding: return ArgumentLayout::kPadding;
    case debug::ByteUse::pointer: return ArgumentLayout::kPointer;
    default: return ArgumentLayout::kUnknown;
  }
}

}  // namespace

std::string Investigator::call_site(std::span<const StackFrame> stack) {
  const std::vector<std::string> chain = call_chain(stack, 1);
  return chain.empty() ? "" : chain.front();
}

std::vector<std::string> Investigator::call_chain(std::span<const StackFrame> stack, std::size_t limit) {
  if (stack.empty()) return {};
  std::vector<debug::CodeAddress> addresses;
  for (const StackFrame& frame : stack) addresses.push_back({frame.module, frame.offset});
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> chain;
  for (const debug::Frame& frame : debug_info_.call_chain(addresses, limit)) chain.push_back(to_string(frame));
  return chain;
}

std::vector<ArgumentLayout> Investigator::argument_layouts(const KernelQuestion& question) {
  std::vector<std::uint32_t> sizes;
  sizes.reserve(question.kernel.arguments.size());
  for (const KernelArgument& argument : question.kernel.arguments) sizes.push_back(argument.size);
  const std::scoped_lock lock(mutex_);
  std::vector<ArgumentLayout> layouts;
  for (const debug::ArgumentType& type : debug_info_.kernel_arguments(question.kernel.name, sizes, question.modules)) {
    layouts.push_back({type.name, {}, type.assumed_empty});
    for (const debug::ByteUse use : type.bytes) layouts.back().bytes += static_cast<char>(use_of(use));
  }
  return layouts;
}

}  // namespace hiptape::cli
