// Prints HIP's version. The loader tests build it in several ways: as a program that links HIP (LINKED), as one that
// opens the library named by its argument, and as the real library itself (REAL), whose version is 1.
#include <dlfcn.h>
#include <stdio.h>

int hipRuntimeGetVersion(int* version);

#ifdef REAL
int hipRuntimeGetVersion(int* version) {
  *version = 1;
  return 0;
}
#else
int main(int count, char** words) {
#ifdef LINKED
  int (*ask)(int*) = hipRuntimeGetVersion;
#else
  void* library = count == 2 ? dlopen(words[1], RTLD_NOW) : NULL;
  int (*ask)(int*) = library != NULL ? dlsym(library, "hipRuntimeGetVersion") : NULL;
#endif
  int version = 0;
  return ask == NULL || ask(&version) != 0 || printf("%d", version) < 0;
}
#endif
