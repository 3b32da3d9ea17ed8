#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "device/api/abi.hpp"

namespace hiptape {

// The live objects of one type, by handle.
template <class T>
class Registry {
 public:
  T* find(Handle handle) const {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second.get();
  }

  std::shared_ptr<T> share(Handle handle) const {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  void insert(std::shared_ptr<T> object) {
    const Handle handle = object->handle;
    objects_.insert_or_assign(handle, std::move(object));
  }

  std::shared_ptr<T> remove(Handle handle) {
    auto node = objects_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }

  // A snapshot, so that the caller may remove as it goes.
  std::vector<std::shared_ptr<T>> all() const {
    std::vector<std::shared_ptr<T>> list;
    list.reserve(objects_.size());
    for (const auto& entry : objects_) list.push_back(entry.second);
    return list;
  }

 private:
  std::unordered_map<Handle, std::shared_ptr<T>> objects_;
};

}  // namespace hiptape
