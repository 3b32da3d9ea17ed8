#pragma once

#include <list>
#include <thread>

#include "replay/link/connection.hpp"

namespace hiptape {

// Gives each channel that the program opens a thread of its own, so that lanes are encoded and decoded side by side.
class Server {
 public:
  // `serve` may throw Failure, which becomes the session's verdict.
  Server(Arena& arena, std::function<void(Connection&)> serve);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // For when the program has ended: lets every thread read what is left, and waits for it.
  ~Server();

 private:
  struct Worker {
    std::size_t channel;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  void accept();
  void start_worker(std::size_t channel);

  Arena& arena_;
  std::function<void(Connection&)> serve_;
  std::atomic<bool> ending_ = false;
  std::list<Worker> workers_;  // The acceptor's own.
  std::jthread acceptor_;
};

}  // namespace hiptape
