static volatile long sink;

void kernel(long n) {
  for (long i = 0; i < n; ++i)
    sink = i;
}
