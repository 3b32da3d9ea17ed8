#include "device/hip/skipped_nodes.hpp"

#include "device/runtime/graph.hpp"
#include "device/support/format.hpp"

namespace hiptape {
namespace {

// None if there is no such kernel.
std::optional<bool> is_skipped(Runtime& model, const Call& call, Word key) {
  Function* function = model.program.function_for(key);
  const int device = call.thread->device;
  if (function == nullptr || !model.has_device(device) || !model.resolve(*function, device)) return std::nullopt;
  return function->skipped;
}

std::optional<bool> gives_skipped_kernel(Runtime& model, const Call& call) {
  const Call::Slot slot = call.find_field(Kind::kernel);
  if (slot.field == nullptr || call.api.params[slot.param].pass == Pass::out) return std::nullopt;
  return is_skipped(model, call, slot.field->read(pointer_to(call.args[slot.param])));
}

std::optional<bool> names_skipped_node(Runtime& model, const Call& call, std::size_t param) {
  const Node* node = model.graphs->nodes.find(Handle{call.args[param]});
  const auto* kernel = node != nullptr ? std::get_if<work::Kernel>(&node->work) : nullptr;
  return kernel != nullptr ? is_skipped(model, call, kernel->params.func) : std::nullopt;
}

}  // namespace

SkippedNode skipped_node_in(Runtime& model, const Call& call) {
  const std::scoped_lock lock(model.mutex);
  std::optional<bool> is_named;
  switch (call.api.id) {
    case ApiId::hipGraphAddKernelNode:
    case ApiId::hipGraphAddNode:
      return gives_skipped_kernel(model, call).value_or(false) ? SkippedNode::added : SkippedNode::none;
    case ApiId::hipGraphKernelNodeCopyAttributes:
      is_named = names_skipped_node(model, call, 0) == true || names_skipped_node(model, call, 1) == true;
      break;
    case ApiId::hipGraphNodeGetType:
    case ApiId::hipGraphNodeSetParams:
    case ApiId::hipGraphKernelNodeGetParams:
    case ApiId::hipGraphKernelNodeSetParams:
    case ApiId::hipGraphKernelNodeGetAttribute:
    case ApiId::hipGraphKernelNodeSetAttribute: is_named = names_skipped_node(model, call, 0); break;
    case ApiId::hipGraphNodeGetEnabled:
    case ApiId::hipGraphNodeSetEnabled:
    case ApiId::hipGraphExecNodeSetParams:
    case ApiId::hipGraphExecKernelNodeSetParams: is_named = names_skipped_node(model, call, 1); break;
    default: return SkippedNode::none;
  }
  const std::optional<bool> is_given = gives_skipped_kernel(model, call);
  if (is_named && is_given && is_named != is_given) {
    throw Failure(
        "{} changes a node between a skipped kernel and one that runs; --skip-kernels has to name both or neither",
        call.api.name);
  }
  return is_named.value_or(false) ? SkippedNode::addressed : SkippedNode::none;
}

}  // namespace hiptape
