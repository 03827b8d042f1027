#include "classic/catalog.hpp"

#include <algorithm>

namespace pm {
namespace {

struct Power {
  int numerator;
  int denominator;
  double complexity;
};

// Loop nests give whole powers; surfaces and process grids give halves and thirds; dividing
// work among ranks gives their negatives.
constexpr std::array<Power, 36> powers{
    {{0, 1, 0},    {1, 1, 0.1},  {2, 1, 0.5}, {3, 1, 1.0},  {1, 2, 1.2},  {-1, 1, 1.1},
     {3, 2, 1.8},  {1, 3, 1.9},  {2, 3, 1.9}, {4, 1, 2.5},  {-1, 2, 2.3}, {-2, 1, 2.5},
     {-1, 3, 2.5}, {-2, 3, 2.5}, {5, 2, 2.6}, {1, 4, 2.8},  {3, 4, 2.8},  {4, 3, 2.8},
     {5, 3, 2.9},  {5, 1, 4.8},  {6, 1, 5.6}, {5, 4, 3.2},  {7, 4, 3.3},  {7, 3, 3.4},
     {8, 3, 3.4},  {7, 2, 3.5},  {9, 4, 3.6}, {11, 4, 3.6}, {-3, 1, 3.6}, {-3, 2, 3.6},
     {-1, 4, 3.8}, {-3, 4, 3.9}, {9, 2, 5.2}, {11, 2, 6.2}, {4, 5, 4.2},  {-4, 3, 4.2}}};

constexpr double unlisted_complexity = 6;

std::vector<CatalogEntry> build_catalog() {
  std::vector<CatalogEntry> entries;
  for (const Power& power : powers) {
    const bool is_pure_log = power.numerator == 0;
    const bool is_whole = power.denominator == 1;
    const std::array<double, 4> log_complexity{0, is_pure_log ? 0.4 : (is_whole ? 0.9 : 1.3),
                                               is_pure_log ? 2.0 : 2.4, 4};
    int most_logs = power.complexity > 3.9 && !is_whole ? 0 : 2;
    if (power.numerator < 0)
      most_logs = power.complexity < 3 ? 1 : 0;
    if (is_pure_log)
      most_logs = 3;
    for (int log = 0; log <= most_logs; ++log)
      entries.push_back({Factor::of(power.numerator, power.denominator, log),
                         power.complexity + log_complexity.at(log)});
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const auto& a, const auto& b) { return a.complexity < b.complexity; });
  return entries;
}

} // namespace

const std::vector<CatalogEntry>& catalog() {
  static const std::vector<CatalogEntry> entries = build_catalog();
  return entries;
}

double complexity_of(Factor factor) {
  for (const CatalogEntry& entry : catalog())
    if (entry.factor == factor)
      return entry.complexity;
  return unlisted_complexity;
}

double complexity_of(const Monomial& shape) {
  double sum = 0;
  for (const Factor factor : shape.factors)
    sum += complexity_of(factor);
  return sum;
}

} // namespace pm
