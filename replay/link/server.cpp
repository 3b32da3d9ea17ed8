#include "replay/link/server.hpp"

#include <algorithm>
#include <csignal>

#include "device/support/cause.hpp"

namespace hiptape {

Server::Server(Arena& arena, std::function<void(Connection&)> serve)
    : arena_(arena), serve_(std::move(serve)), acceptor_([this] { accept(); }) {}

Server::~Server() {
  ending_ = true;
  arena_.channel_opened.ring();
}

void Server::accept() {
  const auto is_open = [](const auto& state) { return state.load() == Arena::ChannelState::open; };
  const auto next_open = [&] {
    return static_cast<std::size_t>(std::ranges::find_if(arena_.channel_states, is_open) -
                                    std::begin(arena_.channel_states));
  };
  for (bool last_round = false; !last_round;) {
    arena_.channel_opened.wait(kSecond, [&] { return ending_ || next_open() < Arena::kChannels; });
    last_round = ending_;
    std::erase_if(workers_, [](const Worker& worker) { return worker.done.load(); });
    for (std::size_t channel = next_open(); channel < Arena::kChannels; channel = next_open()) start_worker(channel);
  }
  for (const Worker& worker : workers_) {
    arena_.channels[worker.channel].up.reader.ring();
    arena_.channels[worker.channel].down.writer.ring();
  }
  workers_.clear();
}

void Server::start_worker(std::size_t channel) {
  arena_.channel_states[channel] = Arena::ChannelState::served;
  Worker& worker = workers_.emplace_back();
  worker.channel = channel;
  worker.thread = std::jthread([this, &worker, owner = arena_.channel_owners[channel]] {
    {
      Connection connection(arena_, worker.channel,
                            [&] { return !ending_ && (kill(owner, 0) == 0 || errno != ESRCH); });
      try {
        serve_(connection);
      } catch (const std::exception& failure) {
        if (arena_.conclude(Verdict::failure)) say("{}", cause_of(failure));
      }
    }
    worker.done = true;
  });
}

}  // namespace hiptape
