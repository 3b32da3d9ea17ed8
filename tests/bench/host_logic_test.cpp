// From the user's words to launches and CSV rows, with no HIP runtime.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <fstream>
#include <set>

#include "src/bench/csv.hpp"
#include "src/bench/plan.hpp"
#include "src/bench/yaml_input.hpp"
#include "tests/bench/parse.hpp"

namespace hiptape::bench {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Problem> problems_of_yaml(const std::string& text) {
  std::istringstream input(text);
  return read_yaml(input, "in.yaml", {});
}

template <typename Parse>
void expect_refusals(Parse parse, std::initializer_list<std::pair<std::string, const char*>> inputs_and_reasons) {
  for (const auto& [input, reason] : inputs_and_reasons) {
    std::string message = "accepted";
    try {
      parse(input);
    } catch (const UsageError& error) {
      message = error.what();
    }
    EXPECT_THAT(message, HasSubstr(reason)) << input;
  }
}

std::string row_of(const Problem& problem, double us = 1) { return format_csv(problem, {0, 1, us, std::nullopt}); }

TEST(BenchCommandLine, TakesTheFirstOfRepeatedSizesAndTheLastOfTheRest) {
  const Problem problem = problem_of("-m 3 --sizem 4 --alpha 2 --alpha -1.5 --transA t -r F32_R -v -v");
  EXPECT_THAT(row_of(problem), HasSubstr("    T,N,0,1,3,128,128,-1.5,128,384,0,128,16384,3,384,3,384,f32_r,"));
  EXPECT_TRUE(problem.settings.verify);
}

TEST(BenchCommandLine, WithNoArgumentsGivesHelp) { EXPECT_THAT(invocation_of("").reply, HasSubstr("--any_stride")); }

TEST(BenchCommandLine, RefusesByName) {
  expect_refusals(invocation_of,
                  {
                      {"--bias_vector", "--bias_vector: not supported"},
                      {"--scaleC -m 3", "--scaleC: not supported"},
                      {"--scaleA 1", "--scaleA 1: not supported"},
                      {"--alphai 0.5", "--alphai 0.5: not supported"},
                      {"--activation_type relu", "--activation_type relu: not supported"},
                      {"--compute_type xf32_r", "--compute_type xf32_r: not supported"},
                      {"--initialization norm_dist", "norm_dist: not supported"},
                      {"-r f4_r", "f4_r: not supported"},
                      {"--strde_a 3", "--strde_a"},
                      {"-v 1", "not expected: 1"},
                      {"-m 12abc", "-m 12abc: expected a whole number"},
                      {"-m -1", "-m -1: expected a whole number"},
                      {"--batch_count 0", "from 1 to"},
                      {"--alpha nan", "finite"},
                      {"--alpha 1e39", "alpha 1e+39 is not a value of compute_type f32_r"},
                      {"-r i8_r --beta 0.5", "beta 0.5 is not a value of compute_type i32_r"},
                      {"-r f64_r --compute_type f32_r", "which needs f64_r"},
                      {"--a_type f32_r", "only 8-bit floats can be mixed"},
                      {"--c_type f32_r", "c_type f32_r differs from d_type f16_r"},
                      {"--c_type i8_r --d_type i8_r", "d_type i8_r is not supported for a_type f16_r"},
                      {"--swizzleA", "needs transA T"},
                      {"--swizzleA --transA T -r f32_r", "not supported for a_type f32_r"},
                      {"-m 4000000000 -n 4000000000", "matrix C is too large"},
                      {"--batch_count 3 --stride_b 9000000000000000000", "matrix B is too large"},
                      {"-v --any_stride --batch_count 2 --stride_a 16384", "cannot verify with stride_d 0"},
                      {"--cu-mask 0xfg", "--cu-mask 0xfg: expected a hexadecimal mask"},
                      {"--yaml /nonexistent", "cannot open /nonexistent"},
                      {"--yaml /", "cannot read /"},
                  });
}

TEST(BenchProblem, BuffersCoverTheirTrueSpan) {
  const auto elements = [](const std::string& flags) { return problem_of("-m 4 -k 5 " + flags).a.contents.size(); };
  EXPECT_EQ(elements("--batch_count 3 --stride_a 0"), 60);
  EXPECT_EQ(elements("--batch_count 3 --stride_a 0 --any_stride"), 20);
  EXPECT_EQ(elements("--batch_count 3 --stride_a 1 --any_stride"), 22);
  EXPECT_EQ(elements("--batch_count 3 --stride_a 5 --any_stride"), 30);
  EXPECT_EQ(elements("--batch_count 3 --stride_a 100 --lda 6"), 230);
  EXPECT_EQ(elements("--stride_a 100"), 20);
  EXPECT_EQ(problem_of("-r f64_r -m 40000 -k 40000").a.bytes(), 12'800'000'000);
}

TEST(BenchProblem, DKeepsItsOwnStride) {
  const auto arguments = gemm_arguments(problem_of("-m 2 -n 2 --batch_count 2 --stride_c 5 --stride_d 7"), {});
  EXPECT_EQ(arguments.stride_c, 5);
  EXPECT_EQ(arguments.stride_d, 7);
}

TEST(BenchProblem, SwizzledStridesAreZeroOrThePaddedSize) {
  // Gives the stride in the CSV, the stride that the kernel gets, and the number of notes.
  const auto strides = [](const std::string& flags) {
    const Problem problem = problem_of("-m 129 -k 129 --batch_count 2 --transA T --swizzleA " + flags);
    return std::vector{problem.a.shown_stride, gemm_arguments(problem, {}).a.stride, std::ssize(problem.notes)};
  };
  EXPECT_THAT(strides("--stride_a 0"), ElementsAre(16641, 23040, 0));
  EXPECT_THAT(strides("--stride_a 23040"), ElementsAre(23040, 23040, 0));
  EXPECT_THAT(strides("--stride_a 20000"), ElementsAre(20000, 23040, 1));
  EXPECT_THAT(strides("--any_stride"), ElementsAre(0, 0, 0));
  EXPECT_THAT(strides("--any_stride --stride_a 5"), ElementsAre(5, 23040, 1));
}

TEST(BenchProblem, OverlapAgreesWithBruteForce) {
  for (std::int64_t i = 0; i < 4 * 4 * 8 * 32 * 3; ++i) {
    const kernels::Layout layout = {i % 4, i / 4 % 4, i % 4 + i / 16 % 8, i / 128 % 32, i / 4096 + 1};
    const std::int64_t size = layout.rows * layout.columns;
    std::set<std::int64_t> offsets;
    for (std::int64_t e = 0; e < size * layout.batches; ++e) {
      offsets.insert(layout.offset(e % layout.rows, e % size / layout.rows, e / size));
    }
    ASSERT_EQ(batches_overlap(layout), std::ssize(offsets) < size * layout.batches) << i;
  }
}

TEST(BenchProblem, RotatesThroughEnoughBlocksButNoMoreThanLaunches) {
  EXPECT_EQ(problem_of("-i 100").rotating_blocks(), 1);
  EXPECT_EQ(problem_of("-i 100 --rotating 1").rotating_blocks(), 11);
  EXPECT_EQ(problem_of("-i 3 -j 5 --rotating 1").rotating_blocks(), 5);
  EXPECT_EQ(problem_of("-i 1000000 --rotating 4096").rotating_blocks(), 43691);
}

TEST(BenchProblem, ChoosesItsOwnCountsForAnApplicationsLog) {
  const Problem problem = problem_of("hipblaslt-bench --cold_iters 0 --iters 0 --scaleC 0 --alphai 0.000000");
  EXPECT_EQ(problem.settings.iters, 10);
  EXPECT_THAT(problem.notes, ElementsAre(HasSubstr("using iters 10 and cold_iters 2")));
}

TEST(BenchPlan, SelectsTheSolutionsThatApply) {
  const auto select = [](const char* line) { return select_solutions(problem_of(line), kernels::solutions()); };
  EXPECT_THAT(select("-r f32_r").indices, ElementsAre(0, 1, 2));
  EXPECT_THAT(select("-r f64_r").indices, ElementsAre(0, 2));
  EXPECT_THAT(select("-m 1 -n 1 --batch_count 16777216").indices, ElementsAre(2));
  EXPECT_THAT(select("--requested_solution 2").indices, ElementsAre(0, 1));
  EXPECT_THAT(select("--algo_method index --solution_index 1").indices, ElementsAre(1));
  const Selection foreign = select("--algo_method index --solution_index 12345");
  EXPECT_THAT(foreign.indices, ElementsAre(0, 1, 2));
  EXPECT_THAT(foreign.note.value_or(""), HasSubstr("no solution 12345"));
}

TEST(BenchCuMask, IsReadFromTheRightAndClippedToTheDevice) {
  EXPECT_THAT(parse_cu_mask("0x3F000000001"), ElementsAre(1, 0x3f0));
  EXPECT_EQ(count_cus(parse_cu_mask("3f000000001"), 104), 7);
  EXPECT_EQ(count_cus(parse_cu_mask("3f000000001"), 38), 3);
  EXPECT_THROW(parse_cu_mask("0x"), UsageError);
}

TEST(BenchCsv, ReproducesRowsThatHipblasltPublished) {
  EXPECT_THAT(row_of(problem_of("--transA T --swizzleA"), 10.7), EndsWith(",391.991,8.55633,10.7\n"));
  EXPECT_THAT(row_of(problem_of("--transA T --swizzleA -m 129 -n 129 -k 129"), 103.9),
              EndsWith(",41.3222,1.0097,103.9\n"));
}

/// One run of the real hipblaslt-bench.
struct RealRun {
  std::string arguments, logged_command, header, row, logged_yaml;
};

std::vector<RealRun> real_runs() {
  std::ifstream file(SOURCE_DIR "/tests/bench/hipblaslt_bench_7.1.1.txt");
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with('#')) lines.push_back(line);
  }
  std::vector<RealRun> runs;
  for (std::size_t i = 0; i + 4 < lines.size(); i += 5) {
    runs.push_back({lines[i], lines[i + 1], lines[i + 2], lines[i + 3], lines[i + 4]});
  }
  EXPECT_EQ(runs.size(), 7);
  return runs;
}

