void kernel(long n);

// Names that the runtime uses for itself.
static volatile long lock = 10;
int parameters;

void merge(void) {
  for (long i = 0; i < lock; ++i)
    kernel(100);
}

int main(void) {
  merge();
  return parameters;
}
