// Memory that outlives the process, in which a probed program tallies its trips for check_probe.py.

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static long* tally(long length) {
  char name[32];
  snprintf(name, sizeof name, "done.%d", getpid());
  const int file = open(name, O_RDWR | O_CREAT, 0666);
  if (ftruncate(file, length * (long)sizeof(long)) != 0)
    abort();
  return mmap(NULL, length * sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}
