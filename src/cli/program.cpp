#include "src/cli/program.hpp"

#include <elf.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "device/support/file.hpp"
#include "device/support/text.hpp"
#include "src/cli/check_report.hpp"
#include "src/cli/injection.hpp"
#include "src/shim/loader.hpp"

namespace hiptape::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kSignalStatus = 128;
constexpr int kForwardedSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGABRT};

[[noreturn]] void cannot_run(const std::string& name, std::string_view reason, Verdict verdict = Verdict::cannot_run) {
  throw ProgramFailure(verdict, formatted("cannot run {}: {}", name, reason));
}

// As a shell would.
std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "/usr/bin:/bin", ':')) {
    const fs::path path = fs::path(folder.empty() ? "." : folder) / name;
    if (access(path.c_str(), X_OK) == 0 && !fs::is_directory(path)) return path;
  }
  const bool is_here = !name.empty() && access(name.c_str(), F_OK) == 0;
  cannot_run(name, is_here ? formatted("not on PATH; did you mean ./{}?", name) : "not found", Verdict::not_found);
}

void check_program(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || access(path.c_str(), X_OK) != 0) {
    cannot_run(path, std::strerror(errno), errno == ENOENT ? Verdict::not_found : Verdict::cannot_run);
  }
  if (!S_ISREG(status.st_mode)) cannot_run(path, "it is not a file");
  if ((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid()) {
    cannot_run(path, "it is set-user-ID, so the loader would ignore hiptape");
  }
  if (access(path.c_str(), R_OK) != 0) return;
  const File file(path, O_RDONLY);
  const auto read = [&](std::uint64_t offset, auto& value) {
    return file.read_at(offset, std::as_writable_bytes(std::span(&value, 1)));
  };
  Elf64_Ehdr header{};
  if (!read(0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return;  // Perhaps a script.
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_X86_64) cannot_run(path, "it is not for x86-64");
  Elf64_Phdr segment{};
  for (std::size_t i = 0; i < header.e_phnum && read(header.e_phoff + i * sizeof segment, segment); ++i) {
    if (segment.p_type == PT_INTERP) return;
  }
  cannot_run(path, "it is statically linked, so hiptape cannot stand in for its HIP");
}

std::string audit_module() {
  const fs::path path =
      fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/hiptape" / loader::kAuditModule;
  if (!fs::exists(path)) throw Failure("hiptape's installation lacks {}", path.string());
  if (path.string().find(':') != std::string::npos) {
    throw Failure("the loader cannot use {}: move hiptape to a path with no colon", path.string());
  }
  return path;
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Program::Program(std::vector<std::string> command) : command_(std::move(command)) {
  if (command_.empty()) throw Failure("no program given; name it after --, as in: -- ./app");
  path_ = find_program(command_.front());
  check_program(path_);

  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      variables_.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  for (const char* stale : {loader::kFindRealVariable, loader::kLoadEarlyVariable}) variables_.erase(stale);
  extend_variable("LD_AUDIT", audit_module());
  extend_variable("LD_PRELOAD", loader::kHostLibrary);
  // With an audit module glibc sizes static thread-local storage before it has seen the program's libraries.
  extend_variable("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=8192");
  // AddressSanitizer refuses to start unless it is the first library, but works behind this one.
  extend_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
  // With an audit module, the clean-up that glibc does for valgrind frees memory that never came from malloc.
  extend_variable("VALGRIND_OPTS", "--run-libc-freeres=no", ' ');

  sigemptyset(&handled_);
  for (const int signal : kForwardedSignals) sigaddset(&handled_, signal);
  sigaddset(&handled_, SIGCHLD);
  // With these two blocked, a write that would raise them fails instead.
  sigset_t blocked = handled_;
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &blocked, &original_mask_);
  std::signal(SIGCHLD, SIG_DFL);
}

std::string Program::name() const { return fs::path(path_).filename(); }

void Program::extend_variable(const char* name, const std::string& first, char separator) {
  std::string& value = variables_[name];
  if (value.find(first) == std::string::npos) value = value.empty() ? first : first + separator + value;
}

pid_t Program::spawn() const {
  std::vector<std::string> environment;
  environment.reserve(variables_.size());
  for (const auto& [name, value] : variables_) environment.push_back(formatted("{}={}", name, value));
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original_mask_);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawn(&child, path_.c_str(), nullptr, &attributes, pointers_to(command_).data(),
                                pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) cannot_run(path_, error == ENOENT ? "its interpreter is missing" : std::strerror(error));
  return child;
}

int Program::await(pid_t child) const {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    // What the terminal sends has reached the program too.
    if (sigwaitinfo(&handled_, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL &&
        signal.si_pid != child) {
      kill(child, signal.si_signo);
    }
  }
  return status;
}

// A signal ends the wait.
void Program::await_stragglers(const OwnedArena& arena) const {
  const timespec pause{0, 5 * kMillisecond};
  while (arena.is_shared()) {
    if (const int signal = sigtimedwait(&handled_, nullptr, &pause); signal > 0 && signal != SIGCHLD) return;
  }
}

Ending Program::run(Settings settings, const OwnedArena& arena) {
  settings.arena = arena.id();
  std::optional<CheckReport> check;
  if (settings.check) {
    settings.check_arena = check.emplace().arena_id();
    extend_variable("LD_PRELOAD", loader::kHeapLibrary);
  }
  set_variable(Settings::kVariable, settings.encoded());
  if (settings.backend == Backend::hip) set_variable(loader::kFindRealVariable, "1");
  if (settings.mode != Mode::run) variables_.try_emplace(loader::kOwnStackVariable, "1");
  const int status = await(spawn());
  await_stragglers(arena);
  conclude_injection(settings, *arena);
  if (check) check->finish(*arena);
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return {signal != 0 ? kSignalStatus + signal : WEXITSTATUS(status), signal, arena->simulated};
}

int exit_status(const Arena& arena, const Ending& ending) {
  if (arena.verdict != Verdict::none) return static_cast<int>(arena.verdict.load());
  return arena.misuse_found ? static_cast<int>(Verdict::finding) : ending.status;
}

void say_summary(const Arena& arena) {
  const std::string skipped = counted(arena.skipped_kernels, "kernel");
  if (arena.simulated) return say("{} skipped on the mock GPU; results and times are simulated", skipped);
  if (arena.skipped_kernels > 0) say("{} skipped; results and times lack their work", skipped);
}

}  // namespace hiptape::cli
