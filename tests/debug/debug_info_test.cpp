#include "src/debug/debug_info.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "src/debug/separate_debug_file.hpp"

namespace hiptape::debug {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlainKernel = "_Z5plain6PaddedPi5Empty4Mode";

std::string fixture(const std::string& name) { return FIXTURES "/" + name; }

struct Site {
  int line = 0;
  std::vector<CodeAddress> stack;
};

// What the fixture `program` printed for `label`, as addresses in `module` (by default, the fixture itself).
Site site(const std::string& program, const std::string& label, const std::string& module = "") {
  std::ifstream stacks(fixture(program) + ".stacks");
  for (std::string text; std::getline(stacks, text);) {
    if (!text.starts_with(label + ' ')) continue;
    std::istringstream fields(text.substr(label.size()));
    Site result;
    fields >> result.line >> std::hex;
    for (std::uint64_t offset = 0; fields >> offset;) {
      result.stack.push_back({module.empty() ? fixture(program) : module, offset});
    }
    return result;
  }
  throw std::runtime_error("no site " + label);
}

// A word per argument and a letter per byte: d(ata), . (padding), p(ointer), ? (unknown). ! marks assumed_empty.
std::string uses(const std::string& kernel, const std::vector<std::uint32_t>& sizes,
                 const std::vector<std::string>& modules = {}) {
  std::string text;
  for (const ArgumentType& argument : DebugInfo().kernel_arguments(kernel, sizes, modules)) {
    if (!text.empty()) text += ' ';
    for (const ByteUse use : argument.bytes) text += "d.p?"[static_cast<int>(use)];
    if (argument.assumed_empty) text += '!';
  }
  return text;
}

TEST(DebugFrame, PrintsALineOrElseAnOffset) {
  EXPECT_EQ(to_string({"Timer::stop()", "src/timer.cpp", 88, "/bin/app", 1}), "src/timer.cpp:88 in Timer::stop()");
  EXPECT_EQ(to_string({"f()", "", 0, "/lib/libfoo.so", 0x1234}), "libfoo.so+0x1234 in f()");
  EXPECT_EQ(to_string({"", "", 0, "/lib/libfoo.so", 0x1234}), "libfoo.so+0x1234");
}

class DebugCallSite : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, DebugCallSite, testing::Values("unoptimized", "optimized", "host_only"),
                         [](const auto& test) { return test.param; });

TEST_P(DebugCallSite, IsTheUsersLine) {
  DebugInfo info;
  for (const char* label : {"header", "system", "chevrons", "template", "unmangled"}) {
    const Site expected = site(GetParam(), label);
    const Frame frame = info.call_site(expected.stack);
    EXPECT_EQ(fs::path(frame.file).filename(), "kernels.hip") << label;
    EXPECT_EQ(frame.line, expected.line) << label;
    EXPECT_EQ(frame.function, "main") << label;
  }
}

TEST_P(DebugCallSite, ExpandsInlinedCalls) {
  const Site expected = site(GetParam(), "inlined");
  const std::vector<Frame> frames = DebugInfo().frames(expected.stack);
  ASSERT_GE(frames.size(), 2);
  EXPECT_EQ(frames[0].function, "Timer::stop()");
  EXPECT_EQ(frames[0].line, expected.line);
  EXPECT_EQ(frames[1].function, "main");
  EXPECT_EQ(frames[1].line, site(GetParam(), "header").line + 1);
  EXPECT_EQ(frames[1].module, expected.stack[0].module);
  EXPECT_EQ(frames[1].offset, expected.stack[0].offset);
}

TEST_P(DebugCallSite, LooksPastALibraryWithoutLines) {
  Site expected = site(GetParam(), "header");
  expected.stack.insert(expected.stack.begin(), {"/missing/libfoo.so", 0x10});
  EXPECT_EQ(DebugInfo().call_site(expected.stack).line, expected.line);
  EXPECT_EQ(to_string(DebugInfo().call_site(std::span(expected.stack).first(1))), "libfoo.so+0x10");
  EXPECT_EQ(DebugInfo().call_site({}).module, "");
}