TEST(BenchCsv, IsTheRealClientsText) {
  for (const RealRun& run : real_runs()) {
    const Problem problem = problem_of(run.arguments);
    std::string expected = run.header + "\n" + run.row + "\n";
    if (problem.a.shown_stride == 0) {
      // The real client allocates a broadcast matrix once for each batch, and counts it so in GB/s.
      expected.replace(expected.find("2.74658"), 7, "2.13623");
    }
    EXPECT_EQ(row_of(problem, std::stod(run.row.substr(run.row.rfind(',') + 1))), expected);
  }
}

TEST(BenchLogs, PastedLinesLaunchWhatWasLogged) {
  const auto launch = [](const Problem& problem) {
    return std::bit_cast<std::array<char, sizeof(kernels::GemmArguments)>>(gemm_arguments(problem, {}));
  };
  for (const RealRun& run : real_runs()) {
    const auto original = launch(problem_of(run.arguments));
    EXPECT_TRUE(launch(problem_of(run.logged_command)) == original) << run.logged_command;
    EXPECT_TRUE(launch(problems_of_yaml(run.logged_yaml).at(0)) == original) << run.logged_yaml;
  }
}

TEST(BenchYaml, ExpandsListsAndDropsRepeats) {
  std::vector<std::int64_t> sizes;
  for (const Problem& p :
       problems_of_yaml("- { M: [1, 2], N: [3, 4] }\n- { M: 2, N: 3, call_count: 9 }\n---\nM: 5\n")) {
    sizes.push_back(1000 * p.m + p.n);
  }
  EXPECT_THAT(sizes, ElementsAre(1003, 1004, 2003, 2004, 5128));
}

