// HIP 5's arrays are structs that the program may read. Each lies where the recording had it, if nothing else does.
#include <sys/mman.h>

#include "device/runtime/calls/arrays.hpp"
#include "device/support/format.hpp"

namespace hiptape::calls {
namespace {

// Below the model's other handles, and as quiet a place.
constexpr Address kFirstOwnPlace = 0x2c00'0000'0000;
constexpr std::uint64_t kHandleAlignment = 16;
constexpr std::uint64_t kSize = sizeof(PublicArray);
static_assert(sizeof(PublicMipmappedArray) == kSize);

// At `hint`, if that is free.
std::shared_ptr<void> map_page(Address hint) {
  void* page = mmap(pointer_to(hint), kPageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw Failure("there is no memory for a hipArray");
  return {page, [](void* start) { munmap(start, kPageSize); }};
}

// A real runtime packs the structs, so another array may have the page already.
std::shared_ptr<void> neighbours_page(const Runtime& runtime, Address page, Address place) {
  std::shared_ptr<void> found;
  for (const auto& other : runtime.arrays.all()) {
    if (to_word(other->handle) < place + kSize && place < to_word(other->handle) + kSize) return nullptr;
    for (const std::shared_ptr<void>& held : other->pages) {
      if (address_of(held.get()) == page) found = held;
    }
  }
  return found;
}

bool take_place(const Runtime& runtime, Array& array, Address place) {
  array.handle = Handle{place};
  for (Address page = round_down(place, kPageSize); page < place + kSize; page += kPageSize) {
    std::shared_ptr<void>& held = array.pages.emplace_back(map_page(page));
    if (address_of(held.get()) != page) held = neighbours_page(runtime, page, place);
    if (!held) return false;
  }
  return !array.pages.empty();
}

// A cl_mem_object_type.
std::uint32_t image_type(const Array3DDescriptor& shape) {
  constexpr std::uint32_t k2D = 0x10f1, k3D = 0x10f2, kLayers2D = 0x10f3, k1D = 0x10f4, kLayers1D = 0x10f5;
  if ((shape.Flags & Array::kLayered) != 0) return shape.Height > 0 ? kLayers2D : kLayers1D;
  if (shape.Depth > 0) return k3D;
  return shape.Height > 0 ? k2D : k1D;
}

// `data` is the runtime's own business. Here it is the struct's address.
void write_struct(const Array& array) {
  const Array3DDescriptor& shape = array.shape;
  const Address place = to_word(array.handle);
  const ChannelFormat format = channel_format(shape.format);
  const auto width = static_cast<std::uint32_t>(shape.Width);
  const auto height = static_cast<std::uint32_t>(shape.Height);
  const auto depth = static_cast<std::uint32_t>(shape.Depth);
  if (array.levels > 0) {
    store(pointer_to(place), PublicMipmappedArray{place, format, image_type(shape), width, height, depth, 0,
                                                  array.levels - 1, shape.Flags, shape.format});
  } else {
    const std::uint32_t type = array.is_level ? image_type(shape) : 0;
    store(pointer_to(place),
          PublicArray{place, format, type, width, height, depth, shape.format, false, 0, shape.Flags});
  }
}

}  // namespace

void publish_array(Caller& caller, const std::shared_ptr<Array>& array, Handle* handle) {
  Runtime& runtime = caller.runtime;
  if (!runtime.is_before(6) || caller.engine().follows_real_runtime()) {
    return caller.publish(runtime.arrays, array, handle);
  }
  const Address wanted = to_word(caller.chosen(handle));
  if (wanted < kPageSize || !take_place(runtime, *array, wanted)) {
    // A new place each time, so that a stale handle stays invalid.
    const auto number = static_cast<std::uint32_t>(runtime.new_handle(Handle::null, false)) / kHandleAlignment;
    array->pages = {map_page(kFirstOwnPlace + number * kPageSize)};
    array->handle = Handle{address_of(array->pages.front().get())};
  }
  write_struct(*array);
  *handle = array->handle;
  runtime.arrays.insert(array);
}

}  // namespace hiptape::calls
