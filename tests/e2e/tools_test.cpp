// info, dump, diff, export and devices.
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

std::string trace_of(const Command& changes = {}) {
  std::string trace = scratch(changes.empty() ? "plain" : changes[0]);
  EXPECT_EQ(record(trace, Command{program("tools")} + changes).status, 0);
  return trace;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// The removed and added lines.
std::vector<std::string> changes_made_by(const std::string& word, const Command& options = {}) {
  const Outcome outcome = hiptape(Command{"diff", trace_of(), trace_of({word})} + options);
  std::vector<std::string> lines = lines_of(outcome.out);
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with("-h") && !line.starts_with("+h"); });
  EXPECT_EQ(outcome.status, lines.empty() ? 0 : 1) << outcome;
  return lines;
}

TEST(Info, CountsWhatTheProgramDid) {
  const json info = json::parse(hiptape({"info", "--json", trace_of()}).out);
  EXPECT_EQ(info["backend"], "mock");
  EXPECT_EQ(info["complete"], true);
  EXPECT_EQ(info["calls"], 21);
  EXPECT_EQ(info["threads"], 3);
  EXPECT_EQ(info["uploaded_bytes"], 1024);
  EXPECT_EQ(info["downloaded_bytes"], 512);
  EXPECT_EQ(info["peak_bytes"]["device"], 8192);
  EXPECT_EQ(info["kernels"], json::parse(R"j([{"name": "void scale<float>(View, float, int)", "launches": 3}])j"));
  EXPECT_EQ(info["errors"], json::parse(R"([{"call": "hipSetDevice = hipErrorInvalidDevice", "count": 1}])"));
}

TEST(Tools, AllSayThatATraceIsSimulated) {
  const std::string trace = trace_of();
  for (const Command& tool : {Command{"info"}, {"dump"}, {"dump", "--stable"}, {"export", "-o", "-"}, {"devices"}}) {
    const Outcome outcome = hiptape(tool + Command{trace});
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("simulated")) << tool[0];
    EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b")));
  }
  EXPECT_EQ(json::parse(hiptape({"info", "--json", trace}).out)["simulated"], true);
}

TEST(Tools, ShowWhatIsLeftOfACutTraceAndFail) {
  const std::string whole = read_file(trace_of());
  write_file(scratch("cut"), whole.substr(0, whole.size() - 5));
  const Outcome info = hiptape({"info", "--json", scratch("cut")});
  EXPECT_EQ(info.status, 125);
  EXPECT_EQ(json::parse(info.out)["complete"], false);
  EXPECT_TRUE(refused(hiptape({"diff", scratch("plain"), scratch("cut")}), 125, "cut"));
}

TEST(Tools, NeedNoMoreMemoryForALongTrace) {
  SKIP_IF_SANITIZED("a sanitizer holds on to freed memory");
  const std::string trace = trace_of({"many"});
  for (const Command& tool : {Command{"info"}, {"diff", trace}}) {
    const Outcome outcome = hiptape(tool + Command{trace});
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_LT(outcome.peak_kib, 32 * 1024) << "its records alone take more";
  }
}

TEST(Tools, UseColourOnATerminalUnlessToldNotTo) {
  const std::string command = "'" + build_path("bin/hiptape") + "' dump --failed '" + trace_of() + "'";
  const Command on_terminal{"script", "--quiet", "--command", command, "/dev/null"};
  EXPECT_THAT(execute(Command{"env", "TERM=xterm", "NO_COLOR="} + on_terminal).out, HasSubstr("\x1b[31mhipSetDevice"));
  EXPECT_THAT(execute(Command{"env", "TERM=xterm", "NO_COLOR=1"} + on_terminal).out, HasSubstr("  hipSetDevice"));
}

