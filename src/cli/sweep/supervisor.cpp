#include "src/cli/sweep/supervisor.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "device/support/format.hpp"
#include "replay/link/arena.hpp"

namespace hiptape::cli {
namespace {

constexpr int kSignalStatus = 128;

// Each run reads a file from its start. A terminal or a pipe cannot be read twice.
void prepare_input() {
  struct stat status {};
  const bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
  dup2(open(is_file ? "/proc/self/fd/0" : "/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

[[noreturn]] void become_hiptape(const std::vector<std::string>& arguments, const sigset_t& mask) {
  setpgid(0, 0);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  prepare_input();
  std::vector<char*> words{const_cast<char*>("hiptape")};
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execv("/proc/self/exe", words.data());
  say("cannot start a run: {}", std::strerror(errno));
  exit_at_once(Verdict::failure);
}

void kill_children() {
  std::error_code ignored;
  for (const auto& process : std::filesystem::directory_iterator("/proc", ignored)) {
    std::string status;  // PID (NAME) STATE PARENT ...
    std::getline(std::ifstream(process.path() / "stat"), status, '\0');
    const std::size_t name_end = status.rfind(')');
    if (name_end != std::string::npos && std::stoi(status.substr(name_end + 3)) == getpid()) {
      kill(std::stoi(status), SIGKILL);
    }
  }
}

// Orphans become this process's children, so each round reaches a generation more.
void kill_descendants() {
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped > 0) continue;
    kill_children();
    wait(nullptr);
  }
}

}  // namespace

void supervise(const std::vector<std::string>& arguments, int sweep, Nanoseconds limit, std::atomic<bool>& timed_out) {
  using Clock = std::chrono::steady_clock;
  sigset_t awaited;
  sigset_t original;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  sigprocmask(SIG_BLOCK, &awaited, &original);
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const pid_t child = getppid() == sweep ? fork() : -1;
  if (child < 0) exit_at_once(Verdict::failure);
  if (child == 0) become_hiptape(arguments, original);

  const Clock::time_point deadline = Clock::now() + std::chrono::nanoseconds(limit);
  siginfo_t ending{};
  while (waitid(P_PID, static_cast<id_t>(child), &ending, WEXITED | WNOHANG) == 0 && ending.si_pid == 0) {
    const Nanoseconds left = std::chrono::nanoseconds(deadline - Clock::now()).count();
    const timespec pause{left / kSecond, left % kSecond};
    timed_out = left <= 0;
    if (timed_out || sigtimedwait(&awaited, nullptr, &pause) == SIGTERM) break;
  }
  kill_descendants();
  _exit(ending.si_code == CLD_EXITED ? ending.si_status : kSignalStatus + ending.si_status);
}

}  // namespace hiptape::cli
