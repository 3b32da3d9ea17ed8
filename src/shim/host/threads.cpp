// Gives each of the program's threads a key that is the same in every run.
#include <link.h>
#include <pthread.h>

#include <cerrno>
#include <cstdlib>

#include "src/shim/host/interposing.hpp"
#include "src/shim/host/sanitizer.hpp"

using namespace hiptape;

namespace {

struct Start {
  void* (*routine)(void*);
  void* argument;
  HostThread thread;
};

pthread_key_t ending_key;

constexpr Word mix(Word seed, Word value) { return (seed ^ value) * 0x9e37'79b9'7f4a'7c15 + (seed >> 32) + 1; }

// A library may start a thread for each processor. Counting each library's threads apart keeps that from renumbering
// the program's own.
Word next_child_key(void* code) {
  [[gnu::tls_model("initial-exec")]] static constinit thread_local std::uint32_t children[32] = {};
  Word library = 0;
  if (dl_find_object found{}; _dl_find_object(code, &found) == 0) {
    const char* path = found.dlfo_link_map->l_name;
    const char* slash = std::strrchr(path, '/');
    for (const char* c = slash != nullptr ? slash + 1 : path; *c != '\0' && *c != '.'; ++c) {
      library = mix(library, static_cast<Word>(*c));
    }
  }
  return mix(mix(hiptape_thread.key, library), ++children[(library >> 32) % std::size(children)]) | 1;
}

void* begin_thread(void* pointer) {
  const Start start = *static_cast<Start*>(pointer);
  std::free(pointer);
  hiptape_thread = start.thread;
  if (!start.thread.in_runtime) pthread_setspecific(ending_key, &ending_key);
  return start.routine(start.argument);
}

void prepare() {
  pthread_key_create(&ending_key, [](void*) { --hiptape_process.program_threads; });
  pthread_atfork(nullptr, nullptr, [] {
    hiptape_process.program_threads = 1;
    hiptape_thread.key = 0;
  });
}

}  // namespace

HIPTAPE_INTERPOSED int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                                      void* argument) noexcept {
  if (host::is_sanitizers_thread(attributes)) return HIPTAPE_NEXT(pthread_create)(thread, nullptr, routine, argument);
  static constinit pthread_once_t prepared = PTHREAD_ONCE_INIT;
  pthread_once(&prepared, prepare);
  auto* start = static_cast<Start*>(std::malloc(sizeof(Start)));
  if (start == nullptr) return EAGAIN;
  const HostThread& parent = hiptape_thread;
  const int added = parent.in_runtime ? 0 : 1;
  const Word key = parent.in_runtime ? 1 : next_child_key(host::code_of_starter(routine, __builtin_return_address(0)));
  *start = {routine, argument, {key, parent.in_runtime, 0, parent.mock_time}};
  hiptape_process.program_threads += added;
  const int error = HIPTAPE_NEXT(pthread_create)(thread, attributes, begin_thread, start);
  if (error != 0) {
    hiptape_process.program_threads -= added;
    std::free(start);
  }
  return error;
}