class DebugArguments : public testing::TestWithParam<const char*> {
 protected:
  static std::string described(const std::string& kernel, const std::vector<std::uint32_t>& sizes) {
    return uses(kernel, sizes, {"/missing/libfoo.so", fixture(GetParam())});
  }
};
INSTANTIATE_TEST_SUITE_P(, DebugArguments, testing::Values("unoptimized", "optimized"),
                         [](const auto& test) { return test.param; });

TEST_P(DebugArguments, FindsEveryKindOfKernel) {
  EXPECT_EQ(described(kPlainKernel, {8, 8, 1, 1}), "d...dddd pppppppp . d");
  EXPECT_EQ(described("unmangled", {8, 1}), "d...dddd d");
  EXPECT_EQ(described("_ZL8internal7Derived", {24}), "d...ddddppppppppdd......");
  EXPECT_EQ(described("_ZN5outer12_GLOBAL__N_16hiddenE6Nested", {20}), "d...ddddd...ddddd...");
  EXPECT_EQ(described("_Z5applyIZ4mainEUlvE_J6PaddeddEEvT_DpT0_", {16, 8, 8}), "d.......pppppppp d...dddd dddddddd");
  EXPECT_EQ(described("_Z5applyIZ4mainEUlvE0_JEEvT_DpT0_", {1}), ".");
}

TEST_P(DebugArguments, ReadsBitFieldsUnionsAndVectors) {
  EXPECT_EQ(described("_ZN5outer10overloadedE4Bits", {8}), "d?..d...");
  EXPECT_EQ(described("_ZN5outer10overloadedE6Either", {4}), "d???");
  EXPECT_EQ(described("_Z7vectors15HIP_vector_typeIfLj3EES_IhLj2EE", {12, 2}), "dddddddddddd dd");
}

TEST_P(DebugArguments, CompletesDeclaredTypesFromTheHost) {
  EXPECT_EQ(described("_Z8declared9HostBuilt10NeverBuilt6Holder", {8, 8, 20}),
            "d...dddd ???????? ????????d...ddddd...");
}

TEST_P(DebugArguments, DistrustsTypesThatDoNotFitTheSizes) {
  EXPECT_EQ(described("unmangled", {4, 1}), "???? d");
  EXPECT_EQ(described("unmangled", {8}), "????????");
}

TEST(DebugHostTypes, ServeWhenTheDeviceCodeHasNoDebugInformation) {
  EXPECT_EQ(uses("_Z6tagged6TaggedIsLj2EE", {6}, {fixture("host_only")}), "d.dddd");
  EXPECT_EQ(uses("unmangled", {8, 1}, {fixture("host_only")}), "???????? ?");
}

TEST(DebugMangledName, TellsScalarsPointersAndClassesApart) {
  EXPECT_EQ(uses(kPlainKernel, {8, 8, 1, 1}), "???????? pppppppp .! .!");
  EXPECT_EQ(uses("_Z1kbSt4bytetPrPKf", {1, 1, 2, 8}), "d d dd pppppppp");
  EXPECT_EQ(uses("_Z1kPFviiEPA3_iM1Si", {8, 8, 8}), "pppppppp pppppppp ????????");
  EXPECT_EQ(uses("_Z1k1WIPFviEPiE", {8}), "????????");
  EXPECT_EQ(uses("_Z1kDF16_Pf", {2, 8}), "dd pppppppp");
  EXPECT_EQ(uses("_ZL1ki.intern.1f", {4}), "dddd");
}

