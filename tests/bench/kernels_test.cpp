// The kernels, emulated, and the host's verdict on what they write.
#include <gmock/gmock.h>

#include <cmath>

#include "src/bench/plan.hpp"
#include "src/bench/verifier.hpp"
#include "tests/bench/emulator.hpp"
#include "tests/bench/parse.hpp"

namespace hiptape::bench {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

Bytes fill_in_kernel(const Matrix& matrix) {
  Bytes bytes(static_cast<std::size_t>(matrix.bytes()), std::byte{0x55});
  emulate(kernels::fill_kernel(), 2, kernels::kFillThreads, kernels::FillArguments{bytes.data(), matrix.contents});
  return bytes;
}

Bytes run_solution(const Problem& problem, const kernels::Solution& solution, Bytes d) {
  Bytes a = fill_on_host(problem.a.contents);
  Bytes b = fill_on_host(problem.b.contents);
  Bytes c = problem.reads_c() ? fill_on_host(problem.c.contents) : Bytes();
  const auto blocks = solution.grid == kernels::Grid::kPersistent ? 2 : tile_count(problem, solution);
  emulate(solution.kernel(problem.a.type()), static_cast<unsigned>(blocks), kernels::kGemmThreads,
          gemm_arguments(problem, {a.data(), b.data(), c.data(), d.data()}));
  return d;
}

std::vector<double> first_values(const Matrix& matrix) {
  const Bytes bytes = fill_on_host(matrix.contents);
  std::vector<double> values(4);
  for (unsigned i = 0; i < values.size(); ++i) values[i] = kernels::load<double>(bytes.data(), matrix.type(), i);
  return values;
}

TEST(BenchKernels, EverySolutionVerifiesInEveryCase) {
  const std::vector<Problem> problems =
      parse_command_line({"-v", "--yaml", SOURCE_DIR "/traces/bench/cases.yaml"}).problems;
  ASSERT_GT(problems.size(), 100);
  for (const Problem& problem : problems) {
    const Verifier verifier(problem);
    for (const int index : select_solutions(problem, kernels::solutions()).indices) {
      const kernels::Solution& solution = kernels::solutions()[static_cast<std::size_t>(index)];
      EXPECT_NO_THROW(verifier.check(run_solution(problem, solution, verifier.poison())))
          << solution.name << " in case " << &problem - problems.data();
    }
  }
}

TEST(BenchFill, KernelWritesTheHostsBytes) {
  for (const char* line : {"-m 67 -k 45 --lda 70 --batch_count 2 -r f64_r --initialization trig_float",
                           "-m 129 -k 129 --batch_count 2 -r f8_r --transA T --swizzleA"}) {
    const Matrix a = problem_of(line).a;
    EXPECT_TRUE(fill_in_kernel(a) == fill_on_host(a.contents)) << line;
  }
}

TEST(BenchFill, GivesHipblasltsValues) {
  EXPECT_EQ(kernels::pseudo_random(1), 3171173865);
  EXPECT_THAT(first_values(problem_of("-r f32_r").a),
              Pointwise(DoubleNear(1e-7), {-0.3661908, 0.2383465, -0.1298620, -0.3817872}));
  EXPECT_THAT(first_values(problem_of("-r f32_r --initialization rand_int").a), ElementsAre(1, 6, 8, 3));
  EXPECT_THAT(first_values(problem_of("-r f32_r --initialization rand_int -k 2").b), ElementsAre(-1, 6, 8, -3));
  EXPECT_THAT(first_values(problem_of("--initialization rand_int").a), ElementsAre(-2, -2, 0, 0));
  EXPECT_THAT(first_values(problem_of("-r i8_r").a), ElementsAre(-1, 0, 0, -1));
  EXPECT_THAT(first_values(problem_of("-r f64_r --initialization trig_float").b),
              Pointwise(DoubleNear(1e-12), {1.0, std::cos(1), std::cos(2), std::cos(3)}));
}

TEST(BenchFill, SineIsAccurateForLargeArguments) {
  for (std::uint64_t t = 1; t < 1ULL << 40; t = 3 * t + 1) {
    EXPECT_NEAR(kernels::portable_sin(t, 0), std::sin(static_cast<double>(t)), 1e-14) << t;
  }
}

TEST(BenchSwizzle, HasHipblasltsLayout) {
  const auto figures = [](const kernels::Swizzle& s) {
    return std::vector{s.size(129),     s.offset(0, 1),  s.offset(1, 0),  s.offset(0, 8),
                       s.offset(0, 16), s.offset(0, 32), s.offset(16, 0), s.offset(128, 128)};
  };
  EXPECT_THAT(figures({2, 129}), ElementsAre(23040, 1, 8, 128, 256, 512, 2560, 22528));
  EXPECT_THAT(figures({1, 129}), ElementsAre(27648, 1, 16, 8, 256, 512, 3072, 26624));
}

TEST(BenchSwizzle, MovesEachElementAndPadsWithZeros) {
  const Matrix plain = problem_of("-m 17 -k 33 --transA T").a;
  const Matrix swizzled = problem_of("-m 17 -k 33 --transA T --swizzleA").a;
  const Bytes source = fill_on_host(plain.contents);
  Bytes expected(32 * 64 * 2);
  for (std::int64_t i = 0; i < 17 * 33; ++i) {
    std::copy_n(source.begin() + 2 * i, 2, expected.begin() + 2 * kernels::Swizzle(2, 33).offset(i / 33, i % 33));
  }
  EXPECT_TRUE(fill_on_host(swizzled.contents) == expected);
}

TEST(BenchReference, MatchesAProductWorkedOnPaper) {
  // A = [1 8; 6 3], B = [-1 8; 6 -3] and C = A.
  const Bytes d = reference_result(problem_of("-r f64_r -m 2 -n 2 -k 2 --alpha 2 --beta 1 --initialization rand_int"));
  const auto* values = reinterpret_cast<const double*>(d.data());
  EXPECT_THAT(std::vector(values, values + 4), ElementsAre(95, 30, -24, 81));
}

TEST(BenchReference, RoundsAnF64SumOnlyOnce) {
  const Problem problem = problem_of("-r f64_r -m 4 -n 1 -k 1000");
  const Bytes d = reference_result(problem);
  for (int row = 0; row < 4; ++row) {
    __float128 sum = 0;
    for (int k = 0; k < 1000; ++k)
      sum += __float128{problem.a.contents.value(row + 4 * k)} * problem.b.contents.value(k);
    EXPECT_EQ(kernels::load<double>(d.data(), DataType::kF64, row), static_cast<double>(sum));
  }
}

TEST(BenchVerifier, NeverPassesPoisonEvenIfTheAnswerIsZeroOrMinusOne) {
  for (const std::string type :
       {"f64_r", "f32_r", "f16_r", "bf16_r", "f8_r", "bf8_r", "f8_fnuz_r", "bf8_fnuz_r", "i8_r"}) {
    for (const char* scalars : {" --alpha 0", " --alpha 0 --beta -1"}) {
      const Problem problem = problem_of("-m 1 -n 1 --initialization special -r " + type + scalars);
      const Verifier verifier(problem);
      EXPECT_THROW(verifier.check(verifier.poison()), WrongResult) << type << scalars;
    }
  }
}

class BenchVerdict : public testing::Test {
 protected:
  void add_to(std::int64_t element, double amount) {
    kernels::store(d_.data(), DataType::kF32, element,
                   kernels::load<double>(d_.data(), DataType::kF32, element) + amount);
  }

