#include "counts/dictionary.hpp"

#include "classic/catalog.hpp"

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

bool are_proportional(const Column& a, const Column& b) {
  const auto pivot = std::find_if(a.begin(), a.end(), [](double v) { return v != 0; }) - a.begin();
  const double ratio = b[pivot] / a[pivot];
  for (std::size_t i = a.size(); i-- > 0;)
    if (std::abs(a[i] * ratio - b[i]) > 1e-12 * std::abs(b[i]))
      return false;
  return true;
}

} // namespace

void Dictionary::add(Summand summand, Column column) {
  const double size = dot(column, column);
  if (!std::isfinite(size) || size <= 0)
    return;
  summands.push_back(std::move(summand));
  columns.push_back(std::move(column));
}

void Dictionary::add(const Design& design, Summand summand) {
  Column column = design.column(summand.formula);
  add(std::move(summand), std::move(column));
}

void Dictionary::sort() {
  Indices order(size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return summands[a].length < summands[b].length; });
  Dictionary sorted;
  for (const std::uint32_t j : order)
    if (std::none_of(sorted.columns.begin(), sorted.columns.end(),
                     [&](const Column& other) { return are_proportional(other, columns[j]); }))
      sorted.add(std::move(summands[j]), std::move(columns[j]));
  *this = std::move(sorted);
}

Summand summand_of(const Monomial& monomial) {
  return {Expression(monomial), complexity_of(monomial)};
}

Summand operator*(const Summand& a, const Summand& b) {
  return {a.formula * b.formula, a.length + b.length};
}

std::vector<Summand> products_of(const std::vector<std::vector<Summand>>& factors,
                                 std::size_t limit) {
  std::vector<Summand> products{{1}};
  for (const std::vector<Summand>& choices : factors) {
    std::vector<std::pair<const Summand*, const Summand*>> pairs;
    for (const Summand& choice : choices)
      for (const Summand& product : products)
        pairs.emplace_back(&product, &choice);
    std::stable_sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) {
      return a.first->length + a.second->length < b.first->length + b.second->length;
    });
    pairs.resize(std::min(pairs.size(), limit));
    std::vector<Summand> longer;
    for (const auto& [product, choice] : pairs)
      longer.push_back(*product * *choice);
    products = std::move(longer);
  }
  return products;
}

std::vector<Summand> factors_of(std::size_t parameter, double longest) {
  std::vector<Summand> factors;
  for (const CatalogEntry& entry : catalog())
    if (entry.complexity <= longest)
      factors.push_back({Expression(Monomial::of(parameter, entry.factor)), entry.complexity});
  return factors;
}

} // namespace pm
