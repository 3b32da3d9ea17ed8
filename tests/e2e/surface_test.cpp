// What the stand-ins export, and how programs reach them.
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::set<std::string>;

const std::string kHip6 = "60443484";
const std::string kHip7 = "70200000";

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// As name@@version.
Names exports_of(const std::string& library) {
  Names names;
  for (const std::string& line : lines_of(execute({"nm", "-D", "--defined-only", "-P", library}).out)) {
    if (line.find(" A ") == std::string::npos) names.insert(line.substr(0, line.find(' ')));
  }
  EXPECT_THAT(names, testing::Not(IsEmpty())) << library;
  return names;
}

Names stand_in(const std::string& name) { return exports_of(build_path("lib/hiptape/" + name)); }

Names listed_for(const std::string& release) {
  Names names;
  for (const std::string& line : lines_of(read_file(source_path("tests/e2e/real_exports.txt")))) {
    if (line[0] != '#' && line.find(' ' + release) != std::string::npos) names.insert(line.substr(0, line.find(' ')));
  }
  EXPECT_THAT(names, testing::Not(IsEmpty())) << release;
  return names;
}

Names operator-(Names names, const Names& others) {
  std::erase_if(names, [&](const std::string& name) { return others.contains(name); });
  return names;
}

json apis(const Command& arguments = {}) { return json::parse(hiptape(Command{"apis", "--json"} + arguments).out); }

Command python(const std::string& library, const Command& scenario) {
  return foreign(Command{"/usr/bin/python3", source_path("tests/programs/ctypes_client.py"), library} + scenario);
}

TEST(Exports, AreThoseOfTheRealLibraries) {
  const std::string installed = HIPTAPE_INSTALLED_HIP;
  const std::string major = fs::canonical(installed).filename().string().substr(0, sizeof "libamdhip64.so.");
  EXPECT_THAT(exports_of(installed) - stand_in(major), IsEmpty());
  EXPECT_THAT(listed_for("5.7.1") - stand_in("libamdhip64.so.5"), IsEmpty());
  EXPECT_THAT(listed_for("6.3.3") - stand_in("libamdhip64.so.6"), IsEmpty());
  EXPECT_EQ(listed_for("6.4.3"), stand_in("libamdhip64.so.6"));
  EXPECT_EQ(listed_for("smi"), stand_in("librocm_smi64.so.1"));
}

TEST(Exports, Hip7LosesOnlyHiprtc) {
  const Names lost = stand_in("libamdhip64.so.6") - stand_in("libamdhip64.so.7");
  EXPECT_THAT(lost, testing::AllOf(testing::SizeIs(18), testing::Each(testing::StartsWith("hiprtc"))));
  EXPECT_THAT(
      stand_in("libamdhip64.so.7"),
      testing::IsSupersetOf({"hipLaunchKernelExC@@hip_6.5", "hipStreamGetId@@hip_7.1", "hipLibraryLoadData@@hip_7.2",
                             "hipGreenCtxCreate@@hip_7.14", "hipProfilerEnableExt@@hip_profiler_ext"}));
}

TEST(Apis, ListWhatIsExported) {
  std::map<std::string, Names> listed;
  const json all = apis();
  for (const json& api : all["apis"]) {
    const std::string version = api["version"];
    for (const std::string library : api["libraries"]) {
      listed[library].insert(api["symbol"].get<std::string>() + (version.empty() ? "" : "@@" + version));
    }
  }
  EXPECT_EQ(listed.size(), 4U);
  for (const auto& [library, names] : listed) EXPECT_EQ(names, stand_in(library)) << library;
  EXPECT_THAT(hiptape({"apis"}).out, HasSubstr("\nmemory   hip_4.2  5-7  modelled      hipMalloc\n"));
}

TEST(Apis, PageIsCurrent) {
  EXPECT_TRUE(hiptape({"apis", "--markdown"}).out == read_file(source_path("docs/apis.md")))
      << "run: build/bin/hiptape apis --markdown > docs/apis.md";
}

