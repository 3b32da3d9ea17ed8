#include "device/mock/shared_pages.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace hiptape {
namespace {

enum NamePart : std::size_t { kMark, kSegment, kMaker, kSize };
constexpr Word kMocksMark = 0x6570'6174'7069'68;  // "hiptape"

// These tell the mock's files from the program's, and keep a mapping from losing its pages.
constexpr int kSeals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;

std::shared_ptr<SharedPages> adopt(void* start, std::uint64_t size, const SharedName& name = {}, int file = -1) {
  if (start != MAP_FAILED) {
    return std::make_shared<SharedPages>(MutableBytes(static_cast<std::byte*>(start), size), name, file);
  }
  if (file >= 0) close(file);
  return nullptr;
}

// Takes the descriptor over.
std::shared_ptr<SharedPages> map_file(int file) {
  struct stat status {};
  const bool is_ours = fstat(file, &status) == 0 && fcntl(file, F_GET_SEALS) == kSeals;
  const auto size = static_cast<std::uint64_t>(status.st_size);
  return adopt(is_ours ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED, size, {}, file);
}

}  // namespace

std::shared_ptr<SharedPages> SharedPages::anonymous(std::uint64_t size) {
  return adopt(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), size);
}

// Linux lets a removed segment be attached for as long as any process has it.
std::shared_ptr<SharedPages> SharedPages::named(std::uint64_t size) {
  const int segment = shmget(IPC_PRIVATE, size, IPC_CREAT | SHM_NORESERVE | S_IRUSR | S_IWUSR);
  if (segment < 0) return nullptr;
  void* start = shmat(segment, nullptr, 0);
  shmctl(segment, IPC_RMID, nullptr);
  return adopt(start, size, {kMocksMark, static_cast<Word>(segment), static_cast<Word>(getpid()), size});
}

std::shared_ptr<SharedPages> SharedPages::find(const SharedName& name) {
  const auto segment = static_cast<int>(name[kSegment]);
  shmid_ds status{};
  if (name[kMark] != kMocksMark || shmctl(segment, IPC_STAT, &status) != 0) return nullptr;
  // A segment's number comes round again.
  if (static_cast<Word>(status.shm_cpid) != name[kMaker] || status.shm_segsz != name[kSize]) return nullptr;
  return adopt(shmat(segment, nullptr, 0), name[kSize], name);
}

std::shared_ptr<SharedPages> SharedPages::in_file(std::uint64_t size) {
  const int file = memfd_create("hiptape-shared", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (ftruncate(file, static_cast<off_t>(size)) == 0) fcntl(file, F_ADD_SEALS, kSeals);
  return map_file(file);
}

std::shared_ptr<SharedPages> SharedPages::of_file(int descriptor) {
  return map_file(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

SharedPages::~SharedPages() {
  munmap(bytes_.data(), bytes_.size());
  if (has_file()) close(file_);
}

bool SharedPages::is_from_this_process() const { return name_[kMaker] == static_cast<Word>(getpid()); }
int SharedPages::new_descriptor() const { return fcntl(file_, F_DUPFD_CLOEXEC, 0); }

// With an old size of 0, mremap makes another view of shared pages.
bool SharedPages::show_at(Address address, std::uint64_t size) const {
  return mremap(bytes_.data(), 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, pointer_to<void>(address)) != MAP_FAILED;
}

void SharedPages::take(Bytes source) const {
  static constexpr std::byte kZeros[kPageSize] = {};
  for (std::size_t done = 0; done < source.size(); done += kPageSize) {
    const std::size_t size = std::min(kPageSize, source.size() - done);
    if (std::memcmp(&source[done], kZeros, size) != 0) std::memcpy(&bytes_[done], &source[done], size);
  }
}

void SharedPages::clear(MutableBytes part) {
  const Address start = address_of(part.data());
  const std::size_t head = std::min(round_up(start, kPageSize) - start, part.size());
  const std::size_t whole = round_down(part.size() - head, kPageSize);
  const std::size_t removed = whole > 0 && madvise(&part[head], whole, MADV_REMOVE) == 0 ? whole : 0;
  std::ranges::fill(part.first(head), std::byte{});
  std::ranges::fill(part.subspan(head + removed), std::byte{});
}

}  // namespace hiptape
