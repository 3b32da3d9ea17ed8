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
      testing::IsSupersetOf({"hipLaunchKernelExC@@hip_6.5", "hipStreamGetId@@hip_7.1", "hipLibraryLoadData@@hip_7.2"}));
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

// A call that traces hold has to be in the tests' trace, and any other among their imports.
TEST(Apis, EveryModelledCallOfHip6IsReachedByTheApiTests) {
  const Command mock{"--device", "mi210", "--device-count", "2", "--kernel-time", "^slow$=10ms"};
  ASSERT_EQ(record(scratch("trace"), {program("api_tests"), "--gtest_brief=1"}, mock).status, 0);
  Names reached;
  for (const std::string& line : lines_of(hiptape({"dump", "--json", scratch("trace")}).out)) {
    const std::string name = json::parse(line).value("api", "");
    reached.insert(name.substr(0, name.find("_spt")));
  }
  const json imports = apis({program("api_tests")});
  for (const json& api : imports["apis"]) {
    if (api["recorded"] == false) reached.insert(api["call"].get<std::string>());
  }
  Names modelled;
  const json all = apis();
  for (const json& api : all["apis"]) {
    const bool is_linked = std::ranges::count(api["libraries"], "libamdhip64.so.6") > 0 || api["family"] == "smi";
    if (is_linked && api["support"] == "modelled") modelled.insert(api["call"].get<std::string>());
  }
  EXPECT_THAT(modelled - reached, IsEmpty());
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
  EXPECT_EQ(expect_round_trip(copy).out, "bdfh\nBDFH\n");
  EXPECT_EQ(run(copy, {"--runtime", build_path("lib/hiptape/libamdhip64.so.5")}).out, "bdfh\nBDFH\n");
}

TEST(Versions, Hip7HasEntryPoints) { EXPECT_EQ(run(python("libamdhip64.so.7", {"entry_point"})).out, "True\nTrue\n"); }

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