TEST(Apis, NameWhatAProgramNeedsAndIsNotModelled) {
  write_file(scratch("needs.c"),
             "void hipMalloc(), hipGLGetDevices(), hipFromTheFuture(), hipblasCreate();\n"
             "void f() { hipMalloc(); hipGLGetDevices(); hipFromTheFuture(); hipblasCreate(); }");
  const std::string library = scratch("needs.so");
  ASSERT_EQ(execute({"cc", "-shared", "-fPIC", "-o", library, scratch("needs.c")}).status, 0);
  EXPECT_EQ(hiptape({"apis", library}).out, library +
                                                " imports 3 functions of HIP and ROCm SMI, 1 of them modelled\n"
                                                "  not modelled  hipGLGetDevices\n"
                                                "  missing       hipFromTheFuture\n");
  EXPECT_EQ(apis({library})["missing"], json{"hipFromTheFuture"});
  EXPECT_TRUE(refused(hiptape({"apis", scratch("needs.c")}), 125, "not an ELF"));
  EXPECT_TRUE(refused(hiptape({"apis", scratch("absent")}), 125, "No such file"));
}

// The parameter says whether a real library lies in the folder that the program looks in. It is HIP 7's.
class Loader : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override { fs::create_directory(scratch("lib")); }

  static void compile(const Command& options) {
    const Outcome outcome = execute(Command{"cc", source_path("tests/programs/loader_probe.c")} + options);
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  static std::string make_real(const std::string& file, const std::string& soname = "libamdhip64.so.7") {
    compile({"-DREAL", "-shared", "-fPIC", "-Wl,-soname," + soname, "-o", scratch("lib/" + file)});
    return scratch("lib/" + file);
  }

  // `command` finds the real library by itself exactly if that is installed. Returns what it finds under hiptape.
  static std::string version_seen(const Command& command, const std::string& real) {
    if (!GetParam()) fs::remove(real);
    EXPECT_EQ(execute(command).out == "1", GetParam());
    const Outcome outcome = run(foreign(command));
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  }

  static std::string when_linked(const std::string& name, const std::string& tags) {
    compile({"-DLINKED", make_real(name, name), "-Wl," + tags + ",-rpath," + scratch("lib"), "-o", scratch("probe")});
    return version_seen({scratch("probe")}, make_real(name));
  }

  static std::string when_opened(const std::string& folder, const std::string& name) {
    compile({"-Wl,-rpath," + scratch("lib"), "-o", scratch("probe")});
    return version_seen({scratch("probe"), folder + name}, make_real(name));
  }

  // No machine has this one installed, as it may have libamdhip64.so. Without a file to ask, HIP 6 is assumed.
  const std::string wheel_name = "libamdhip64-1a2b3c.so";
  const std::string unversioned = GetParam() ? kHip7 : kHip6;
};

TEST_P(Loader, NeededSoname) {
  EXPECT_EQ(when_linked("libamdhip64.so.7", "--enable-new-dtags"), kHip7);
  EXPECT_EQ(when_linked("libamdhip64.so.7", "--disable-new-dtags"), kHip7);
}

TEST_P(Loader, NeededBareName) {
  EXPECT_GE(std::stoi(when_linked("libamdhip64.so", "--disable-new-dtags")), GetParam() ? 70000000 : 50000000);
  EXPECT_EQ(when_linked(wheel_name, "--disable-new-dtags"), unversioned);
}

TEST_P(Loader, OpenedByName) {
  SKIP_IF_SANITIZED("dlopen is called by the sanitizer, so the program's run path is not searched");
  EXPECT_EQ(when_opened("", "libamdhip64.so.7"), kHip7);
  EXPECT_GE(std::stoi(when_opened("", "libamdhip64.so")), GetParam() ? 70000000 : 50000000);
  EXPECT_EQ(when_opened("", wheel_name), unversioned);
}

TEST_P(Loader, OpenedByPath) {
  EXPECT_EQ(when_opened(scratch("lib/"), "libamdhip64.so.7"), kHip7);
  EXPECT_EQ(when_opened(scratch("lib/"), "libamdhip64.so"), unversioned);
}

