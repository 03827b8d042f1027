// Runs V-cycles on Poisson's equation in a square of N by N intervals, with a zero boundary. Each
// level has half the intervals of the one above, down to two; N is a power of two.
// Usage: multigrid N

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { cycles = 3, sweeps = 2, max_levels = 32 };

// Each array has n + 1 rows of n + 1 points. The right-hand side includes the squared spacing.
typedef struct {
  long n;
  double* solution;
  double* rhs;
  double* residual;
} Level;

static double neighbours(const double* values, long at, long row) {
  return values[at - 1] + values[at + 1] + values[at - row] + values[at + row];
}

int create_levels(Level* levels, long n) {
  int count = 0;
  for (; n >= 2; n /= 2) {
    const long points = (n + 1) * (n + 1);
    double* memory = calloc(3 * points, sizeof(double));
    if (!memory)
      abort();
    levels[count++] = (Level){n, memory, memory + points, memory + 2 * points};
  }
  return count;
}

// Red-black Gauss-Seidel.
void smooth(Level* level) {
  const long n = level->n, row = n + 1;
  for (int pass = 0; pass < 2 * sweeps; ++pass)
    for (long i = 1; i < n; ++i)
      for (long j = 1 + (i + pass) % 2; j < n; j += 2) {
        const long at = i * row + j;
        level->solution[at] = 0.25 * (level->rhs[at] + neighbours(level->solution, at, row));
      }
}

// Returns the residual's norm.
double update_residual(Level* level) {
  const long n = level->n, row = n + 1;
  double sum = 0;
  for (long i = 1; i < n; ++i)
    for (long j = 1; j < n; ++j) {
      const long at = i * row + j;
      level->residual[at] =
          level->rhs[at] + neighbours(level->solution, at, row) - 4 * level->solution[at];
      sum += level->residual[at] * level->residual[at];
    }
  return sqrt(sum);
}

// Half weighting, times four for the doubled spacing.
void restrict_residual(const Level* fine, Level* coarse) {
  const long row = fine->n + 1;
  for (long i = 1; i < coarse->n; ++i)
    for (long j = 1; j < coarse->n; ++j) {
      const long from = 2 * (i * row + j), to = i * (coarse->n + 1) + j;
      coarse->rhs[to] = 2 * fine->residual[from] + 0.5 * neighbours(fine->residual, from, row);
      coarse->solution[to] = 0;
    }
}

// Bilinear interpolation.
void add_correction(const Level* coarse, Level* fine) {
  for (long i = 1; i < fine->n; ++i) {
    const double* above = coarse->solution + i / 2 * (coarse->n + 1);
    const double* below = coarse->solution + (i + 1) / 2 * (coarse->n + 1);
    for (long j = 1; j < fine->n; ++j)
      fine->solution[i * (fine->n + 1) + j] +=
          0.25 * (above[j / 2] + above[(j + 1) / 2] + below[j / 2] + below[(j + 1) / 2]);
  }
}

void v_cycle(Level* levels, int count) {
  for (int k = 0; k + 1 < count; ++k) {
    smooth(&levels[k]);
    update_residual(&levels[k]);
    restrict_residual(&levels[k], &levels[k + 1]);
  }
  smooth(&levels[count - 1]);
  for (int k = count - 2; k >= 0; --k) {
    add_correction(&levels[k + 1], &levels[k]);
    smooth(&levels[k]);
  }
}

int main(int argc, char** argv) {
  const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (n < 2 || n > 1L << 16 || (n & (n - 1)) != 0) {
    fputs("usage: multigrid N, with N a power of two from 2 to 65536\n", stderr);
    return 2;
  }
  Level levels[max_levels];
  const int count = create_levels(levels, n);
  for (long at = 0; at < (n + 1) * (n + 1); ++at)
    levels[0].rhs[at] = 1 / (double)(n * n);
  for (int cycle = 0; cycle < cycles; ++cycle) {
    v_cycle(levels, count);
    printf("residual %.3g\n", update_residual(&levels[0]));
  }
  for (int k = 0; k < count; ++k)
    free(levels[k].solution);
  return 0;
}
