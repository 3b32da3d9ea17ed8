#include "tests/support/run.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <thread>

namespace hiptape::test {
namespace {

namespace fs = std::filesystem;

struct ScratchRoot {
  ScratchRoot() {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
  }
  ~ScratchRoot() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  std::string path = testing::TempDir() + "hiptape-test-XXXXXX";
};

}  // namespace

Command operator+(Command first, const Command& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\nstdout:\n" << outcome.out << "\nstderr:\n" << outcome.err;
}

Process::Process(const Command& command) {
  static std::atomic<int> count = 0;
  const std::string stem = scratch("process" + std::to_string(++count));
  out_ = stem + ".out";
  err_ = stem + ".err";
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out_.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err_.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  const int error = posix_spawnp(&pid_, words[0], &files, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::runtime_error("cannot run " + command[0]);
}

bool Process::await_output(const std::string& text) const {
  for (int attempt = 0; attempt < 6000; ++attempt) {
    if (read_file(out_).find(text) != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

Outcome Process::wait() const {
  int status = 0;
  rusage usage{};
  wait4(pid_, &status, 0, &usage);
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), read_file(out_), read_file(err_),
          usage.ru_maxrss};
}

Outcome execute(const Command& command) { return Process(command).wait(); }
Outcome hiptape(const Command& arguments) { return execute(Command{build_path("bin/hiptape")} + arguments); }

std::string build_path(const std::string& relative) { return HIPTAPE_BUILD_DIR "/" + relative; }
std::string source_path(const std::string& relative) { return HIPTAPE_SOURCE_DIR "/" + relative; }
std::string program(const std::string& name) { return build_path("programs/" + name); }

std::string sanitizer_runtime() { return HIPTAPE_SANITIZER_RUNTIME; }

Command foreign(const Command& command) {
  if (sanitizer_runtime().empty()) return command;
  const char* script = R"(LD_PRELOAD="$LD_PRELOAD:$0" LSAN_OPTIONS=detect_leaks=0 exec "$@")";  // Python leaks.
  return Command{"sh", "-c", script, sanitizer_runtime()} + command;
}

int seed_count(int usual) {
  const char* wanted = std::getenv("HIPTAPE_SEEDS");
  return wanted != nullptr ? std::stoi(wanted) : usual;
}

std::string scratch(const std::string& name) {
  static const ScratchRoot root;
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const fs::path folder = fs::path(root.path) / test.test_suite_name() / test.name();
  fs::create_directories(folder);
  return folder / name;
}

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void write_file(const std::string& path, const std::string& content) {
  std::ofstream(path, std::ios::binary) << content;
}

Outcome run(const Command& command, const Command& options) {
  return hiptape(Command{"run"} + options + Command{"--"} + command);
}

Outcome record(const std::string& trace, const Command& command, const Command& options) {
  const bool names_backend = std::ranges::count(options, "--backend") > 0;
  const Command backend = names_backend ? Command{} : Command{"--backend", "mock"};
  return hiptape(Command{"record", "-o", trace} + backend + options + Command{"--"} + command);
}

Outcome replay(const std::string& trace, const Command& command, const Command& options) {
  return hiptape(Command{"replay", trace} + options + Command{"--"} + command);
}

Command through_hip() { return {"--backend", "hip", "--runtime", build_path("lib/hiptape/libamdhip64.so.5")}; }

Command through_slow_hip() { return {"--backend", "hip", "--runtime", program("slow_runtime.so")}; }

std::string comparable(const std::string& output) {
  if (sanitizer_runtime().empty()) return output;
  return std::regex_replace(output, std::regex(R"(\b(0x)?7[0-9a-f]{11}\b)"), "ADDRESS");
}

Outcome expect_round_trip(const Command& command, const Command& options) {
  const Outcome recorded = record(scratch("trace"), command, options);
  const Outcome replayed = replay(scratch("trace"), command);
  EXPECT_EQ(replayed.status, recorded.status) << "recorded: " << recorded << "\nreplayed: " << replayed;
  EXPECT_EQ(comparable(replayed.out), comparable(recorded.out)) << replayed.err;
  return recorded;
}

testing::AssertionResult refused(const Outcome& outcome, int status, const std::string& cause) {
  const bool is_one_line = outcome.err.starts_with("hiptape: ") && std::ranges::count(outcome.err, '\n') == 1;
  if (outcome.status == status && is_one_line && outcome.err.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "expected status " << status << " and one line with \"" << cause << "\", got "
                                     << outcome;
}

}  // namespace hiptape::test