TEST_P(Loader, OpenedByPythonsCtypes) {
  const std::string path = GetParam() ? make_real("libamdhip64.so") : scratch("lib/libamdhip64.so");
  EXPECT_EQ(expect_round_trip(python(path, {"version"})).out, unversioned + " out of memory\n");
}

INSTANTIATE_TEST_SUITE_P(RealRuntime, Loader, testing::Bool(),
                         [](const auto& info) { return info.param ? "Installed" : "Absent"; });

TEST(Versions, Hip5IsTheReleaseThatTheProgramNeedsOrTheUserNames) {
  const Command ask = python("libamdhip64.so.5", {"version"});
  EXPECT_EQ(run(ask).out, "50221153 hipErrorOutOfMemory\n");
  EXPECT_EQ(expect_round_trip(ask, {"--hip-version", "5.7"}).out, "50700000 out of memory\n");
  EXPECT_TRUE(refused(run(ask, {"--hip-version", "4.5"}), 125, "--hip-version"));
  EXPECT_TRUE(refused(run(ask, {"--hip-version", "6.2"}), 125, "is for HIP 5"));

  ASSERT_EQ(execute({"cc", "-DLINKED", source_path("tests/programs/loader_probe.c"),
                     "-Wl,-u,hipLaunchHostFunc,--allow-shlib-undefined", build_path("lib/hiptape/libamdhip64.so.5"),
                     "-o", scratch("probe")})
                .status,
            0);
  EXPECT_EQ(run(foreign({scratch("probe")})).out, "50731921");
}

TEST(Versions, Hip5HasItsOwnDriverCopy) {
  const Command copy = python("libamdhip64.so.5", {"old_copy"});
  EXPECT_EQ(expect_round_trip(copy).out, "bdfh\nBDFH\nbdfh\n");
  EXPECT_EQ(run(copy, {"--runtime", build_path("lib/hiptape/libamdhip64.so.5")}).out, "bdfh\nBDFH\nbdfh\n");
}

TEST(Versions, Hip5sArraysCanBeRead) {
  const Command read = python("libamdhip64.so.5", {"public_arrays"});
  const Command behind{"--backend", "hip", "--runtime", build_path("lib/hiptape/libamdhip64.so.5")};
  for (const Command& options : {Command{}, behind}) {
    const Outcome outcome = expect_round_trip(read, options + Command{"--device", "mi210"});
    EXPECT_THAT(outcome.out, testing::StartsWith("(16, 16, 0, 0, 2, 0, 8, 4, 0, 16, 2)\n"
                                                 "(16, 16, 0, 0, 2, 4337, 8, 4, 0, 0, 2, 0, 16)\n"
                                                 "(16, 16, 0, 0, 2, 4337, 4, 2, 0, 16, 2)\n0x"))
        << outcome;
    EXPECT_THAT(outcome.out, testing::EndsWith("[0, 1] 0\n"));
  }
}

TEST(Versions, Hip7sLaunchAttributesAreCompared) {
  const auto launch = [](const std::string& attribute, const std::string& value) {
    return python("libamdhip64.so.7", {"launch_with", program("fixtures.hsaco"), attribute, value});
  };
  ASSERT_EQ(expect_round_trip(launch("2", "0"), {"--device", "mi210"}).status, 0);
  EXPECT_THAT(replay(scratch("trace"), launch("2", "1")).err, HasSubstr("cooperative: recorded 0, actual 1"));
  EXPECT_THAT(run(launch("4", "2"), {"--device", "mi210"}).err,
              HasSubstr("this use of hipDrvLaunchKernelEx is not modelled"));
}

// On an APU the host has the block at its own address too.
TEST(Sharing, AnotherProgramSeesTheSameBytes) {
  const Command share = python("libamdhip64.so.6", {"share"});
  for (const std::string device : {"mi300x", "mi300a"}) {
    const Outcome outcome = expect_round_trip(share, {"--device", device});
    EXPECT_EQ(outcome.out, "child: ping\nparent: pong, and its neighbour kept\n") << outcome;
  }
}

