// Times itself from before it loads HIP, as a program with plug-ins does.
#include <dlfcn.h>

#include <chrono>
#include <cstdio>

int main() {
  const auto began = std::chrono::steady_clock::now();
  void* hip = dlopen("libamdhip64.so.5", RTLD_NOW);
  const int status = reinterpret_cast<int (*)(unsigned)>(dlsym(hip, "hipInit"))(0);
  std::printf("%d after %ld ns\n", status, (std::chrono::steady_clock::now() - began).count());
}