  const Problem problem_ = problem_of("-r f32_r -m 2 -n 2 -k 2 --ldd 3 --batch_count 2 --initialization rand_int");
  const Verifier verifier_{problem_};
  Bytes d_ = run_solution(problem_, kernels::solutions().front(), verifier_.poison());
};

TEST_F(BenchVerdict, NamesTheFirstMismatches) {
  add_to(3, 1);
  add_to(7, 5);
  EXPECT_THAT([&] { verifier_.check(d_); },
              ThrowsMessage<WrongResult>(HasSubstr("2 of 8 elements of D are wrong\n"
                                                   "  batch 0, row 0, column 1: expected -16, got -15\n"
                                                   "  batch 1, row 1, column 0: ")));
}

TEST_F(BenchVerdict, CatchesAWriteBetweenColumns) {
  kernels::store(d_.data(), DataType::kF32, 5, 0.0);
  EXPECT_THAT([&] { verifier_.check(d_); }, ThrowsMessage<WrongResult>(HasSubstr("element 5 of D's buffer")));
}

TEST_F(BenchVerdict, MeasuresAnErrorWithinTolerance) {
  add_to(0, 0x1p-8);  // Batch 0 is [47 -16; 12 39].
  const Accuracy accuracy = verifier_.check(d_);
  EXPECT_DOUBLE_EQ(accuracy.norm_error, 0x1p-8 / std::sqrt(47 * 47 + 12 * 12 + 16 * 16 + 39 * 39));
  EXPECT_EQ(accuracy.allclose->atol, 1e-6);
  EXPECT_EQ(accuracy.allclose->rtol, 1e-4);
}

}  // namespace
}  // namespace hiptape::bench
