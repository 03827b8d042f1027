// Accessors and iterators, which are still calls when the plugin runs.
// RUN: %fresh
// RUN: for level in 0 2; do %cxx -O$level %s -o app && ./app 1000 && %loops > out && FileCheck %s < out || exit 1; done
// RUN: FileCheck %s --check-prefix=BOUND < out

// CHECK: accessors.L1 loop fixed function=accessors ;
// CHECK: accessors.L2 loop fixed function=accessors ;
// CHECK: accessors.L3 loop fixed
// CHECK: accessors.L4 loop data function=accessors ;
// CHECK: accessors.L5 loop data function=accessors ;
// CHECK-COUNT-5: {{^}}iterators.L{{[1-5]}} loop unknown function=iterators ;
// CHECK: passed.L1 loop unknown

// The exception leaves the eighth trip unfinished, and the last loop unstarted.
// CHECK: main->throwing throwing.L1 entries=1/1 trips=7 ;
// CHECK-NEXT: main->throwing throwing.L2 entries=8/8 trips=8000 ;
// CHECK-NOT: throwing.L3

// BOUND: main->accessors accessors.L3 entries=1/1 trips=400 bound=400 ;

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <vector>

volatile double sink;

struct Domain {
  int& cells() { return cell_count; }
  double& time() { return now; }
  int cell_count;
  double now;
};

// NOLINTBEGIN(modernize-loop-convert)
extern "C" {

void advance(Domain& domain) {
  domain.time() += 1;
}

void accessors(std::vector<double>& values, Domain& domain, int n) {
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = 1;
  for (int i = 0; i < domain.cells(); ++i)
    advance(domain);
  for (int i = 0; i < std::min(n, 400); ++i)
    sink = 1;
  while (domain.time() < 2000)
    advance(domain);
  while (!values.empty())
    values.pop_back();
}

void iterators(std::vector<double>& values, std::map<int, int>& map, std::deque<int>& queue) {
  for (double value : values)
    sink = value;
  for (auto at = values.begin(); at != values.end(); ++at)
    sink = *at;
  for (auto at = map.begin(); at != map.end(); at++)
    sink = at->second;
  for (auto at = queue.begin(); at != queue.end(); ++at)
    sink = *at;
  for (auto at = values.rbegin(); at < values.rend(); at += 1)
    sink = *at;
}

void passed(std::deque<int>::iterator at, const std::deque<int>::iterator& end) {
  for (; at != end; ++at)
    sink = *at;
}

void check(int i) {
  if (i == 7)
    throw i;
}

void throwing(int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j)
      sink = 1;
    check(i);
  }
  for (int i = 0; i < n; ++i)
    sink = 1;
}
}
// NOLINTEND(modernize-loop-convert)

int main(int, char** argv) {
  const int n = std::atoi(argv[1]);
  std::vector<double> values(n);
  std::map<int, int> map{{1, 2}};
  std::deque<int> queue(3);
  Domain domain{n, 0};
  iterators(values, map, queue);
  passed(queue.begin(), queue.end());
  accessors(values, domain, n);
  try {
    throwing(n);
  } catch (int) {
  }
}
