#include "device/runtime/thread_state.hpp"

#include <pthread.h>

#include <climits>

#include "device/host.hpp"

namespace hiptape::detail {
namespace {

pthread_key_t thread_key();

void end_thread(void* state) {
  // Putting it back for all rounds but the last lets the destructors of the program's own keys go first.
  constinit static thread_local int round = 0;
  if (++round < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
    pthread_setspecific(thread_key(), state);
    return;
  }
  const RuntimeScope inside;
  delete std::exchange(thread_state, nullptr);
}

pthread_key_t thread_key() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, end_thread);
    return created;
  }();
  return key;
}

}  // namespace

constinit thread_local ThreadState* thread_state = nullptr;

ThreadState& make_thread_state() {
  thread_state = new ThreadState;
  pthread_setspecific(thread_key(), thread_state);
  return *thread_state;
}

}  // namespace hiptape::detail
