#include "src/cli/sweep/runner.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>

#include "src/cli/sweep/supervisor.hpp"

namespace hiptape::cli {
namespace {

using Clock = std::chrono::steady_clock;

int checked(int result) {
  if (result < 0) throw Failure("cannot start a run: {}; try a smaller -j", std::strerror(errno));
  return result;
}

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return number_; }
  void reset(int number = -1) {
    if (number_ >= 0) close(number_);
    number_ = number;
  }

 private:
  int number_;
};

// Brings one of a run's streams to its printout.
struct Pipe {
  explicit Pipe(Printout& target) : printout(target) {
    int ends[2];
    checked(pipe2(ends, O_CLOEXEC));
    reader.reset(ends[0]);
    writer.reset(ends[1]);
  }

  void read_some() {
    char block[64 * kKiB];
    const ssize_t count = TEMP_FAILURE_RETRY(::read(reader.get(), block, sizeof block));
    if (count > 0) return printout.add({block, static_cast<std::size_t>(count)});
    printout.finish();
    reader.reset();
  }

  Printout& printout;
  Descriptor reader, writer;
};

}  // namespace

class Runner::Run {
 public:
  explicit Run(Request request) : done_(std::move(request.done)) {
    checked(ftruncate(table_file_.get(), sizeof(SiteTable)));
    const pid_t sweep = getpid();
    const std::string path = formatted("/proc/{}/fd/{}", sweep, table_file_.get());
    table_ = SiteTable::map(path);
    request.arguments.insert(request.arguments.begin() + 1, "--site-table=" + path);
    supervisor_ = checked(fork());
    if (supervisor_ == 0) {
      dup2(pipes_[0].writer.get(), STDOUT_FILENO);
      dup2(pipes_[1].writer.get(), STDERR_FILENO);
      supervise(request.arguments, sweep, request.limit, table_->timed_out);
    }
    for (Pipe& pipe : pipes_) pipe.writer.reset();
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    if (supervisor_ > 0 && kill(supervisor_, SIGTERM) == 0) waitpid(supervisor_, nullptr, 0);
  }

  std::span<Pipe> pipes() { return pipes_; }
  // The supervisor holds the pipes to its end.
  bool has_ended() const { return pipes_[0].reader.get() < 0 && pipes_[1].reader.get() < 0; }

  void conclude() {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(std::exchange(supervisor_, 0), &status, 0));
    if (!WIFEXITED(status)) throw Failure("a run's supervisor was killed by signal {}", WTERMSIG(status));
    conduct_.status = WEXITSTATUS(status);
    conduct_.duration = std::chrono::nanoseconds(Clock::now() - start_).count();
    conduct_.timed_out = table_->timed_out;
    conduct_.fired = table_->fired;
    conduct_.called_again = table_->called_again;
    for (const SiteTable::Site* site : table_->sites()) {
      conduct_.sites.emplace(site->id, Visits{find_api(site->api), site->successes, site->errors, site->injected});
    }
    done_(std::move(conduct_), *table_);
  }

 private:
  Conduct conduct_;
  Pipe pipes_[2]{Pipe(conduct_.out), Pipe(conduct_.err)};
  Done done_;
  Clock::time_point start_ = Clock::now();
  Descriptor table_file_{checked(memfd_create("hiptape-sites", MFD_CLOEXEC))};
  SiteTable::Mapping table_;
  pid_t supervisor_ = 0;
};

Runner::Runner(std::size_t jobs) : jobs_(jobs) { std::signal(SIGCHLD, SIG_DFL); }
Runner::~Runner() = default;

void Runner::add(std::vector<std::string> arguments, Nanoseconds limit, Done done) {
  waiting_.push_back({std::move(arguments), limit, std::move(done)});
}

void Runner::run_all() {
  while (!waiting_.empty() || !running_.empty()) {
    for (; !waiting_.empty() && running_.size() < jobs_; waiting_.pop_front()) {
      running_.emplace_back(std::move(waiting_.front()));
      ++started_;
    }
    std::vector<Pipe*> pipes;
    std::vector<pollfd> watched;
    for (Run& run : running_) {
      for (Pipe& pipe : run.pipes()) {
        pipes.push_back(&pipe);
        watched.push_back({pipe.reader.get(), POLLIN, 0});
      }
    }
    checked(static_cast<int>(TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1))));
    for (std::size_t i = 0; i < pipes.size(); ++i) {
      if (watched[i].revents != 0) pipes[i]->read_some();
    }
    for (auto run = running_.begin(); run != running_.end();) {
      const auto current = run++;
      if (!current->has_ended()) continue;
      current->conclude();
      running_.erase(current);
    }
  }
}

}  // namespace hiptape::cli
