#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

// Opens the library twice, in a thread that outlives it.
static void* load(void* path) {
  for (int i = 0; i < 2; ++i) {
    void* library = dlopen(path, RTLD_NOW);
    ((void (*)(long))dlsym(library, "kernel"))(500);
    dlclose(library);
  }
  return NULL;
}

int main(int argc, char** argv) {
  pthread_t thread;
  pthread_create(&thread, NULL, load, argv[1]);
  pthread_join(thread, NULL);
  return argc > 2 ? raise(SIGTERM) : 0;
}
