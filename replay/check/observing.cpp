// The checker as the Runtime's observer: what is made and ended, and which memory work uses.
#include <unistd.h>

#include "device/host.hpp"
#include "device/support/quantity.hpp"
#include "device/support/text.hpp"
#include "replay/capture/stack.hpp"
#include "replay/check/checker.hpp"
#include "replay/link/connection.hpp"

namespace hiptape {

void Checker::allocated(Caller& caller, const Allocation& allocation) {
  const AddressRange range{allocation.address, allocation.address + allocation.size};
  if (allocation.is_variable) return resources_.reuse(range);
  resources_.add({range, Kind::address, allocation.kind, &sites_.here(caller.call), nullptr, gettid()});
  if (allocation.kind == MemoryKind::registered) watch_heap(range);
}

void Checker::releasing(Caller& caller, const Allocation& allocation) {
  if (allocation.is_variable) return;
  const Api& api = caller.call.api;
  const bool is_registered = allocation.kind == MemoryKind::registered;
  // Unregistering waits for the copy and keeps the memory, and a reset is meant to end all work.
  if (!is_registered && api.family == Family::memory) {
    check_host_free({allocation.address, allocation.address + allocation.size}, &api);
  }
  copies_.forget(allocation);
  // A graph's block comes back at its next launch, and nodes may be given its address meanwhile.
  if (!is_registered && api.family != Family::graph)
    return resources_.end(allocation.address, sites_.here(caller.call));
  resources_.remove(allocation.address);
  if (!is_registered || heap_watch_ == nullptr || --registered_blocks_ > 0) return;
  heap_watch_->begin = UINT64_MAX;
  heap_watch_->end = 0;
}

void Checker::closing(Caller& caller, const Stream& stream) {
  copies_.close(stream);
  resources_.end(to_word(stream.handle), sites_.here(caller.call));
}

void Checker::closing(Caller& caller, const Event& event) {
  copies_.close(event);
  resources_.end(to_word(event.handle), sites_.here(caller.call));
}

void Checker::watch_heap(AddressRange memory) {
  if (heap_watch_ == nullptr) return;
  ++registered_blocks_;
  if (heap_watch_->listener == nullptr) {
    heap_watch_->context = this;
    heap_watch_->listener = [](void* context, Address address, std::uint64_t size) {
      if (hiptape_thread.in_runtime) return;
      const RuntimeScope inside;
      auto& checker = *static_cast<Checker*>(context);
      const std::scoped_lock lock(checker.runtime_.mutex);
      checker.check_host_free({address, address + size}, nullptr);
    };
  }
  heap_watch_->begin = std::min<Address>(heap_watch_->begin, memory.begin);
  heap_watch_->end = std::max<Address>(heap_watch_->end, memory.end);
}

// `api` is null if the C library frees it.
void Checker::check_host_free(AddressRange memory, const Api* api) {
  const auto pending = copies_.take(memory);
  if (!pending) return;
  const auto block = resources_.alive().find(pending->first);
  if (block == resources_.alive().end()) return;
  const Resource& resource = block->second;
  const Site* copy = pending->second.site;
  report(formatted("freed under a pending copy: {} of {} is freed before the program has waited for {}",
                   size_text(resource.size()), resource.noun(), copy->api->name),
         {{"at", &sites_.here(api != nullptr ? *api : *copy->api)},
          {"copy enqueued at", copy},
          {api != nullptr ? "allocated at" : "registered at", resource.made}});
}

// HIP is done with pageable memory when a copy call returns.
void Checker::enqueuing(Caller& caller, const Stream& stream, const Copy& copy) {
  for (const Place& side : {copy.from, copy.to}) {
    if (side.is_pageable() || !side.is_on_host() || side.allocation->kind == MemoryKind::managed) continue;
    const Extent& extent = copy.extent;
    const Address end =
        side.address + (extent.depth - 1) * side.slice + (extent.height - 1) * side.pitch + extent.width;
    copies_.add(stream, *side.allocation, {side.address, end}, sites_.here(caller.call));
  }
}

// The callback may tell any thread that the stream has come this far.
void Checker::enqueuing(Caller&, const Stream& stream, const HostCall&) {
  PendingCopies::Point point;
  copies_.cover(point, stream);
  PendingCopies::finish(std::move(point));
}

void Checker::enqueuing(Caller& caller, const Stream&, const Launch& launch) {
  if (!resources_.any_gone()) return;
  const Kernel& kernel = *launch.function->kernel;
  std::vector<std::byte> packed(launch.arguments.packed_size(kernel));
  launch.arguments.pack(kernel, packed.data());
  for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
    const KernelArgument& argument = kernel.arguments[index];
    for (std::size_t offset = 0; offset + sizeof(Word) <= argument.size; offset += sizeof(Word)) {
      const auto pointer = load<Word>(&packed[argument.offset + offset]);
      const Resource* block = freed_block_at(pointer);
      // The end of a live block may be the start of a freed one.
      if (block == nullptr || runtime_.memory.locate(pointer - 1).allocation != nullptr) continue;
      const Site& here = sites_.here(caller.call);
      if (!argument.is_pointer && !holds_pointer(launch, index, offset, here)) continue;
      report(formatted("freed kernel argument: argument {} of {} {} into {} of freed {}", index, demangle(kernel.name),
                       argument.is_pointer ? "points" : formatted("has at offset {} a pointer", offset),
                       size_text(block->size()), block->noun()),
             {{"at", &here}, {"freed at", block->ended}, {"allocated at", block->made}});
    }
  }
}

// A struct's padding may hold anything, so only debug information can tell.
bool Checker::holds_pointer(const Launch& launch, std::size_t argument, std::size_t offset, const Site& site) {
  const Kernel& kernel = *launch.function->kernel;
  const auto [entry, is_new] = layouts_.try_emplace(kernel.identity ^ kernel.code_digest);
  if (is_new) {
    KernelQuestion question{kernel, {module_at(launch.function->host_key)}};
    for (const StackFrame& frame : site.stack) question.modules.push_back(frame.module);
    if (const std::optional<Words> reply = ask(reports_, Topic::argument_types, message_of(question))) {
      WordReader reader(reply->span());
      entry->second = read<std::vector<ArgumentLayout>>(reader);
    }
  }
  return argument < entry->second.size() && entry->second[argument].bytes.at(offset) == ArgumentLayout::kPointer;
}

// What the calling thread's current call waits for. Null outside a call.
PendingCopies::Point*& Checker::awaited() {
  static thread_local PendingCopies::Point* point = nullptr;
  return point;
}

void Checker::awaiting(Caller&, const Stream& stream) {
  if (awaited() != nullptr) copies_.cover(*awaited(), stream);
}

void Checker::awaiting(Caller&, const Event& event) {
  if (awaited() != nullptr) copies_.cover(*awaited(), event);
}

void Checker::awaiting(Caller&, int device) {
  if (awaited() != nullptr) copies_.cover(*awaited(), device);
}

}  // namespace hiptape
