// Counts the pairs of close particles in a periodic box, as molecular dynamics does. The box holds
// N^3 particles on a shaken lattice and as many link cells as fit, so their number grows in steps.
// Usage: link_cells N

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// In lattice spacings. A cell is at least this wide, so all partners are in the 27 cells around.
static const double cutoff = 1.6;

typedef struct {
  double x[3];
  long next; // The next particle of the same cell, or -1.
} Particle;

typedef struct {
  double width;
  long cells_per_edge;
  long* first; // The first particle of each cell, or -1.
  Particle* particles;
} Box;

static double uniform(uint64_t* state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (double)(*state >> 11) * 0x1p-53;
}

static long cell_at(const Box* box, long x, long y, long z) {
  const long m = box->cells_per_edge;
  return ((x + m) % m * m + (y + m) % m) * m + (z + m) % m;
}

static double squared_distance(const Particle* a, const Particle* b, double width) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double direct = fabs(a->x[axis] - b->x[axis]);
    const double shortest = fmin(direct, width - direct);
    sum += shortest * shortest;
  }
  return sum;
}

void place_particles(Box* box, long n) {
  uint64_t state = 1;
  for (long i = 0; i < n * n * n; ++i) {
    const long site[3] = {i / (n * n), i / n % n, i % n};
    for (int axis = 0; axis < 3; ++axis)
      box->particles[i].x[axis] = (double)site[axis] + 0.9 * uniform(&state);
  }
}

void fill_cells(Box* box, long count) {
  const long m = box->cells_per_edge;
  const double scale = (double)m / box->width;
  for (long cell = 0; cell < m * m * m; ++cell)
    box->first[cell] = -1;
  for (long i = 0; i < count; ++i) {
    const double* x = box->particles[i].x;
    const long cell =
        cell_at(box, (long)(x[0] * scale), (long)(x[1] * scale), (long)(x[2] * scale));
    box->particles[i].next = box->first[cell];
    box->first[cell] = i;
  }
}

long pairs_between(const Box* box, long cell, long other) {
  const Particle* particles = box->particles;
  long pairs = 0;
  for (long i = box->first[cell]; i >= 0; i = particles[i].next)
    for (long j = box->first[other]; j >= 0; j = particles[j].next)
      if (i < j && squared_distance(&particles[i], &particles[j], box->width) < cutoff * cutoff)
        ++pairs;
  return pairs;
}

long count_pairs(const Box* box) {
  const long m = box->cells_per_edge;
  long pairs = 0;
  for (long cell = 0; cell < m * m * m; ++cell) {
    const long x = cell / (m * m), y = cell / m % m, z = cell % m;
    for (int k = 0; k < 27; ++k)
      pairs +=
          pairs_between(box, cell, cell_at(box, x + k / 9 - 1, y + k / 3 % 3 - 1, z + k % 3 - 1));
  }
  return pairs;
}

int main(int argc, char** argv) {
  const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  const long m = (long)((double)n / cutoff);
  if (m < 3) {
    fputs("usage: link_cells N, with N at least 5\n", stderr);
    return 2;
  }
  Box box = {(double)n, m, calloc(m * m * m, sizeof(long)), calloc(n * n * n, sizeof(Particle))};
  if (!box.first || !box.particles)
    abort();
  place_particles(&box, n);
  fill_cells(&box, n * n * n);
  printf("%ld pairs in %ld cells\n", count_pairs(&box), m * m * m);
  free(box.first);
  free(box.particles);
  return 0;
}
