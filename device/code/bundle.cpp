#include "device/code/bundle.hpp"

#include <elf.h>
#include <zstd.h>

#include <optional>

#include "device/code/reader.hpp"
#include "device/support/quantity.hpp"

namespace hiptape {
namespace {

constexpr std::string_view kPlainMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view kCompressedMagic = "CCOB";
constexpr std::uint64_t kMaxDirectorySize = 64 * kKiB;

// A bundle's plain bytes. A compressed one is inflated only as far as it is read, and only what is asked for is kept.
class BundleStream {
 public:
  explicit BundleStream(Bytes image) : image_(image) {
    if (!image_.starts_with(kCompressedMagic)) return;
    constexpr std::uint16_t kZstd = 1;
    const auto version = image_.read<std::uint16_t>(4);
    if (version < 1 || version > 3) throw Failure("it is a compressed bundle of unknown version {}", version);
    if (image_.read<std::uint16_t>(6) != kZstd) throw Failure("it is compressed with a method other than zstd");
    constexpr std::uint64_t kHeaderSizes[] = {20, 24, 32};
    const Bytes frame = image_.rest(kHeaderSizes[version - 1]);
    input_ = {frame.data(), frame.size(), 0};
    context_.reset(ZSTD_createDCtx());
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 30);
  }

  // Offsets must not go backwards. The bytes last until the next read.
  Bytes read(std::uint64_t offset, std::uint64_t size) {
    if (!context_) return image_.bytes(offset, size);
    if (offset < position_ || !fits(offset, size, kMaxImageSize)) {
      throw Failure("its entries overlap, or pass the limit of {}", size_text(kMaxImageSize));
    }
    while (position_ < offset) inflate(std::min(offset - position_, kMiB));
    return inflate(size);
  }

  template <class T>
  T read(std::uint64_t offset) {
    return load<T>(read(offset, sizeof(T)).data());
  }

 private:
  Bytes inflate(std::uint64_t size) {
    ZSTD_outBuffer output{};
    while (output.pos < size) {
      // The size is only a claim, so room grows with what really comes out.
      buffer_.resize(std::min(size, std::max(4 * output.pos, 16 * kMiB)));
      output = {buffer_.data(), buffer_.size(), output.pos};
      const std::size_t status = ZSTD_decompressStream(context_.get(), &output, &input_);
      if (ZSTD_isError(status) != 0) throw Failure("its compressed data is damaged ({})", ZSTD_getErrorName(status));
      const bool has_run_dry = output.pos < output.size && input_.pos == input_.size;
      if (output.pos < size && (status == 0 || has_run_dry)) throw Failure("it is cut short");
    }
    position_ += size;
    return {buffer_.data(), size};
  }

  ImageReader image_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{nullptr, ZSTD_freeDCtx};
  ZSTD_inBuffer input_{};
  std::uint64_t position_ = 0;
  std::vector<std::byte> buffer_;
};

struct Entry {
  Target target;
  std::uint64_t offset, size;
};

std::vector<Entry> read_directory(BundleStream& bundle) {
  if (!ImageReader(bundle.read(0, kPlainMagic.size())).starts_with(kPlainMagic)) {
    throw Failure("it is neither an offload bundle nor a code object");
  }
  std::vector<Entry> entries;
  std::uint64_t position = kPlainMagic.size() + sizeof(Word);
  for (auto left = bundle.read<Word>(kPlainMagic.size()); left > 0; --left) {
    struct Header {
      Word offset, size, id_size;
    };
    const auto header = bundle.read<Header>(position);
    position += sizeof header;
    if (!fits(position, header.id_size, kMaxDirectorySize)) {
      throw Failure("its directory passes the limit of {}", size_text(kMaxDirectorySize));
    }
    const std::string_view id = as_text(bundle.read(position, header.id_size));
    position += header.id_size;
    // For example hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-.
    if (const std::size_t start = id.find("-gfx"); start != std::string_view::npos) {
      entries.push_back({Target(id.substr(start + 1)), header.offset, header.size});
    }
  }
  return entries;
}

Target::Fit suitability(const Target& device, const Target& code) {
  return device.is_amd() ? device.fit(code) : Target::Fit::generic;
}

}  // namespace

std::vector<Target> bundle_targets(Bytes image) {
  BundleStream bundle(image);
  std::vector<Target> targets;
  for (Entry& entry : read_directory(bundle)) targets.push_back(std::move(entry.target));
  return targets;
}

std::vector<Bytes> first_code_objects(Bytes section) {
  std::vector<Bytes> objects;
  for (std::size_t end = 0, start; (start = as_text(section).find(kPlainMagic, end)) != std::string_view::npos;) {
    end = start + kPlainMagic.size();
    try {
      BundleStream bundle(section.subspan(start));
      const std::vector<Entry> entries = read_directory(bundle);
      if (entries.empty()) continue;
      objects.push_back(bundle.read(entries.front().offset, entries.front().size));
      const Entry& last = entries.back();
      end = std::max(end, start + last.offset + bundle.read(last.offset, last.size).size());
    } catch (const Failure&) {
      continue;
    }
  }
  return objects;
}

std::unique_ptr<CodeObject> load_code(Bytes image, const Target& device) {
  if (ImageReader(image).starts_with(ELFMAG)) {
    auto code = std::make_unique<CodeObject>(image);
    const bool suits = code->target().processor.empty() || suitability(device, code->target()) != Target::Fit::none;
    return suits ? std::move(code) : nullptr;
  }
  BundleStream bundle(image);
  std::optional<Entry> best;
  Target::Fit best_fit = Target::Fit::none;
  for (Entry& entry : read_directory(bundle)) {
    if (const Target::Fit fit = suitability(device, entry.target); fit > best_fit) {
      best_fit = fit;
      best = std::move(entry);
    }
  }
  return best ? std::make_unique<CodeObject>(bundle.read(best->offset, best->size)) : nullptr;
}

}  // namespace hiptape
