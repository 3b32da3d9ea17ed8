// What the launcher tells the program's processes. It travels in the environment, so that children get it too.
#pragma once

#include <string>
#include <tuple>
#include <vector>

namespace hiptape {

enum class Mode { run, record, replay };
enum class Backend { mock, hip, cuda };

// The defaults are for a program that finds a stand-in without the launcher.
struct Settings {
  static constexpr const char* kVariable = "HIPTAPE_SETTINGS";

  static Settings from_environment();  // Throws Failure.
  std::string encoded() const;

  Mode mode = Mode::run;
  Backend backend = Backend::mock;
  int hip_version = 0;  // The release to pass for, as hipRuntimeGetVersion gives it. 0: that of the program.
  int arena = -1;
  int rules = 0;  // 0: those of the program's ABI.
  std::vector<std::string> inject;
  std::string site_table;  // For a sweep: the file that call sites are counted in.
  bool replaces_recorded_rules = false;

  std::vector<std::string> profile;  // Profile::assignments(). Empty: one that the program has code for.
  std::vector<std::string> properties;
  int device_count = 1;
  std::vector<std::string> kernel_times;

  std::string runtime;
  std::vector<std::string> twins;
  std::vector<std::string> skipped_kernels;

  bool keep_uploads = false;
  std::string trace;
  std::vector<std::string> ignore;

  bool check = false;
  int check_arena = -1;
};

inline auto members(Settings& x) {
  return std::tie(x.mode, x.backend, x.hip_version, x.arena, x.rules, x.inject, x.site_table, x.replaces_recorded_rules,
                  x.profile, x.properties, x.device_count, x.kernel_times, x.runtime, x.twins, x.skipped_kernels,
                  x.keep_uploads, x.trace, x.ignore, x.check, x.check_arena);
}

}  // namespace hiptape
