// The containers and encodings that are hiptape's own, each against a plain one.
#include <fcntl.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "device/mock/sparse_bytes.hpp"
#include "device/runtime/sorted_runs.hpp"
#include "replay/trace/piece_encoder.hpp"
#include "tests/support/run.hpp"

namespace hiptape {
namespace {

std::mt19937_64 seeded() { return std::mt19937_64(7); }  // NOLINT(bugprone-random-generator-seed)

TEST(SortedRuns, AgreesWithAMapAsItGrowsAndShrinks) {
  std::mt19937_64 random = seeded();
  SortedRuns<Address> runs;
  std::map<Address, Address> map;
  for (int step = 0; step < 40'000; ++step) {
    const Address key = random() % 4000;
    const bool grows = step / 10'000 % 2 == 0;
    if (const auto next = map.lower_bound(key); next != map.end() && (!grows || step % 4 == 0)) {
      ASSERT_EQ(runs.extract(next->first), next->second);
      map.erase(next);
    } else if (map.emplace(key, ~key).second) {
      runs.insert(key, ~key);
    }
    const Address sought = random() % 4000;
    const auto after = map.upper_bound(sought);
    const auto* found = runs.floor(sought);
    ASSERT_EQ(found != nullptr ? found->value : 0, after != map.begin() ? std::prev(after)->second : 0) << step;
  }
  std::vector<Address> values;
  runs.for_each([&](Address value) { values.push_back(value); });
  EXPECT_TRUE(std::ranges::equal(values, map, {}, {}, [](const auto& entry) { return entry.second; }));
}

TEST(SparseBytes, AgreesWithAnArrayUnderRandomOperations) {
  constexpr std::uint64_t kSize = 1100 * kKiB + 3;
  std::mt19937_64 random = seeded();
  SparseBytes sparse[] = {SparseBytes(kSize), SparseBytes(kSize)};
  Buffer plain[] = {Buffer(kSize), Buffer(kSize)};
  for (int step = 0; step < 300; ++step) {
    const std::uint64_t size = random() % (random() % 2 == 0 ? kSize : 64);
    const std::uint64_t offset = random() % (kSize - size);
    const std::uint64_t other_offset = random() % (kSize - size);
    const std::size_t side = random() % 2;
    const auto pattern = static_cast<std::uint32_t>(random());
    const MutableBytes target = std::span(plain[side]).subspan(offset, size);
    if (step % 3 == 0) {
      sparse[side].copy(offset, sparse[1 - side], other_offset, size);
      std::memcpy(target.data(), &plain[1 - side][other_offset], size);
    } else {
      std::byte* bytes = target.data();
      for (std::uint64_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>(pattern >> i % 4 * 8);
      step % 12 == 1 ? sparse[side].write(offset, target) : sparse[side].fill(offset, size, pattern);
    }
    Buffer seen(kSize - 1);
    sparse[side].read(1, seen);
    ASSERT_EQ(std::memcmp(seen.data(), &plain[side][1], seen.size()), 0) << "step " << step;
  }
}

// Returns the stored size as a share of the plain one.
double expect_round_trip(Bytes piece) {
  Buffer chunk(sizeof(ChunkHeader) + PieceEncoder::kMaxStoredSize);
  const std::size_t size = PieceEncoder().encode(piece, std::span(chunk).subspan(sizeof(ChunkHeader)));
  chunk.resize(sizeof(ChunkHeader) + size);
  seal_chunk(chunk, ChunkKind::piece, piece.size(), {});
  test::write_file(test::scratch("piece"), std::string(as_text(chunk)));
  Buffer decoded(piece.size());
  PieceReader().read(File(test::scratch("piece"), O_RDONLY), 0, decoded);
  EXPECT_EQ(as_text(decoded), as_text(piece));
  return static_cast<double>(size) / static_cast<double>(piece.size());
}

template <class T, class Generator>
double expect_round_trip_of(Generator generate) {
  std::vector<T> values(kPieceSize / sizeof(T));
  std::ranges::generate(values, generate);
  const Bytes bytes = std::as_bytes(std::span(values));
  for (const std::size_t size : {1U, 7U, 1030U, 4097U}) expect_round_trip(bytes.first(size));
  return expect_round_trip(bytes);
}

TEST(Piece, DecodesToItsBytesAndShrinksWhatCanBeShrunk) {
  std::mt19937_64 random = seeded();
  std::normal_distribution<double> normal;
  int count = 0;
  EXPECT_LT(expect_round_trip_of<float>([&] { return static_cast<float>(normal(random)); }), 0.86);
  EXPECT_LT(expect_round_trip_of<double>([&] { return normal(random); }), 0.92);
  EXPECT_LT(expect_round_trip_of<int>([&] { return ++count; }), 0.05);
  EXPECT_LT(expect_round_trip_of<char>([] { return 'x'; }), 0.001);
  EXPECT_LT(expect_round_trip_of<Word>(random), 1.001);
}

}  // namespace
}  // namespace hiptape
