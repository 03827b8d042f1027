// A loop over a small std::array is straight code, as one over a plain array is.
// RUN: %fresh
// RUN: for level in 0 2; do %cxx -O$level %s -o app && ./app && %dump > out && FileCheck %s < out || exit 1; done

// CHECK: main visits=1
// CHECK-NEXT: main->large visits=1
// CHECK-NEXT: main->ragged visits=1
// CHECK-NEXT: main->two_arrays visits=1
// CHECK-NOT: main

#include <array>
#include <vector>

volatile int sink;

struct Triple {
  int* begin() { return items; }
  int* end() { return items + 3; }
  int items[3];
};

// NOLINTBEGIN(modernize-loop-convert)
extern "C" {

void small(const std::array<int, 8>& corners, Triple& triple) {
  for (const int corner : corners)
    sink = corner;
  for (std::size_t i = 0; i < corners.size(); ++i)
    sink = corners[i];
  for (const int item : triple)
    sink = item;
}

void large(const std::array<int, 100>& values) {
  for (const int value : values)
    sink = value;
}

void ragged(const std::vector<int>& values) {
  for (std::size_t i = 0; i < values.size(); ++i)
    sink = values[i];
}

void two_arrays(Triple& first, Triple& last) {
  for (const int* item = first.begin(); item != last.end(); ++item)
    sink = *item;
}
}
// NOLINTEND(modernize-loop-convert)

int main() {
  Triple triple{};
  small({}, triple);
  large({});
  ragged({1, 2});
  two_arrays(triple, triple);
}
