// Times messages between two MPI ranks for pm-machine, which fits LogGP to the lines it prints.
// For another MPI library: mpicc -O2 probe.c -o pm-machine-probe
// Usage: pm-machine-probe SECONDS

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { largest = 8 << 20, most_sizes = 64, most_rounds = 64, burst = 16 };
enum { one_way, overhead, gap, exposed, overlapped, kinds };

typedef struct Link {
  int rank;
  int peer;
  char* out;
  char* in;
} Link;

static void send_to(const Link* link, int bytes) {
  MPI_Send(link->out, bytes, MPI_BYTE, link->peer, 0, MPI_COMM_WORLD);
}

static void receive_from(const Link* link, int bytes) {
  MPI_Recv(link->out, bytes, MPI_BYTE, link->peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// Rank 0 sends `count` messages and gets one back. A rank sends the data that it received, so a
// cache cannot hold it from the time before.
static double round_trip(const Link* link, int bytes, int count, int repeats) {
  double start = 0;
  for (int repeat = -1; repeat < repeats; ++repeat) {
    if (repeat == 0)
      start = MPI_Wtime();
    for (int i = 0; i < count; ++i)
      (link->rank == 0 ? send_to : receive_from)(link, bytes);
    (link->rank == 0 ? receive_from : send_to)(link, bytes);
  }
  return (MPI_Wtime() - start) / repeats;
}

// Both ranks post a receive and a send, compute for `pause` seconds, and wait. Returns the time
// in the wait, and gives that of one post.
static double exchange(const Link* link, int bytes, double pause, int repeats, double* post) {
  double posting = 0;
  double waiting = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    memset(link->out, repeat, (size_t)bytes);
    MPI_Barrier(MPI_COMM_WORLD);
    const double before = MPI_Wtime();
    const double start = MPI_Wtime();
    const double reading = start - before;
    MPI_Irecv(link->in, bytes, MPI_BYTE, link->peer, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(link->out, bytes, MPI_BYTE, link->peer, 1, MPI_COMM_WORLD, &requests[1]);
    const double posted = MPI_Wtime();
    double computed = posted;
    while (computed - posted < pause)
      computed = MPI_Wtime();
    MPI_Waitall(2, requests, statuses);
    waiting += MPI_Wtime() - computed - reading;
    posting += posted - start - reading;
  }
  *post = posting / repeats / 2;
  return waiting / repeats;
}

static void measure(const Link* link, int bytes, double times[kinds]) {
  const int repeats = 1 + 400000 / (bytes + 2000);
  const int few = 1 + repeats / 8;
  const int count = bytes < largest / 32 ? burst : 2;
  const double single = round_trip(link, bytes, 1, repeats);
  times[one_way] = single / 2;
  times[gap] = (round_trip(link, bytes, count, few) - single) / (count - 1);
  double pause = single;
  MPI_Bcast(&pause, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  times[exposed] = exchange(link, bytes, 0, few, &times[overhead]);
  times[overlapped] = exchange(link, bytes, pause, few, &times[overhead]);
}

// Protocols change at powers of two, less a header, so there is a size just below each.
static int list_sizes(int sizes[most_sizes]) {
  int count = 0;
  for (int power = 1; power <= largest; power *= 2) {
    if (power >= 1024)
      sizes[count++] = power - 128;
    sizes[count++] = power;
    if (power >= 16 && power < largest)
      sizes[count++] = power + power / 2;
  }
  return count;
}

static int by_value(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

// Sizes take turns, so that a slow spell of the machine does not look like a protocol.
// A line has a size, the median of each kind, and the factor between slow and fast round trips.
static void sweep(const Link* link, double seconds) {
  static double times[most_sizes][kinds][most_rounds];
  int sizes[most_sizes];
  const int size_count = list_sizes(sizes);
  const double end = MPI_Wtime() + seconds;
  int rounds = 0;
  for (int goes_on = 1; goes_on; MPI_Bcast(&goes_on, 1, MPI_INT, 0, MPI_COMM_WORLD)) {
    for (int i = 0; i < size_count; ++i) {
      double sample[kinds];
      measure(link, sizes[i], sample);
      for (int kind = 0; kind < kinds; ++kind)
        times[i][kind][rounds] = sample[kind];
    }
    goes_on = ++rounds < most_rounds && MPI_Wtime() < end;
  }
  for (int i = 0; i < size_count && link->rank == 0; ++i) {
    printf("pm-probe %d", sizes[i]);
    for (int kind = 0; kind < kinds; ++kind) {
      qsort(times[i][kind], (size_t)rounds, sizeof(double), by_value);
      printf(" %.5e", times[i][kind][(rounds - 1) / 2]);
    }
    printf(" %.3f\n",
           times[i][one_way][(rounds - 1) * 4 / 5] / times[i][one_way][(rounds - 1) / 5]);
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  char* memory = aligned_alloc(4096, 2 * (size_t)largest);
  const int can_run = ranks == 2 && argc == 2 && memory != NULL;
  if (can_run) {
    memset(memory, 1, 2 * (size_t)largest);
    sweep(&(Link){rank, 1 - rank, memory, memory + largest}, strtod(argv[1], NULL));
  } else if (rank == 0) {
    fprintf(stderr, "pm-machine-probe needs SECONDS and exactly 2 ranks, and has %d\n", ranks);
  }
  free(memory);
  MPI_Finalize();
  return can_run ? 0 : 2;
}