TEST(BenchYaml, HasItsOwnDefaults) {
  const Problem problem = problems_of_yaml("- { batch_count: 2, any_stride: true, stride_a: 0, norm_check: 1 }").at(0);
  EXPECT_EQ(problem.a.contents.initialization, Initialization::kRandInt);
  EXPECT_EQ(problem.a.contents.layout.stride, 0);
  EXPECT_EQ(problem.b.contents.layout.stride, 128 * 128);
  EXPECT_TRUE(problem.settings.verify);
  EXPECT_THAT(problem.notes, IsEmpty());
}

TEST(BenchYaml, ReadsFilesAsPeopleSaveThem) {
  const auto problems =
      problems_of_yaml("\xef\xbb\xbf# Mine\r\n\r\n- m: 7  # rows\r\n  TRANSA: 't'\r\n  SwizzleA: True\r\n");
  EXPECT_EQ(row_of(problems.at(0)), row_of(problem_of("-m 7 --transA T --swizzleA")));
}

TEST(BenchYaml, TakesAnyLineEndInAnyEncoding) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const std::string text = fmt::format("# Mine{0}{0}- m: 7  # rows{0}  transA: T{0}", end);
    std::string utf16 = "\xff\xfe";
    for (const char letter : text) utf16 += {letter, '\0'};
    for (const std::string& file : {text, utf16}) {
      EXPECT_EQ(row_of(problems_of_yaml(file).at(0)), row_of(problem_of("-m 7 --transA T")));
    }
    expect_refusals(problems_of_yaml, {{text + "  x: 1", "in.yaml:5: unknown key"},
                                       {utf16 + std::string(" \0 \0x\0:\0", 8), "in.yaml:5: unknown key"}});
  }
}

TEST(BenchYaml, RefusesWithTheLine) {
  expect_refusals(problems_of_yaml,
                  {
                      {"- { M: 1 }\n- { M: 1,\n    batch_cont: 2 }", "in.yaml:3: unknown key 'batch_cont'"},
                      {"- { M: 1, m: 2 }", "in.yaml:1: m is given twice"},
                      {"- { M: }", "in.yaml:1: M has no value"},
                      {"- { M: [] }", "empty list"},
                      {"- { M: [[1]] }", "M takes a value or a list"},
                      {"- { bias_vector: true }", "bias_vector: true: not supported"},
                      {"\n- { swizzle_a: 1 }", "in.yaml:2: swizzleA needs"},
                      {"- { M: 1", "in.yaml:1: end of map flow not found"},
                      {"hipblaslt-bench -m 1", "expected an entry"},
                      {"# Nothing\n", "in.yaml holds no problems"},
                  });
}

}  // namespace
}  // namespace hiptape::bench
