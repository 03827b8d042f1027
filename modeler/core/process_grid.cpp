// Balanced factorisation, as MPI_Dims_create is meant to give: the largest factor is as small as
// it can be, then the next, and so on. Found by backtracking over the divisors.

#include "core/process_grid.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace pm {
namespace {

std::vector<long> divisors_of(long number) {
  std::vector<long> divisors;
  for (long divisor = 1; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0)
      divisors.insert(divisors.end(), {divisor, number / divisor});
  std::sort(divisors.begin(), divisors.end());
  divisors.erase(std::unique(divisors.begin(), divisors.end()), divisors.end());
  return divisors;
}

std::vector<long> factorise(long number, int factors, long limit,
                            const std::vector<long>& divisors) {
  if (factors == 1)
    return number <= limit ? std::vector<long>{number} : std::vector<long>{};
  const auto root = static_cast<long>(std::pow(static_cast<double>(number), 1.0 / factors));
  for (const long first : divisors) {
    if (first < root || first > limit || number % first != 0)
      continue;
    if (auto rest = factorise(number / first, factors - 1, first, divisors); !rest.empty()) {
      rest.insert(rest.begin(), first);
      return rest;
    }
  }
  return {};
}

} // namespace

std::vector<long> process_grid(long ranks, int dimensions) {
  return factorise(ranks, dimensions, ranks, divisors_of(ranks));
}

double axis_length(double ranks, int dimensions, int axis) {
  const double whole = std::round(ranks);
  if (!(whole >= 1) || whole > most_grid_ranks || std::abs(ranks - whole) > 1e-12 * whole)
    return std::pow(ranks, 1.0 / dimensions);
  // Every formula of an experiment asks for the same few grids.
  thread_local std::map<std::pair<long, int>, std::vector<long>> known;
  std::vector<long>& grid = known[{std::lround(whole), dimensions}];
  if (grid.empty())
    grid = process_grid(std::lround(whole), dimensions);
  return static_cast<double>(grid.at(static_cast<std::size_t>(axis) - 1));
}

} // namespace pm