// The graph is printed by the runtime behind the back end.
TEST(SkippedKernels, NeverReachTheRealRuntimesGraphs) {
  const auto build = [](const std::string& replacement) {
    return run(
        python("libamdhip64.so.6", {"kernel_nodes", program("fixtures.hsaco"), replacement}),
        {"--runtime", build_path("lib/hiptape/libamdhip64.so.6"), "--device", "mi210", "--skip-kernels", "slow"});
  };
  const Outcome outcome = build("slow");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("bounded"), testing::Not(HasSubstr("slow"))));
  EXPECT_THAT(outcome.err, HasSubstr("type 0\n"));
  const Outcome mixed = build("bounded");
  EXPECT_EQ(mixed.status, 125);
  EXPECT_THAT(mixed.err, HasSubstr("--skip-kernels has to name both or neither"));
}

TEST(Hiprtc, CompilesWithTheRealLibraryOnTheMockAndInReplay) {
  const Outcome outcome = expect_round_trip(python("libamdhip64.so.5", {"compile_and_launch"}), {"--device", "mi210"});
  EXPECT_EQ(outcome.out, "HIPRTC_ERROR_COMPILATION\n") << outcome;
}

TEST(PassedOn, IsRefusedByNameWithoutTheRealLibrary) {
  const Outcome outcome = run(python("libamdhip64.so.7", {"call", "hipApiName"}));
  EXPECT_EQ(std::pair(outcome.status, outcome.out), std::pair(125, std::string()));
  EXPECT_THAT(outcome.err, HasSubstr("hipApiName needs the real HIP 7"));
}

TEST(Unmodelled, FailsWithItsLibrarysOwnStatusAndIsNamed) {
  const Outcome hip = run(python("libamdhip64.so.6", {"call", "hipGLGetDevices"}));
  EXPECT_EQ(std::pair(hip.status, hip.out), std::pair(125, std::string("801\n")));
  EXPECT_THAT(hip.err, HasSubstr("hipGLGetDevices is not modelled"));
  const Outcome smi = run(python("librocm_smi64.so.1", {"call", "rsmi_dev_fan_reset"}));
  EXPECT_EQ(std::pair(smi.status, smi.out), std::pair(125, std::string("2\n")));
  EXPECT_THAT(smi.err, HasSubstr("rsmi_dev_fan_reset is not modelled, and fails with RSMI_STATUS_NOT_SUPPORTED"));
}

// It was recorded through the hip back end, with a stand-in for the runtime, when hipIpcCloseMemHandle had no model.
TEST(Unmodelled, ATraceFromBeforeACallWasModelledStillOpens) {
  const std::string trace = source_path("tests/e2e/once_unmodelled.hiptape");
  EXPECT_THAT(hiptape({"dump", trace}).out, HasSubstr("hipIpcCloseMemHandle("));
  EXPECT_TRUE(refused(replay(trace, python("libamdhip64.so.6", {"call", "hipIpcCloseMemHandle"})), 125,
                      "cannot replay past hipIpcCloseMemHandle"));
}

TEST(VisibleDevices, AreFilteredAndRenumbered) {
  const auto seen = [](const Command& variables) {
    return lines_of(
        run(Command{"env"} + variables + python("libamdhip64.so.6", {"devices"}), {"--device-count", "4"}).out);
  };
  const std::vector<std::string> all = seen({});
  ASSERT_EQ(all.size(), 4U);
  EXPECT_EQ(seen({"HIP_VISIBLE_DEVICES=3,3,1,02,0", "CUDA_VISIBLE_DEVICES=0"}), (std::vector{all[3], all[1]}));
  EXPECT_EQ(seen({"ROCR_VISIBLE_DEVICES=2,1,2,0", "CUDA_VISIBLE_DEVICES=1,2"}), std::vector{all[1]});
  EXPECT_THAT(seen({"HIP_VISIBLE_DEVICES="}), IsEmpty());
  EXPECT_THAT(seen({"HIP_VISIBLE_DEVICES=-1,0"}), IsEmpty());
}

}  // namespace
}  // namespace hiptape::test