TEST(DebugMangledName, ExpandsTemplatesAndPacks) {
  EXPECT_EQ(uses("_Z5applyIZ4mainEUliiE_JPisEEvT_DpT0_", {1, 8, 2}), ".! pppppppp dd");
  EXPECT_EQ(uses("_Z1kIJEEviDpT_c", {4, 1}), "dddd d");
  const std::vector<std::uint32_t> sizes{4};
  EXPECT_EQ(DebugInfo().kernel_arguments("_Z1k1WIifE", sizes, {}).at(0).name, "W<int, float>");
  // The lambda's type is named through a substitution that first meant int.
  EXPECT_EQ(uses("_Z2apIZN1n2goIiEEvPT_cEUliE_EvS2_", sizes), "????");
  EXPECT_EQ(uses("_Z2apIZN1n2goIiEEvPT_cEUliE_EvS2_", {1}), ".!");
}

TEST(DebugMangledName, GivesUpOnWhatDoesNotParseOrFit) {
  EXPECT_EQ(uses("_Z9", {1, 2}), "? ??");
  EXPECT_EQ(uses("_Z1kic", {1}), "?");
  EXPECT_EQ(uses("_Z1kiPi", {2, 4}), "?? ????");
}

class DebugFiles : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ / name; }

  void objcopy(const std::string& options, const std::string& program, const std::string& output) const {
    const std::string command = "cd '" + path("") + "' && " OBJCOPY " " + options + " '" + fixture(program) + "' ";
    ASSERT_EQ(std::system((command + output).c_str()), 0);  // NOLINT(bugprone-command-processor)
  }

 private:
  fs::path folder_ = fs::path(testing::TempDir()) / ("hiptape-debug-" + std::to_string(getpid()));
};

TEST_F(DebugFiles, StrippedProgramKeepsWhatItCan) {
  objcopy("--strip-debug", "unoptimized", "app");
  const Frame frame = DebugInfo().call_site(site("unoptimized", "chevrons", path("app")).stack);
  EXPECT_EQ(frame.function, "main");
  EXPECT_EQ(frame.line, 0);
  EXPECT_EQ(uses("unmangled", {8, 1}, {path("app")}), "d...dddd d");
}

TEST_F(DebugFiles, FollowsADebugLinkOnlyToTheSameBuild) {
  for (const char* program : {"unoptimized", "optimized"}) {  // with a build id, and without
    objcopy("--only-keep-debug --compress-debug-sections", program, "app.debug");
    objcopy("--strip-all --add-gnu-debuglink=app.debug", program, "app");
    const Site expected = site(program, "chevrons", path("app"));
    EXPECT_EQ(DebugInfo().call_site(expected.stack).line, expected.line) << program;
    objcopy("--only-keep-debug", "host_only", "app.debug");
    EXPECT_EQ(DebugInfo().call_site(expected.stack).function, "") << program;
  }
}

TEST_F(DebugFiles, FindsADebugFileByBuildId) {
  objcopy("--strip-all", "unoptimized", "app");
  const ElfFile app(path("app"));
  EXPECT_EQ(find_separate_debug_file(app, path("app"), path("")).dwarf(), nullptr);
  fs::create_directories(path(".build-id/ab"));
  objcopy("--only-keep-debug", "unoptimized", ".build-id/ab/cdef12.debug");
  EXPECT_NE(find_separate_debug_file(app, path("app"), path("")).dwarf(), nullptr);
}

TEST_F(DebugFiles, DamagedFilesStillGiveAnAnswerPerQuestion) {
  std::ostringstream intact;
  intact << std::ifstream(fixture("optimized")).rdbuf();
  const Site call = site("optimized", "system", path("app"));
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = intact.str();
    for (int i = 0; i < 100; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    if (seed % 4 == 0) bytes.resize(bytes.size() * seed / 40);
    std::ofstream(path("app")) << bytes;
    EXPECT_GE(DebugInfo().frames(call.stack).size(), call.stack.size()) << seed;
    const std::string text = uses(kPlainKernel, {8, 8, 1, 1}, {path("app"), path("")});
    EXPECT_EQ(std::ranges::count(text, ' '), 3) << seed;
  }
}

}  // namespace
}  // namespace hiptape::debug