TEST(Dump, NamesFlagsHandlesBuffersAndKernels) {
  const std::string calls = hiptape({"dump", trace_of()}).out;
  EXPECT_THAT(calls, HasSubstr("(event=[event#1], flags=hipEventBlockingSync|hipEventDisableTiming) = hipSuccess\n"));
  EXPECT_THAT(calls, HasSubstr("hipLaunchKernel(scale<float>({buffer#1+16, 256}, 2.0, -1), "
                               "numBlocks={4, 1, 1}, dimBlocks={64, 1, 1}, stream=stream#1) = hipSuccess\n"));
  EXPECT_THAT(calls, HasSubstr("hipFree(ptr=buffer#3.1)"));
  EXPECT_THAT(hiptape({"dump", "--raw", scratch("plain")}).out, Not(HasSubstr("#")));
}

TEST(Dump, WritesFloatsAsShortAsTheyCanBe) {
  const std::string calls = hiptape({"dump", trace_of({"text"})}).out;
  for (const std::string number : {"1e-05", "-0.0", "0.1", "1000000.0", "1e+20"}) {
    EXPECT_THAT(calls, HasSubstr("({0, 0}, " + number + ", 0)"));
  }
}

TEST(Tools, KeepAProgramsTextInsideJsonStrings) {
  const std::string trace = trace_of({"text"});
  const json load = json::parse(hiptape({"dump", "--json", "--api", "ModuleLoad", trace}).out);
  EXPECT_EQ(load["args"]["fname"], "\"a\"b\\c\\x1b \\xff \u00e9\"");
  const json events = json::parse(hiptape({"export", "-o", "-", trace}).out)["traceEvents"];
  const auto is_load = [](const json& event) { return event.value("name", "") == "hipModuleLoad"; };
  const auto event = std::find_if(events.begin(), events.end(), is_load);
  ASSERT_TRUE(event != events.end());
  EXPECT_EQ((*event)["args"]["fname"], load["args"]["fname"]);
}

TEST(Tools, WriteValidJsonForEveryKindOfCall) {
  const std::string trace = scratch("apis");
  hiptape({"record", "--backend", "mock", "--device-count", "2", "-o", trace, "--", program("api_tests")});
  const std::vector<std::string> lines = lines_of(hiptape({"dump", "--json", trace}).out);
  EXPECT_GT(lines.size(), 1000U);
  for (const std::string& line : lines) ASSERT_TRUE(json::accept(line)) << line;
  EXPECT_TRUE(json::accept(hiptape({"export", "-o", "-", trace}).out));
}

TEST(Dump, Filters) {
  const Command dump{"dump", trace_of()};
  EXPECT_THAT(lines_of(hiptape(dump + Command{"--failed"}).out), ElementsAre(HasSubstr("hipSetDevice(deviceId=99)")));
  EXPECT_THAT(lines_of(hiptape(dump + Command{"--thread", "2", "--api", "Malloc"}).out),
              ElementsAre(HasSubstr("size=100")));
  const std::vector<std::string> launches = lines_of(hiptape(dump + Command{"--kernel", "scale", "--json"}).out);
  ASSERT_THAT(launches, SizeIs(3));
  EXPECT_EQ(json::parse(launches[0])["args"]["numBlocks"], json({4, 1, 1}));
  EXPECT_TRUE(refused(hiptape(dump + Command{"--api", "hipMaloc"}), 125, "matches no call"));
}

TEST(Diff, IsBlindToAddressesPollsAndTheOrderOfThreads) {
  EXPECT_THAT(changes_made_by("reorder"), IsEmpty());
  EXPECT_THAT(changes_made_by("poll"), IsEmpty());
  EXPECT_EQ(hiptape({"dump", "--stable", scratch("plain")}).out, hiptape({"dump", "--stable", scratch("reorder")}).out);
}

TEST(Diff, ShowsJustWhatChanged) {
  EXPECT_THAT(changes_made_by("factor"), ElementsAre(HasSubstr("(float)2.0"), HasSubstr("(float)0.25")));
  EXPECT_THAT(changes_made_by("allocate"),
              ElementsAre(HasSubstr("+hipMalloc"), HasSubstr("+hipMemset"), HasSubstr("+hipFree")));
  EXPECT_THAT(changes_made_by("buffer"), SizeIs(6));
  EXPECT_THAT(changes_made_by("data"),
              ElementsAre(HasSubstr("upload="), HasSubstr("upload="), HasSubstr("download="), HasSubstr("download=")));
}

