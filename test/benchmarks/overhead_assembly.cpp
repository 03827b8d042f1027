// For overhead.py: assembles the stiffness matrix of trilinear elements on a cube into compressed
// rows. Each element makes 8 calls of `add_row`, which searches a row 8 times: 3.2 million calls.
//
//     overhead_assembly [ELEMENTS_PER_EDGE [ASSEMBLIES]]

#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

constexpr int corners = 8;
using Element = std::array<int, corners>;
using LocalMatrix = std::array<std::array<double, corners>, corners>;

struct SparseMatrix {
  std::vector<int> starts;
  std::vector<int> columns;
  std::vector<double> values;

  void add_row(int row, int count, const int* indices, const double* terms);
};

// As if it were in a file of its own.
__attribute__((noinline)) void SparseMatrix::add_row(int row, int count, const int* indices,
                                                     const double* terms) {
  const auto first = columns.begin() + starts[row];
  const auto last = columns.begin() + starts[row + 1];
  for (int i = 0; i < count; ++i)
    values[std::lower_bound(first, last, indices[i]) - columns.begin()] += terms[i];
}

std::vector<Element> make_mesh(int n) {
  std::vector<Element> mesh;
  for (int cell = 0; cell < n * n * n; ++cell) {
    Element& element = mesh.emplace_back();
    for (int k = 0; k < corners; ++k)
      element[k] = ((cell / n / n + k / 4) * (n + 1) + cell / n % n + k / 2 % 2) * (n + 1) +
                   cell % n + k % 2;
  }
  return mesh;
}

SparseMatrix make_pattern(const std::vector<Element>& mesh, int nodes) {
  std::vector<std::vector<int>> rows(nodes);
  for (const Element& element : mesh)
    for (const int node : element)
      rows[node].insert(rows[node].end(), element.begin(), element.end());
  SparseMatrix matrix{{0}, {}, {}};
  for (std::vector<int>& row : rows) {
    std::sort(row.begin(), row.end());
    matrix.columns.insert(matrix.columns.end(), row.begin(), std::unique(row.begin(), row.end()));
    matrix.starts.push_back(static_cast<int>(matrix.columns.size()));
  }
  matrix.values.resize(matrix.columns.size());
  return matrix;
}

// The Laplacian on a cube, whose entries depend on how many coordinates two corners differ in.
LocalMatrix stiffness(double conductivity) {
  constexpr std::array<double, 4> by_distance = {4, 0, -1, -1};
  LocalMatrix local;
  for (unsigned i = 0; i < corners; ++i)
    for (unsigned j = 0; j < corners; ++j)
      local[i][j] = conductivity / 12 * by_distance[__builtin_popcount(i ^ j)];
  return local;
}

void assemble(SparseMatrix& matrix, const std::vector<Element>& mesh) {
  for (const Element& element : mesh) {
    const LocalMatrix local = stiffness(1 + element[0] % 7);
    for (int i = 0; i < corners; ++i)
      matrix.add_row(element[i], corners, element.data(), local[i].data());
  }
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::stoi(argv[1]) : 20;
  const int assemblies = argc > 2 ? std::stoi(argv[2]) : 50;
  const std::vector<Element> mesh = make_mesh(n);
  SparseMatrix matrix = make_pattern(mesh, (n + 1) * (n + 1) * (n + 1));
  for (int i = 0; i < assemblies; ++i)
    assemble(matrix, mesh);
  const std::vector<double>& values = matrix.values;
  std::printf("%g\n", std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  return 0;
}