TEST(Diff, IgnoresWhatItIsTold) {
  EXPECT_THAT(changes_made_by("data", {"--ignore", "uploads", "--ignore-downloads"}), IsEmpty());
  EXPECT_THAT(changes_made_by("factor", {"--ignore", "kernel-args:kernel=scale:arg=1"}), IsEmpty());
  EXPECT_THAT(changes_made_by("factor", {"--ignore", "kernel-args:kernel=scale:arg=2"}), SizeIs(2));
}

TEST(Export, HasThreadsCallsAndMemory) {
  ASSERT_EQ(hiptape({"export", "-o", scratch("timeline"), trace_of()}).status, 0);
  const json timeline = json::parse(read_file(scratch("timeline")));
  std::map<std::string, int> phases;
  std::vector<int> memory;
  for (const json& event : timeline["traceEvents"]) {
    ++phases[event["ph"]];
    if (event["ph"] == "C") memory.push_back(event["args"]["bytes"]);
  }
  EXPECT_EQ(phases, (std::map<std::string, int>{{"B", 1}, {"C", 8}, {"E", 1}, {"M", 5}, {"X", 21}}));
  EXPECT_THAT(memory, ElementsAre(100, 0, 200, 0, 4096, 8192, 4096, 0));
}

TEST(Export, NeverWritesOverATrace) {
  const std::string before = read_file(trace_of());
  EXPECT_TRUE(refused(hiptape({"export", "-o", scratch("plain"), scratch("plain")}), 125, "is a trace"));
  EXPECT_EQ(read_file(scratch("plain")), before);
}

Outcome load_profile(const std::string& content) {
  write_file(scratch("gpu.toml"), content);
  return hiptape({"devices", "--json", scratch("gpu.toml")});
}

TEST(Profiles, KeepEveryPropertyOfATracesDevice) {
  const Command changes{"--set", "name=a \"b\" \\ é", "--set", "major=3"};
  ASSERT_EQ(record(scratch("trace"), {program("tools")}, changes).status, 0);
  const json recorded = json::parse(hiptape({"devices", "--json", scratch("trace")}).out);
  EXPECT_EQ(recorded["major"], 3);
  EXPECT_EQ(json::parse(load_profile(hiptape({"devices", scratch("trace")}).out).out), recorded);
}

TEST(Profiles, WorkAsPeopleSaveThem) {
  const Outcome clean = load_profile("base = \"mi300x\"\nmultiProcessorCount = 80\ntotalGlobalMem = \"4GiB\"\n");
  EXPECT_EQ(json::parse(clean.out)["totalGlobalMem"], 4L << 30);
  EXPECT_EQ(load_profile("\xef\xbb\xbf# Ours\r\nMULTIPROCESSORCOUNT=80 # CPX\r\n\r\n\tBase = 'MI300X'\r\n"
                         "totalglobalmem = '4 GiB'")
                .out,
            clean.out);
}

TEST(Profiles, AreRefusedWithTheLineAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"warpSise = 32", "gpu.toml:2: unknown device property 'warpSise'; did you mean warpSize?"},
      {"warpSize = 32\nWarpSize = 64", "gpu.toml:3: line 2 has set warpSize already"},
      {"[device]\nwarpSize = 32", "gpu.toml:2: a profile has no [sections]"},
      {"totalGlobalMem = 4GiB", "gpu.toml:2: "},
      {"maxGridSize = [1, 2]", "gpu.toml:2: cannot set maxGridSize"},
      {std::string("w\0a\0", 4), "not UTF-8"},
      {std::string(100'000, '#'), "limit of 64"}};
  for (const auto& [lines, cause] : cases) EXPECT_TRUE(refused(load_profile("base = 'mi210'\n" + lines), 125, cause));
}

}  // namespace
}  // namespace hiptape::test
